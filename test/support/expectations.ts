/** The checkpoints that most scenarios need. */
import type { AskReason, FailureReason, Reason } from '../../lib/model/vocabulary';
import type { Expectation, Step } from './scenario';

type Extra = Partial<Expectation>;

export const running = (extra?: Extra): Step => ({ expect: { state: 'running', alerts: [], ...extra } });
export const finished = (extra?: Extra): Step => ({ expect: { state: 'completed', alerts: ['Finished'], ...extra } });
export const needsYou = (reason: AskReason, extra?: Extra): Step => ({
  expect: { state: 'waiting_for_user', reason, alerts: ['Needs you'], ...extra },
});
export const blocked = (reason: FailureReason, extra?: Extra): Step => ({
  expect: { state: 'blocked', reason, alerts: ['Blocked'], ...extra },
});
export const lost = (reason: Reason, extra?: Extra): Step => ({
  expect: { state: 'unknown', reason, alerts: ['Lost track'], ...extra },
});
export const stopped: Step = { expect: { state: 'inactive', reason: 'stopped', alerts: [] } };
export const stillFinished: Step = finished({ alerts: [] });
export const noTurn: Step = { expect: { state: null, alerts: [] } };
export const pastGrace: Step = { wait: 11_000 };
export const minutes = (count: number): Step => ({ wait: count * 60_000 });
