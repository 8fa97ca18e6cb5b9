import { afterEach, describe, expect, it, vi } from 'vitest';
import { byUrgency, fold, isGroup, isInBurst } from '../../lib/alerts/folding';
import { isQuietHour } from '../../lib/settings/quiet-hours';
import { complete, HOUR } from '../model/story';
import { Desk, T } from './desk';

afterEach(() => vi.unstubAllEnvs());

describe('settings that withhold', () => {
  it.each([
    ['both', 'both', true, true],
    ['sound', 'both', false, true],
    ['both', 'notification', true, false],
  ])('a kind set to %s, of a provider set to %s', (finished, site, notification, sound) => {
    const { notice } = new Desk({ alerts: { kinds: { finished }, providers: { site } } }).see(complete());
    expect(notice).toMatchObject({ notification, sound });
  });

  it('a stall makes no sound, whatever is set', () => {
    expect(new Desk({ alerts: { kinds: { stalled: 'both' } } }).wait(HOUR).notice).toMatchObject({
      kind: 'stalled',
      sound: false,
    });
  });

  it.each([
    ['switched_off', { enabled: false }],
    ['switched_off', { kinds: { finished: 'sound' }, providers: { site: 'notification' } }],
    ['paused', { pausedUntil: T + 1 }],
    ['quiet_hours', { quietHours: { enabled: true, from: '00:00', to: '23:59' } }],
  ])('%s keeps the badge, and no alert follows later', (withheld, alerts) => {
    const desk = new Desk({ alerts }).see(complete());
    desk.set({ alerts: new Desk().settings.alerts }).wait(HOUR);
    expect(desk).toMatchObject({ raised: [], attention: 'informational', plan: { withheld } });
  });

  it('a pause is over at its end', () => {
    expect(new Desk({ alerts: { pausedUntil: T } }).see(complete()).raised).toEqual(['finished 0']);
  });
});

describe('quiet hours', () => {
  const isQuiet = (from, to, time) => isQuietHour({ enabled: true, from, to }, Date.parse(time));

  it.each([
    ['22:00', '06:00', { '21:59': false, '22:00': true, '03:00': true, '05:59': true, '06:00': false }],
    ['09:00', '17:00', { '08:59': false, '09:00': true, '16:59': true, '17:00': false }],
    ['09:00', '09:00', { '08:59': false, '09:00': false }],
  ])('from %s to %s', (from, to, expected) => {
    const found = Object.keys(expected).map((time) => [time, isQuiet(from, to, `2026-06-01T${time}:30`)]);
    expect(Object.fromEntries(found)).toEqual(expected);
  });

  // A worker thread, which is where Stryker runs tests, cannot change its time zone.
  it.skipIf(process.env.STRYKER_MUTATOR_WORKER)('follow the wall clock across a change of daylight time', () => {
    vi.stubEnv('TZ', 'America/New_York');
    const mornings = ['2026-03-07T10:30Z', '2026-03-08T10:30Z', '2026-10-31T10:30Z', '2026-11-01T10:30Z'];
    expect(mornings.map((time) => isQuiet('22:00', '06:00', time))).toEqual([true, false, false, true]);
  });
});

describe('folding', () => {
  const notice = (kind, reason = null) => ({ kind, reason, id: 'key', at: 0, sound: true, notification: true });

  it.each([
    ['finished', null, 2, 'key'],
    ['finished', null, 3, 'group:finished'],
    ['limit_reset', null, 3, 'group:limit_reset'],
    ['needs_you', null, 30, 'key'],
    ['blocked', 'offline', 30, 'key'],
    ['lost_track', 'no_result', 30, 'key'],
    ['lost_track', 'offline', 0, 'group:lost_track'],
  ])('%s (%s) after %i others is shown as %s', (kind, reason, burst, id) => {
    const folded = fold(notice(kind, reason), burst);
    expect([folded.id, folded.sound, isGroup(folded.id)]).toEqual([id, id === 'key', id !== 'key']);
  });

  it('counts the notifications of the last two seconds', () => {
    const shown = { ...notice('finished'), at: 1000 };
    const soundOnly = { ...shown, notification: false };
    expect([isInBurst(shown, 2999), isInBurst(shown, 3000), isInBurst(soundOnly, 1000)]).toEqual([true, false, false]);
  });

  it('puts asks first', () => {
    const kinds = ['needs_you', 'blocked', 'lost_track', 'stalled', 'went_quiet', 'finished', 'limit_reset'];
    expect(
      kinds
        .toReversed()
        .map((kind) => notice(kind))
        .sort(byUrgency)
        .map(({ kind }) => kind),
    ).toEqual(kinds);
  });
});
