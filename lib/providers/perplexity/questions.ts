/** Research stops to ask while its stream stays open. The workflow's own status says so, whole or as a patch. */
import { parseJson } from '../../wire/json';
import { dig, listAt, numberAt, textAt } from '../shared/json';
import type { TurnHandle } from '../types';

const AWAITING_USER = 'WORKFLOW_AWAITING_USER';
const OLD_QUESTION_STEP = 'RESEARCH_CLARIFYING_QUESTIONS';

interface Question {
  id: string;
  timeoutSeconds?: number;
}

export class Questions {
  readonly #turn: TurnHandle;
  /** Whether the workflow is waiting for the user. */
  waiting = false;
  #unanswered: Question | undefined;
  #reported: Question | 'approval' | undefined;

  constructor(turn: TurnHandle) {
    this.#turn = turn;
  }

  read(event: unknown): void {
    for (const block of listAt(event, 'blocks')) {
      if (dig(block, 'intended_usage') !== 'workflow_root') continue;
      this.#readChange('', dig(block, 'workflow_block'));
      if (dig(block, 'diff_block', 'field') !== 'workflow_block') continue;
      for (const patch of listAt(block, 'diff_block', 'patches'))
        this.#readChange(dig(patch, 'path'), dig(patch, 'value'));
    }
    this.#readOldSteps(textAt(event, 'text'));
    if (this.waiting) this.#report();
  }

  #readChange(path: unknown, value: unknown): void {
    for (const item of itemsIn(value)) this.#readItem(item);
    const status = path === '' ? textAt(value, 'status') : path === '/status' ? textAt(value) : undefined;
    if (status) this.#setWaiting(status === AWAITING_USER);
  }

  #readItem(item: unknown): void {
    const id = textAt(item, 'id');
    const type = dig(item, 'type');
    if (type === 'WORKFLOW_ITEM_USER_QUESTIONS' && id !== this.#unanswered?.id) {
      const timeoutSeconds = numberAt(item, 'payload', 'user_questions_payload', 'timeout_seconds');
      this.#unanswered = { id: id ?? 'question', timeoutSeconds };
    } else if (type === 'WORKFLOW_ITEM_USER_RESPONSE' && id) {
      if (id === this.#unanswered?.id) this.#unanswered = undefined;
      this.#turn.answer(id);
    }
  }

  /** The older form lists every step in `text`, where the questions stay after they are answered. */
  #readOldSteps(text: string | undefined): void {
    if (!text?.includes(OLD_QUESTION_STEP)) return;
    const steps = listAt(parseJson(text));
    if (steps.length === 0) return;
    const isNewest = dig(steps.at(-1), 'step_type') === OLD_QUESTION_STEP;
    if (isNewest) this.#unanswered ??= { id: 'question' };
    this.#setWaiting(isNewest);
  }

  #setWaiting(waiting: boolean): void {
    if (this.waiting && !waiting) {
      this.#turn.answer();
      this.#unanswered = undefined;
      this.#reported = undefined;
    }
    this.waiting = waiting;
  }

  #report(): void {
    const question = this.#unanswered;
    if (this.#reported === 'approval' || (this.#reported && (!question || question.id === this.#reported.id))) return;
    this.#reported = question ?? 'approval';
    // A wait with no question in it is an approval, whose payload is not known.
    if (!question) this.#turn.ask('permission');
    else {
      const expiresAt = question.timeoutSeconds ? Date.now() + question.timeoutSeconds * 1000 : undefined;
      this.#turn.ask('question', { id: question.id, expiresAt });
    }
  }
}

/** A patch may carry a whole workflow, steps or items, singly or in a list. */
function itemsIn(value: unknown): unknown[] {
  const expand = (nodes: unknown[], key: string): unknown[] => nodes.flatMap((node) => dig(node, key) ?? [node]);
  return expand(expand([value].flat(), 'steps'), 'items');
}
