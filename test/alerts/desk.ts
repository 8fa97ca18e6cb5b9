/** One thread under the alert policy, which is run only when something happens or when it asked to be. */
import { attentionOf, EMPTY_LEDGER, withMark, withSnooze } from '../../lib/alerts/ledger';
import { plan } from '../../lib/alerts/policy';
import { conclude } from '../../lib/model/conclude';
import { reduce } from '../../lib/model/reduce';
import { EMPTY_THREAD } from '../../lib/model/thread';
import { applyPatch } from '../../lib/settings/patch';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';
import { BEGUN } from '../model/story';

/** The first observation after the turn has begun comes at this time. */
export const T = 1_000_000;

export class Desk {
  now = T;
  thread = EMPTY_THREAD;
  ledger = EMPTY_LEDGER;
  settings = DEFAULT_SETTINGS;
  front = null;
  incognito = false;
  /** Each as its kind and its time since `T`. */
  raised = [];
  pushed = [];

  constructor(settings = {}) {
    this.set(settings).see(...BEGUN);
  }

  get conclusion() {
    return conclude(this.thread, this.now, { ...this.settings, gaps: [] });
  }

  get attention() {
    return attentionOf(this.conclusion, this.ledger, this.now);
  }

  get notice() {
    return this.ledger.notice;
  }

  set(patch) {
    this.settings = applyPatch(this.settings, patch).settings;
    return this.review();
  }

  see(...observations) {
    for (const observation of observations) this.thread = reduce(this.thread, { at: this.now, ...observation });
    return this.review();
  }

  /** The thread is in front, and the user last did something that long ago. */
  look({ ago = 0, away = false } = {}) {
    this.front = { thereAt: this.now - ago, away };
    return this.review();
  }

  leave() {
    this.front = null;
    return this.review();
  }

  mark(as) {
    this.ledger = withMark(this.ledger, this.conclusion.event, as, this.now);
    return this.review();
  }

  snooze(duration) {
    this.ledger = withSnooze(
      this.ledger,
      this.conclusion.event,
      duration === null ? null : this.now + duration,
      this.now,
    );
    return this.review();
  }

  mute(muted = true) {
    this.ledger = { ...this.ledger, muted };
    return this.review();
  }

  wait(duration) {
    const end = this.now + duration;
    while (this.now < end) {
      const next = Math.min(end, this.plan.wakeAt ?? end, this.conclusion.deadline ?? end);
      if (next <= this.now) throw new Error('The policy asked to be woken in the past');
      this.now = next;
      this.review();
    }
    return this;
  }

  review() {
    const { settings, now, front, incognito, notice } = this;
    this.plan = plan(this.ledger, this.conclusion, {
      key: 'key',
      provider: 'site',
      incognito,
      front,
      settings,
      now,
      outlivesTab: this.thread.turn?.handOffs.length > 0,
    });
    this.ledger = this.plan.ledger;
    if (this.notice && this.notice !== notice) this.raised.push(`${this.notice.kind} ${now - T}`);
    if (this.plan.push) this.pushed.push(`${this.plan.push.kind} ${now - T}`);
    return this;
  }
}
