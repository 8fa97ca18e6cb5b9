import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { AGENT_STATUSES } from '../../lib/messages/companion';
import { ROW_ACTIONS } from '../../lib/messages/views';
import { BREAK_CAUSES } from '../../lib/model/observation';
import * as words from '../../lib/model/vocabulary';
import { DELIVERIES, SettingsSchema } from '../../lib/settings/settings';
import { SITE_ADDRESS_PROBLEMS } from '../../lib/settings/site-address';

const read = (path) => readFileSync(path, 'utf8');
const catalogue = (locale): Record<string, { message: string }> =>
  JSON.parse(read(`public/_locales/${locale}/messages.json`));
const english = catalogue('en');
const korean = catalogue('ko');

const source = ['components', 'entrypoints', 'lib']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((path) => /\.(tsx?|html)$/.test(path) && !path.startsWith('lib/providers'))
  .concat('wxt.config.ts')
  .map(read)
  .join('\n');
const found = (pattern, text = source) => [...text.matchAll(pattern)].map((match) => match[1]);

const LINK_STATES =
  'connected connecting no_permission needs_restart not_registered forbidden exited incompatible'.split(' ');
const DETAILS = [...words.WORK_DETAILS, 'truncated'];

/** Keys that the source builds as a prefix and a word, with every word that can follow. */
const FAMILIES = {
  alert_: [...words.ALERT_KINDS, 'limit_reset'],
  state_: words.STATES,
  reason_: words.REASONS,
  confidence_: words.CONFIDENCES,
  source_: words.SOURCES,
  phase_: words.PHASES,
  withheld_: words.WITHHELD_REASONS,
  revoked_: words.STATES,
  evidence_: found(/kind: '(\w+)'/g, read('lib/model/observation.ts')),
  site_problem_: SITE_ADDRESS_PROBLEMS,
  delivery_: DELIVERIES,
  mark_: SettingsSchema.entries.tabMark.options,
  channel_: SettingsSchema.entries.push.entries.channel.options.filter((channel) => channel !== 'off'),
  group_: ['action', 'unseen', 'running', 'rest', 'arrived'],
  action_: ROW_ACTIONS,
  done_: ROW_ACTIONS,
  detail_: DETAILS,
  because_: [...words.REASONS, ...DETAILS, 'running', 'completed'],
  basis_: words.SOURCES,
  break_: BREAK_CAUSES,
  tab_: ['inbox', 'history'],
  drift_: ['markers_only', 'protocol_only', 'activity_only', 'unsupported', 'no_result'],
  agents_link_: LINK_STATES.flatMap((link) => [link, `${link}_hint`]),
  agents_status_: AGENT_STATUSES,
  level_: ['adapter', 'protocol', 'markers', 'activity', 'unsupported', 'none'],
  storage_: ['failing', 'unreadable', 'newer_version'],
};
const built = Object.entries(FAMILIES).flatMap(([prefix, members]) => members.map((member) => prefix + member));
const inManifest = found(/__MSG_(\w+?)__/g);

describe('strings', () => {
  it('knows every family of keys that the source builds, and no other', () => {
    expect(new Set(found(/`([a-z_]+_)\$\{/g))).toEqual(new Set(Object.keys(FAMILIES)));
  });

  it('has every string that the source asks for', () => {
    const asked = found(/\b(?:t|translate|getMessage)\(\s*'(\w+)'/g);
    expect(asked).toContain('app_name');
    expect([...asked, ...inManifest, ...built].filter((key) => !(key in english))).toEqual([]);
  });

  it('has no string that nothing uses', () => {
    const used = new Set([...found(/'(\w+)'/g), ...inManifest, ...built]);
    expect(Object.keys(english).filter((key) => !used.has(key))).toEqual([]);
  });

  it('has the same keys and substitutions in Korean', () => {
    const substitutions = (messages) =>
      Object.fromEntries(Object.keys(messages).map((key) => [key, found(/\$(\d)/g, messages[key].message).sort()]));
    expect(substitutions(korean)).toEqual(substitutions(english));
  });

  it('leaves nothing untranslated but names', () => {
    const untranslated = Object.keys(korean).filter(
      (key) => /[a-z]/i.test(english[key].message) && !/\p{Script=Hangul}/u.test(korean[key].message),
    );
    const services = FAMILIES.channel_
      .filter((channel) => channel !== 'webhook')
      .map((channel) => `channel_${channel}`);
    expect(untranslated.filter((key) => !services.includes(key))).toEqual(['app_name', 'language']);
  });
});
