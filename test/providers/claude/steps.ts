/** What Claude's scenarios share. */
import type { Step } from '../../support/scenario';

export const CHAT = 'chat-1';
export const CHAT_PAGE = `https://claude.ai/chat/${CHAT}`;
export const NEW_PAGE = 'https://claude.ai/new';

/** In Unix seconds, and far enough ahead that no limit resets during a test. */
export const RESETS_AT = 4_000_000_000;

export const limited: Step = {
  expect: { state: 'blocked', reason: 'rate_limit', resetAt: RESETS_AT * 1000, alerts: ['Blocked'] },
};
