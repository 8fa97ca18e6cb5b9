/** Short ways to write the steps of a scenario. */
import type { Reason, State } from '../../lib/model/vocabulary';
import type { Body, Ending, Expectation, HttpStep, Scenario, Step } from './scenario';

type Request = HttpStep['http'];

/** The scenarios that start on one page, by name. */
export function storiesOn(page: string, stories: Record<string, Step[]>): Scenario[] {
  return Object.entries(stories).map(([name, steps]) => ({ name, page, steps }));
}

export function post(url: string, body: unknown, via: Request['via'] = 'fetch'): Request {
  return { via, method: 'POST', url, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export function get(url: string, via: Request['via'] = 'fetch'): Request {
  return { via, method: 'GET', url };
}

export function answered(http: Request, body: unknown, status = 200): HttpStep {
  return { http, response: { status, contentType: 'application/json', body: JSON.stringify(body) }, ending: 'close' };
}

export function streamed(http: Request, events: string[], ending: Ending = 'hold'): HttpStep {
  return { http, response: { contentType: 'text/event-stream', body: events.join('') }, ending };
}

export function more(body: Body | string[], ending: Ending = 'hold'): Step {
  return { more: Array.isArray(body) ? body.join('') : body, ending };
}

export function sseEvent(data: unknown, event?: string): string {
  return `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}

/** The thread is in this state, and nothing was announced. */
export function quietly(state: Expectation['state'], details: Partial<Expectation> = {}): Step {
  return { expect: { state, alerts: [], ...details } };
}

function announced(state: State, alert: Expectation['alerts'][number], details?: Partial<Expectation>): Step {
  return { expect: { state, alerts: [alert], ...details } };
}

export const running = quietly('running');
export const stopped = quietly('inactive', { reason: 'stopped' });
export const noTurn = quietly([null, 'inactive']);
export const stillFinished = quietly('completed');
export const finishedWith = (details?: Partial<Expectation>): Step => announced('completed', 'Finished', details);
export const finished = finishedWith();
export const stalled = announced('stalled', 'Stalled');
export const lost = (reason: Reason): Step => announced('unknown', 'Lost track', { reason });
export const noResult = lost('no_result');
export const blocked = (reason: Reason, details?: Partial<Expectation>): Step =>
  announced('blocked', 'Blocked', { reason, ...details });
export const needsYou = (reason: Reason, details?: Partial<Expectation>): Step =>
  announced('waiting_for_user', 'Needs you', { reason, ...details });

export const seconds = (count: number): Step => ({ wait: count * 1000 });
export const minutes = (count: number): Step => seconds(count * 60);
export const pastGrace = seconds(11);
export const pastStreamingSilence = seconds(125);
