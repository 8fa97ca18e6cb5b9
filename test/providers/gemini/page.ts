/** What only the page shows: the asks of Tasks and apps, and turns whose traffic is not recognised. */
import { finished, needsYou, quietly, running, seconds, stopped, storiesOn } from '../../support/story';
import * as wire from './wire';

export const FOOTER = '<div class="response-footer complete"></div>';
export const STOPPED_FOOTER =
  '<div class="response-footer complete"><response-info-line role="status"></response-info-line></div>';
export const card = (state = '', tag = 'remy-confirmation-card') => `<${tag}><button ${state}></button></${tag}>`;
export const banner = (text: string) => `<spark-waiting-for-user-banner>${text}</spark-waiting-for-user-banner>`;

const draw = (inReply: string) => ({
  dom: `<model-response>${inReply}</model-response><input-area-v2><rich-textarea></rich-textarea></input-area-v2>`,
});
const settle = seconds(5);
const markedTurn = [draw(''), settle, draw('<p class="markdown" aria-busy="true"></p>'), settle, running];
const usesTool = wire.generate(
  wire.activity('r_1', { 1: ['calendar'] }) + wire.reply('r_1', wire.answer) + wire.closing,
);

export const pageScenarios = storiesOn(wire.CHAT_PAGE, {
  'an approval card beside a complete footer asks': [
    ...markedTurn,
    draw(card() + FOOTER),
    settle,
    needsYou('permission'),
  ],
  'a Task that waits beside a complete footer asks': [
    ...markedTurn,
    draw(banner('확인 필요') + FOOTER),
    settle,
    needsYou('question'),
  ],
  'an approval card after a reply that used a tool is not announced as finished first': [
    draw(''),
    usesTool,
    draw(card() + FOOTER),
    settle,
    needsYou('permission'),
  ],
  'a reply that used a tool and asks nothing is finished': [usesTool, finished],
  'a stopped footer is not a finish': [...markedTurn, draw(STOPPED_FOOTER), settle, stopped],
  'a Stop in the traffic ends a turn that only markers opened': [
    ...markedTurn,
    wire.stop('r_1'),
    draw(FOOTER),
    settle,
    quietly('inactive', { reason: 'stopped' }),
  ],
});
