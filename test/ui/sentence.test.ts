import { describe, expect, it } from 'vitest';
import { sentencesFor } from '../../components/inbox/sentence';
import { REASONS, SOURCES, STATES } from '../../lib/model/vocabulary';
import * as story from '../model/story';
import { translate } from '../support/fake-browser';

const { ask, BEGUN, broke, busy, complete, DONE, fail, GRACE, HOUR, idle, MINUTE, progress, send } = story;
const { markerOff, markerOn, PAGE, quiet, RECORD, stop, TAB, UNREAD } = story;

/** What "Why?" says once the real model has been told these steps. */
function why(steps, site) {
  const told = story.tell(steps);
  const unwatched = told.state === 'waiting_for_user' && Boolean(told.turn.break);
  const keys = sentencesFor({ ...told, site, unwatched, placeholder: false }, steps.flat(3));
  return { ...told, text: keys.map((key) => translate(key, 'Acme')).join(' ') };
}

const HOOK = { source: 'hook' };
const AGENT_BEGUN = [send('one', HOOK), progress(HOOK)];

const IN_CHAT = [
  [[], /^No turn of this thread/],
  [[idle(RECORD)], /^Acme was not working.*own records/],
  [BEGUN, /^Acme has a turn under way.*site’s traffic\.$/],
  [[send(), progress({ detail: 'thinking' })], /^Acme is thinking/],
  [[send(), progress({ detail: 'using_tools' })], /^Acme is using tools/],
  [[send('one', { phase: 'background' })], /in the background/],
  [[BEGUN, fail({ graceMs: MINUTE })], /time to try again/],
  [[send('one', UNREAD), progress(UNREAD)], /under way.*cannot read\.$/],
  [DONE, /^Acme has finished its turn\. This was read from the site’s traffic\.$/],
  [[BEGUN, complete({ truncated: true })], /cut short/],
  [[markerOn(), markerOff({ ended: true })], /has finished.*from the page, and may be wrong/],
  [[DONE, 13 * HOUR], /^The last turn finished a while ago/],
  [[BEGUN, stop()], /^The turn was stopped/],
  [[BEGUN, ask()], /your permission.*Open the chat to answer\.$/],
  [[BEGUN, ask({ reason: 'question', ...PAGE })], /a question.*may be wrong/],
  [[BEGUN, ask({ reason: 'sign_in' })], /to sign in/],
  [[BEGUN, ask({ reason: 'continue' })], /whether to go on/],
  [[BEGUN, ask(), broke('tab_closed', TAB)], /not being watched, so it may have been answered/],
  [[BEGUN, ask(), 25 * HOUR], /too old to rely on/],
  [[BEGUN, fail({ reason: 'auth' })], /your sign-in/],
  [[BEGUN, fail({ reason: 'model_key' })], /API key/],
  [[BEGUN, fail({ reason: 'rate_limit' })], /usage limit, so/],
  [[BEGUN, fail({ reason: 'rate_limit', resetAt: HOUR }), HOUR], /reset time has passed\.$/],
  [[BEGUN, fail({ reason: 'policy' })], /content policy/],
  [[BEGUN, fail()], /error from Acme/],
  [[BEGUN, fail({ reason: 'execution' })], /^The task/],
  [[BEGUN, broke('network', TAB), GRACE], /^A network error.*tab or connection/],
  [[BEGUN, 3 * MINUTE], /no new work.*stuck, or only slow/],
  [[send('one', UNREAD), progress(UNREAD), quiet()], /^The reply stopped arriving\. It may be ready/],
  [
    [BEGUN, broke('closed'), GRACE],
    /^The connection closed before Acme said that it had finished\. Open the chat to check\.$/,
  ],
  [[BEGUN, idle(), GRACE], /^Acme is no longer at work/],
  [[markerOn(), markerOff(), GRACE], /^The page no longer shows/],
  [[DONE, 2 * MINUTE, busy(RECORD)], /still shows the turn open/],
  [[send('one', UNREAD), broke('unsupported', UNREAD)], /nothing that it could follow/],
  [[BEGUN, broke('left', TAB), GRACE], /^No tab follows/],
  [[BEGUN, broke('tab_closed', TAB)], /^Its tab closed/],
  [[BEGUN, broke('tab_asleep', TAB)], /tab to sleep/],
  [[BEGUN, broke('tab_crashed', TAB)], /probably crashed/],
  [[BEGUN, broke('over_limit')], /more than Turnwatch reads/],
  [[BEGUN, { offline: Number.POSITIVE_INFINITY }, MINUTE], /went offline.*finished\.$/],
] as const;

const IN_TERMINAL = [
  [[AGENT_BEGUN, ask(HOOK)], /reported this itself\. Answer in its terminal\.$/],
  [[AGENT_BEGUN, complete(RECORD)], /has finished.*own records/],
  [[AGENT_BEGUN, progress({ source: 'file' })], /a guess from when its files changed/],
  [[AGENT_BEGUN, stop({ source: 'process' })], /agent’s process/],
  [[AGENT_BEGUN, broke('process_exit', { source: 'process' })], /process of Acme ended.*Check its terminal\.$/],
  [[AGENT_BEGUN, broke('unsupported', RECORD)], /does not understand/],
  [[AGENT_BEGUN, broke('left', TAB), GRACE], /was switched off/],
  [[AGENT_BEGUN, broke('closed', TAB), GRACE], /link to the companion/],
  [[AGENT_BEGUN, idle(RECORD), GRACE], /never said how the turn ended/],
] as const;

const cases = [
  ...IN_CHAT.map(([steps, wanted]) => ({ ...why(steps, 'https://acme.test'), wanted, isAgent: false })),
  ...IN_TERMINAL.map(([steps, wanted]) => ({ ...why(steps, ''), wanted, isAgent: true })),
];

describe('"Why?"', () => {
  it.each(cases)('$says by $source: $wanted', ({ text, wanted, state, reason, isAgent }) => {
    expect(text).toMatch(wanted);
    if (state !== 'completed' && reason !== 'expired') expect(text).not.toMatch(/has finished|turn finished/);
    expect(text).not.toMatch(isAgent ? /\b(tab|chat|site|page)\b/ : /terminal|agent/);
  });

  it('has a case for every state, reason and source', () => {
    const covered = cases.flatMap(({ state, reason, source }) => [state, reason, source]);
    // Only a past turn is "answered", and the history has no "Why?".
    expect([...STATES, ...REASONS, ...SOURCES].filter((word) => !covered.includes(word))).toEqual(['answered']);
  });
});
