/** https://docs.slack.dev/messaging/formatting-message-text */
import { type Format, linkOf, withoutLinks } from './format';

/** A text object holds 3,000 characters, and escaping can make five of one. */
const MAX_LINK_LENGTH = 590;

/** Slack writes mentions and links with these three characters, and decodes no other entity. */
function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export const slack: Format = {
  post(message, { url }) {
    const text = escaped(`${message.title}\n${withoutLinks(message.body)}`);
    const link = linkOf(message, MAX_LINK_LENGTH)?.replaceAll('|', '%7C');
    const blocks = [
      { type: 'section', text: { type: 'plain_text', text, emoji: false } },
      ...(link ? [{ type: 'section', text: { type: 'mrkdwn', text: `<${escaped(link)}>`, verbatim: true } }] : []),
    ];
    // The channel shows the blocks, and a notification shows `text`.
    return { url, payload: { text, mrkdwn: false, blocks, unfurl_links: false, unfurl_media: false } };
  },
};
