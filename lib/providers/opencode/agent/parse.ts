/** The plugin gets the same events as the web UI's stream. */
import { dig, lookUp, textAt } from '../../shared/json';
import type { SessionEvent } from '../v1/events';
import { parseAnswer, parseAsk, parseDelta, parseError, parseMessage, parsePart, parseStatus } from '../v1/parse';

const UNNAMED = /^New session - \d{4}-/;

const PARSERS: Record<string, (properties: unknown) => SessionEvent | undefined> = {
  'session.status': (properties) => parseStatus(dig(properties, 'status')),
  'session.error': (properties) => parseError(dig(properties, 'error')),
  'session.deleted': () => ({ kind: 'deleted' }),
  'message.updated': (properties) => parseMessage(dig(properties, 'info')),
  'message.part.updated': (properties) => parsePart(dig(properties, 'part')),
  'message.part.delta': parseDelta,
  'permission.asked': (properties) => parseAsk('permission', properties),
  'permission.replied': (properties) => parseAnswer(properties, dig(properties, 'reply') === 'reject'),
  'question.asked': (properties) => parseAsk('question', properties),
  'question.replied': (properties) => parseAnswer(properties, false),
  'question.rejected': (properties) => parseAnswer(properties, true),
};

export function parseEvent(type: string, properties: unknown): SessionEvent | undefined {
  return lookUp(PARSERS, type)?.(properties);
}

export function titleOf(info: unknown): string | undefined {
  const title = textAt(info, 'title');
  return title && !UNNAMED.test(title) ? title : undefined;
}
