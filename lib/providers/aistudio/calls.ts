/** No request names its chat, so a turn belongs to the page's address; a new chat gets one when it is saved. */
import type { Phase } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { textBody } from '../../wire/whole';
import { BoundedMap, MAX_LIVE_TURNS } from '../shared/bounded';
import { isSuccess, readRecord, whenAccepted } from '../shared/http';
import { dig, textAt } from '../shared/json';
import { COMPLETED, failed } from '../shared/outcome';
import { readSendResponse, statedFailure } from '../shared/send-response';
import type { Exchange, Failure, Outcome, Page, ResponseHead, ResponseReader, TurnHandle } from '../types';
import { buildReader } from './build';
import { contentReader } from './content';
import { interactionReader } from './interaction';
import { failureIn, type MessageReader, messages } from './messages';
import { aistudio } from './site';
import { Variants } from './variants';

/** The page may poll again after an error, and the video goes on meanwhile. */
const POLL_RETRY_MS = 30_000;

interface Job {
  turn: TurnHandle;
  isRunning: boolean;
}

type ReaderFor = (turn: TurnHandle) => MessageReader;

/** A reader for each method of the service that matters, by its whole name. */
export function callReaders(page: Page): Record<string, (exchange: Exchange) => ResponseReader | undefined> {
  const calls = new Calls(page);
  return {
    GenerateContent: (call) => calls.generate(call, 'streaming', (turn) => contentReader(call, turn)),
    CreateInteractionStream: (call) =>
      calls.generate(call, 'thinking', (turn) => interactionReader(call, turn, 'thinking')),
    CreateInteraction: (call) => calls.startJob(call, 'background'),
    GetInteractionStream: (call) => calls.followJob(call, (turn) => interactionReader(call, turn, 'background')),
    CancelInteraction: (call) => calls.cancelJob(call),
    CodeAssistantOffline: (call) => calls.startJob(call, 'thinking'),
    StreamCodeAssistantOfflineGeneration: (call) => calls.followBuild(call),
    GetPendingArenaInteraction: () => calls.listVariants(),
    ResolveArenaInteraction: (call) => calls.pickVariant(call),
    GenerateVideo: (call) => calls.startJob(call, 'thinking'),
    GetGenerateVideoOperation: (call) => calls.pollVideo(call),
  };
}

function failureInBody(_json: unknown, head: ResponseHead, text: string): Failure | undefined {
  return statedFailure(failureIn(text), head);
}

class Calls {
  readonly #page: Page;
  /** The jobs that this page started, since later calls name a job and not its chat. */
  readonly #jobs = new BoundedMap<string | undefined, Job>(MAX_LIVE_TURNS, {
    isLive: ({ isRunning }) => isRunning,
    onOverflow: ({ turn }) => turn.broke('over_limit'),
  });
  readonly #variants = new Variants();

  constructor(page: Page) {
    this.#page = page;
  }

  generate(call: Exchange, phase: Phase, readerFor: ReaderFor): ResponseReader {
    const turn = call.turn();
    const startedAt = this.#page.url().pathname;
    turn.send(phase);
    const reader = readerFor(turn);
    let isComplete = false;
    const closed = (): void => {
      isComplete = true;
      reader.closed();
    };
    return readSendResponse(turn, {
      stream: () => messages(turn, { message: reader.message, closed }),
      body: failureInBody,
      closed: (how, head) => {
        if (how !== 'aborted' || isComplete || (head && !isSuccess(head))) return;
        // There is no cancel call: Stop only drops the request, and so does leaving the chat.
        if (this.#page.url().pathname !== startedAt) turn.broke('left');
        else turn.stop();
      },
    });
  }

  startJob(call: Exchange, phase: Phase): ResponseReader {
    const turn = call.turn();
    turn.send();
    const handOff = (text: string): void => {
      const failure = failureIn(text);
      if (failure) turn.fail(failure);
      const id = textAt(parseJson(text), 0);
      if (!id) return;
      this.#jobs.set(id, { turn, isRunning: true });
      turn.alias(id);
      turn.handOff(id, phase);
    };
    return readSendResponse(turn, { stream: () => textBody(handOff), body: failureInBody });
  }

  /** A job goes on at the provider, so a refused or dropped stream is a break and not a failure. */
  followJob(call: Exchange, readerFor: ReaderFor, appId?: string): ResponseReader {
    const id = textAt(call.body.json(), 0);
    const started = this.#jobs.get(id);
    started?.turn.identify(appId);
    const turn = appId ? call.turn(appId, id) : this.#jobOn(call, id);
    if (started) {
      started.isRunning = true;
      turn.busy();
    }
    return {
      response: (head) => (isSuccess(head) ? messages(turn, readerFor(turn)) : undefined),
      closed() {
        if (started) started.isRunning = false;
      },
    };
  }

  followBuild(call: Exchange): ResponseReader {
    const runId = textAt(call.body.json(), 0) ?? '';
    const variantOf = this.#variants.threadOf(runId);
    const onBuilt = (turn: TurnHandle): void => (variantOf ? this.#variants.finished(turn, runId) : turn.complete());
    const appId = variantOf ?? textAt(call.body.json(), 3);
    return this.followJob(call, (turn) => buildReader(call, turn, () => onBuilt(turn)), appId);
  }

  listVariants(): ResponseReader {
    const { threadId } = aistudio.locate(this.#page.url());
    return readRecord((pending) => this.#variants.listed(threadId, pending));
  }

  pickVariant(call: Exchange): ResponseReader {
    return whenAccepted(() => this.#variants.picked(call.turn()));
  }

  cancelJob(call: Exchange): undefined {
    const id = textAt(call.body.json(), 0)?.replace(/^interactions\//, '');
    this.#jobOn(call, id).stop();
  }

  pollVideo(call: Exchange): ResponseReader | undefined {
    const job = this.#jobs.get(textAt(call.body.json(), 0));
    if (!job) return undefined;
    const turn = job.turn.via(call);
    const failUnlessRetried = (outcome: Outcome): void =>
      turn.end(outcome.kind === 'failed' ? { ...outcome, graceMs: POLL_RETRY_MS } : outcome);
    const readOperation = (text: string): void => {
      const failure = failureIn(text);
      const operation = parseJson(text);
      job.isRunning = !dig(operation, 0);
      if (failure) failUnlessRetried(failed(failure));
      else if (job.isRunning) turn.recordVia(call).busy();
      else turn.end(textAt(operation, 1, 0, 0, 0) ? COMPLETED : failed('provider'));
    };
    return readSendResponse({ end: failUnlessRetried }, { stream: () => textBody(readOperation), body: failureInBody });
  }

  #jobOn(call: Exchange, id: string | undefined): TurnHandle {
    return this.#jobs.get(id)?.turn.via(call) ?? call.turn(null, id);
  }
}
