/** https://discord.com/developers/docs/resources/webhook#execute-webhook */
import { type Format, linkOf } from './format';

const SUPPRESS_EMBEDS = 1 << 2;
const ZERO_WIDTH_SPACE = '\u200b';

/** A message holds 2,000 characters. */
const MAX_LINK_LENGTH = 1000;

/** Discord has no plain text, but reads nothing inside a code span. Two backticks in a row would end this one. */
function codeSpan(text: string): string {
  return `\`\` ${text.replace(/\s+/g, ' ').replace(/`(?=`)/g, `\`${ZERO_WIDTH_SPACE}`)} \`\``;
}

export const discord: Format = {
  post(message, { url: address }) {
    const url = new URL(address);
    // Without it, Discord reports success for a message that it did not save.
    url.searchParams.set('wait', 'true');
    const link = linkOf(message, MAX_LINK_LENGTH);
    const content = [codeSpan(message.title), codeSpan(message.body), ...(link ? [`<${link}>`] : [])].join('\n');
    return { url: url.href, payload: { content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS } };
  },
};
