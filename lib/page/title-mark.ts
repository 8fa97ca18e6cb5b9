import type { State } from '../model/vocabulary';

/** What goes before a tab's title when the user has asked for a mark there. */
export const TITLE_MARKS: Record<State, string> = {
  inactive: '',
  running: '⏳ ',
  waiting_for_user: '✋ ',
  completed: '✅ ',
  blocked: '⛔ ',
  stalled: '💤 ',
  unknown: '❔ ',
};

export function withoutMark(title: string): string {
  const mark = Object.values(TITLE_MARKS).find((each) => each !== '' && title.startsWith(each));
  return title.slice(mark?.length ?? 0);
}
