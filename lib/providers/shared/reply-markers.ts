import type { Markers, Reading } from '../types';
import { has, last } from './dom';

type ReplySelectors = Record<'reply' | 'end' | 'stop' | 'composer', string>;

interface Options {
  /** `stop` matches in one UI language only, so a reply with neither it nor `end` cannot be read. */
  stopIsTranslated?: boolean;
}

/** Markers for the common layout: a stop control while a reply runs, and an `end` control inside a finished reply. */
export function replyMarkers(selectors: ReplySelectors, { stopIsTranslated }: Options = {}): Markers {
  function read(document: Document): Reading {
    const reply = last(document, selectors.reply);
    const running = has(document, selectors.stop);
    const ended = !running && has(reply, selectors.end);
    const readable = !stopIsTranslated || running || ended || !reply;
    return { turn: reply?.id || reply, running, ended, composer: readable && has(document, selectors.composer) };
  }
  return { selectors, stopControl: selectors.stop, read };
}
