/** Reads a session's hook events. They have no ids, so a turn and an ask are named by their times. */
import { EventLog } from '../shared/agent/event-log';
import { noteWork, startTurn } from '../shared/agent/turn';
import type { AgentTurn } from '../shared/agent/types';
import { dig, textAt } from '../shared/json';
import { COMPLETED } from '../shared/outcome';

/** The tools of one reply are announced together. One that starts later than this after an ask follows its answer. */
const SAME_REPLY_MS = 2000;

export class Hooks extends EventLog {
  transcript: string | undefined;
  #lastTool: string | undefined;
  #turnPid: number | undefined;

  protected readEvent(event: object, at: number): boolean {
    const tool = textAt(event, 'tool');
    const name = dig(event, 'name');
    this.transcript = textAt(event, 'transcript') || this.transcript;
    this.hasQuit = name === 'SessionEnd';
    switch (name) {
      case 'SessionStart':
        // In a new session this hook may come after that of a prompt that was typed early.
        if (this.turn && !this.turn.end && this.process?.pid !== this.#turnPid) this.turn.cutOff = true;
        return true;
      case 'BeforeAgent':
        this.#start(at);
        this.knowsTurn = true;
        return true;
      case 'BeforeTool': {
        const turn = this.#openTurn(at);
        turn.asks = turn.asks.filter((ask) => at - ask.at < SAME_REPLY_MS);
        this.#lastTool = tool;
        noteWork(turn, at, 'using_tools');
        return true;
      }
      case 'Notification': {
        const reason = dig(event, 'isQuestion') ? 'question' : 'permission';
        this.#openTurn(at).asks = [{ id: `ask-${at}`, reason, at, tool: this.#lastTool }];
        return true;
      }
      case 'AfterTool':
        if (!this.turn || this.turn.end) return true;
        this.turn.asks = this.turn.asks.filter((ask) => ask.tool !== tool && at - ask.at < SAME_REPLY_MS);
        noteWork(this.turn, at);
        return true;
      case 'AfterAgent': {
        const turn = this.turn ?? this.#start(at);
        turn.asks = [];
        turn.end ??= { at, outcome: dig(event, 'hasReply') ? COMPLETED : undefined };
        return true;
      }
      default:
        return name === 'SessionEnd';
    }
  }

  #start(at: number): AgentTurn {
    this.#turnPid = this.process?.pid;
    this.turn = startTurn(`turn-${at}`, at, 'hook');
    return this.turn;
  }

  #openTurn(at: number): AgentTurn {
    return this.turn && !this.turn.end && !this.turn.cutOff ? this.turn : this.#start(at);
  }
}
