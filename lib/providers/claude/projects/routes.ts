/** Projects in Claude Code. */
import { parseJson } from '../../../wire/json';
import { sse } from '../../../wire/sse';
import { BoundedMap } from '../../shared/bounded';
import { readRecord } from '../../shared/http';
import { listAt, textAt } from '../../shared/json';
import type { Exchange, Page, ResponseReader, Route } from '../../types';
import { readSend } from '../errors';
import { Channel } from './channel';

const MAX_CHANNELS = 100;

type ChannelReader = (exchange: Exchange, channel: Channel) => ResponseReader | undefined;

export function projectRoutes(page: Page): Route[] {
  const channels = new BoundedMap<string, Channel>(MAX_CHANNELS, {
    isLive: (channel) => channel.streams.any,
    onOverflow: (channel) => {
      for (const turn of channel.turns) turn.broke('over_limit');
    },
  });

  function route(method: Route['method'], rest: string, read: ChannelReader): Route {
    return {
      method,
      path: new RegExp(`^/v1/code/channels/([\\w-]+)/${rest}$`),
      read(exchange) {
        const [id = ''] = exchange.params;
        const channel = channels.get(id) ?? new Channel(page, id);
        channels.set(id, channel);
        channel.forgetIfStale();
        return read(exchange, channel);
      },
    };
  }

  return [
    route('POST', 'messages', readMessagePost),
    route('GET', 'messages/stream', readStream),
    route('GET', '(?:timeline|threads/[^/]+)', readHistory),
  ];
}

function readMessagePost(exchange: Exchange, channel: Channel): ResponseReader | undefined {
  const refused = channel.thread(textAt(exchange.body.json(), 'reply_to_message_id') || undefined).send(exchange);
  channel.streams.hold();
  return refused && readSend({ end: refused });
}

function readStream(exchange: Exchange, channel: Channel): ResponseReader {
  const events = sse(({ event, data }) => channel.event(exchange, event, parseJson(data)));
  return { ...channel.streams.read(exchange, events), closed: (how) => channel.streamClosed(exchange, how) };
}

function readHistory(exchange: Exchange, channel: Channel): ResponseReader {
  return readRecord((history) => {
    for (const message of listAt(history, 'data')) channel.message(exchange, message, false);
  });
}
