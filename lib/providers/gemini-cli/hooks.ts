/** Reads a session's hook events. They have no ids, so a turn and an ask are named by their times. */
import { EventLog } from '../shared/agent/event-log';
import { noteWork, startTurn } from '../shared/agent/turn';
import type { AgentTurn } from '../shared/agent/types';
import { dig, textAt } from '../shared/json';
import { COMPLETED } from '../shared/outcome';

const SUB_AGENT_TOOL = 'invoke_agent';

export class Hooks extends EventLog {
  transcript: string | undefined;
  /** The tools that have been announced and have not ended, a sub-agent's among them. */
  #tools: (string | undefined)[] = [];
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
      case 'BeforeTool':
        noteWork(this.#openTurn(at), at, 'using_tools');
        this.#tools.push(tool);
        return true;
      case 'Notification': {
        const reason = dig(event, 'isQuestion') ? 'question' : 'permission';
        this.#openTurn(at).asks = [{ id: `ask-${at}`, reason, at, tool: this.#tools.at(-1) }];
        return true;
      }
      case 'AfterTool':
        if (this.turn && !this.turn.end) this.#endTool(this.turn, tool, at);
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

  /** Nothing says which tool asked, so the ask is over only when all of them are. */
  #endTool(turn: AgentTurn, tool: string | undefined, at: number): void {
    const index = this.#tools.lastIndexOf(tool);
    // A tool that was refused to a sub-agent has no end of its own.
    const wasOnlySubAgent = tool === SUB_AGENT_TOOL && index === this.#tools.indexOf(tool);
    if (index !== -1) this.#tools.splice(index, wasOnlySubAgent ? this.#tools.length : 1);
    if (this.#tools.every((other) => other === SUB_AGENT_TOOL)) turn.asks = [];
    noteWork(turn, at, this.#tools.length > 0 ? 'using_tools' : undefined);
  }

  #start(at: number): AgentTurn {
    this.#tools = [];
    this.#turnPid = this.process?.pid;
    this.turn = startTurn(`turn-${at}`, at, 'hook');
    return this.turn;
  }

  #openTurn(at: number): AgentTurn {
    return this.turn && !this.turn.end && !this.turn.cutOff ? this.turn : this.#start(at);
  }
}
