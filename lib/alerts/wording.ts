import type { Reason } from '../model/vocabulary';
import type { RaisedAlertKind } from './ledger';

/** Looks a string up in `_locales`. */
export type Translate = (key: string, ...values: string[]) => string;

export interface Wording {
  title: string;
  body: string;
}

export interface Subject {
  providerName: string;
  title: string | null;
  account: string | null;
  incognito: boolean;
}

function headline(kind: RaisedAlertKind, reason: Reason | null, translate: Translate): string {
  const name = translate(`alert_${kind}`);
  return reason === null || kind === 'limit_reset'
    ? name
    : translate('alert_headline', name, translate(`reason_${reason}`));
}

function withProfileName(title: string, profileName: string, translate: Translate): string {
  return profileName ? translate('alert_title', title, profileName) : title;
}

export function wordAlert(
  { kind, reason }: { kind: RaisedAlertKind; reason: Reason | null },
  subject: Subject,
  profileName: string,
  translate: Translate,
): Wording {
  const where = subject.account ? `${subject.providerName} (${subject.account})` : subject.providerName;
  const title = withProfileName(
    translate('alert_title', headline(kind, reason, translate), where),
    profileName,
    translate,
  );
  return {
    title,
    body: subject.incognito ? translate('alert_private') : (subject.title ?? translate('alert_untitled')),
  };
}

const MAX_NAMED_IN_GROUP = 4;

function namesOf(members: Subject[]): string {
  const names = members
    .slice(0, MAX_NAMED_IN_GROUP)
    .map((each) => (!each.incognito && each.title) || each.providerName);
  return names.join(', ') + (members.length > names.length ? ', …' : '');
}

/** It counts each kind apart, since a reply that went quiet is not known to have finished. */
export function wordBatch(
  members: (Subject & { kind: RaisedAlertKind })[],
  profileName: string,
  translate: Translate,
): Wording {
  const counts = [...new Set(members.map(({ kind }) => kind))].sort().map((kind) => {
    const count = members.filter((member) => member.kind === kind).length;
    return translate('alert_headline', translate(`alert_${kind}`), String(count));
  });
  const title = translate('alert_title', counts.join(', '), translate('alert_batch_over'));
  return { title: withProfileName(title, profileName, translate), body: namesOf(members) };
}

export function wordGroup(
  kind: RaisedAlertKind,
  members: Subject[],
  profileName: string,
  translate: Translate,
): Wording {
  const count =
    members.length === 1 ? translate('alert_group_one') : translate('alert_group_many', String(members.length));
  const detail = kind === 'lost_track' ? translate('alert_group_offline') : count;
  return {
    title: withProfileName(translate('alert_headline', translate(`alert_${kind}`), detail), profileName, translate),
    body: namesOf(members),
  };
}
