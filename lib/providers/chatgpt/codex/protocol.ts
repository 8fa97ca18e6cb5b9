/** Reads the values of Codex's app-server protocol into ids and enums. Checked against version 0.177.3. */
import type { AskReason, FailureReason } from '../../../model/vocabulary';
import { dig, isObject, listAt, lookUp, numberAt, textAt, timeAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Failure, Outcome } from '../../types';

export interface TurnInfo {
  id: string | undefined;
  isRunning: boolean;
  /** Undefined while it runs, and for a status that we do not know. */
  outcome: Outcome | undefined;
  endedAt: number | undefined;
}

export interface ThreadStatus {
  type: 'active' | 'idle' | 'error';
  waitsFor?: AskReason;
}

export interface Ask {
  reason: AskReason;
  tool?: string;
  /** False when the turn goes on without an answer. */
  blocks: boolean;
}

const ERRORS: Record<string, FailureReason> = {
  usageLimitExceeded: 'rate_limit',
  rateLimitExceeded: 'rate_limit',
  sessionBudgetExceeded: 'rate_limit',
  unauthorized: 'auth',
  cyberPolicy: 'policy',
  bioPolicy: 'policy',
  misalignmentPolicyViolation: 'policy',
  contextWindowExceeded: 'execution',
  badRequest: 'execution',
  sandboxError: 'execution',
  modelNotFound: 'execution',
  tooManyDenials: 'execution',
  other: 'execution',
};

/** These refuse one request of the page's, and the turn goes on. */
const HARMLESS_ERRORS = new Set(['activeTurnNotSteerable', 'threadRollbackFailed']);

const ASKS: Record<string, Pick<Ask, 'reason' | 'tool'>> = {
  'item/commandExecution/requestApproval': { reason: 'permission', tool: 'commandExecution' },
  'item/fileChange/requestApproval': { reason: 'permission', tool: 'fileChange' },
  'item/permissions/requestApproval': { reason: 'permission' },
  'item/tool/requestUserInput': { reason: 'question' },
  'item/tool/requestOptionPicker': { reason: 'question' },
  'item/tool/requestSetupCodexContextPicker': { reason: 'question' },
};

const DOT_SOURCES = new Set<unknown>(['aeon', 'aeon_child', 'dreaming']);

/** `codexErrorInfo` is a name, or an object whose one key is the name. */
function errorName(error: unknown): string {
  const info = dig(error, 'codexErrorInfo');
  return (isObject(info) ? Object.keys(info)[0] : textAt(info)) ?? '';
}

export function failureOf(error: unknown): Failure {
  const name = errorName(error);
  const isLimit =
    name.endsWith('SpendLimitExceeded') || numberAt(error, 'codexErrorInfo', name, 'httpStatusCode') === 429;
  return failed(isLimit ? 'rate_limit' : (lookUp(ERRORS, name) ?? 'provider'));
}

export function isHarmless(error: unknown): boolean {
  return HARMLESS_ERRORS.has(errorName(error));
}

export function readTurn(turn: unknown): TurnInfo {
  const status = textAt(turn, 'status');
  const outcomes = { completed: COMPLETED, interrupted: STOPPED, failed: failureOf(dig(turn, 'error')) };
  return {
    id: textAt(turn, 'id'),
    isRunning: status === 'inProgress',
    outcome: lookUp<Outcome>(outcomes, status),
    endedAt: timeAt(turn, 'completedAt'),
  };
}

/** The newest turn on the first page of a list, which is in descending order unless the request said otherwise. */
export function newestTurn(page: unknown, sortDirection: unknown): TurnInfo | undefined {
  const turns = listAt(page, 'data');
  const isAscending = String(sortDirection).startsWith('asc');
  if (turns.length === 0 || (isAscending && dig(page, 'nextCursor'))) return undefined;
  return readTurn(turns.at(isAscending ? -1 : 0));
}

export function readStatus(status: unknown): ThreadStatus | undefined {
  const type = textAt(status, 'type');
  if (type === 'idle' || type === 'notLoaded') return { type: 'idle' };
  if (type === 'systemError') return { type: 'error' };
  if (type !== 'active') return undefined;
  const flags = listAt(status, 'activeFlags');
  if (flags.includes('waitingOnApproval')) return { type, waitsFor: 'permission' };
  return flags.includes('waitingOnUserInput') ? { type, waitsFor: 'question' } : { type };
}

/** Undefined for a server request that the page answers by itself, such as a token refresh. */
export function readAsk(method: string, params: unknown): Ask | undefined {
  const ask = method === 'mcpServer/elicitation/request' ? readElicitation(params) : lookUp(ASKS, method);
  return ask && { ...ask, blocks: dig(params, 'isBlocking') !== false };
}

function readElicitation(params: unknown): Pick<Ask, 'reason' | 'tool'> {
  const mode = dig(params, 'mode');
  const isLogin = dig(params, '_meta', 'codex_approval_kind') === 'browser_auth';
  const isSignIn = isLogin || mode === 'url' || mode === 'openai/userVerification';
  return { reason: isSignIn ? 'sign_in' : 'question', tool: textAt(params, 'serverName') };
}

/** A Dot's own threads are followed through its room. */
export function belongsToDot(thread: unknown): boolean {
  return DOT_SOURCES.has(dig(thread, 'threadSource'));
}

/** A sub-agent's thread gets no `thread/started`: its parent's items name it. */
export function subAgentsIn(item: unknown): string[] {
  const spawned = dig(item, 'tool') === 'spawnAgent' ? listAt(item, 'receiverThreadIds') : [];
  const started = dig(item, 'kind') === 'started' ? dig(item, 'agentThreadId') : undefined;
  return [...spawned, started].filter((id) => typeof id === 'string');
}

export function repositoryOf(thread: unknown): string | undefined {
  return /[/:]([\w.-]+?)(?:\.git)?\/?$/.exec(textAt(thread, 'gitInfo', 'originUrl')?.slice(-200) ?? '')?.[1];
}
