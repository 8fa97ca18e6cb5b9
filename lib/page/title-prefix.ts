import type { State } from '../model/vocabulary';

/** What goes before a tab's title when the user has asked to see the state there. */
export const TITLE_PREFIXES: Record<State, string> = {
  inactive: '',
  running: '⏳ ',
  waiting_for_user: '✋ ',
  completed: '✅ ',
  blocked: '⛔ ',
  stalled: '💤 ',
  unknown: '❔ ',
};

export function withoutPrefix(title: string): string {
  const prefix = Object.values(TITLE_PREFIXES).find((each) => each !== '' && title.startsWith(each));
  return title.slice(prefix?.length ?? 0);
}
