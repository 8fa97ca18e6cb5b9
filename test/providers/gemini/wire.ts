import { type Ending, type HttpStep, SECRET } from '../../support/scenario';

export const CHAT = '00aa11bb22cc33dd';
export const NEW_CHAT = 'https://gemini.google.com/app';
export const CHAT_PAGE = `${NEW_CHAT}/${CHAT}`;
export const PREFIX = ")]}'\n\n";
const JOB = '6f1d2c3b-0000-4000-8000-000000000001';
const SERVICE = '/_/BardChatUi/data/assistant.lamda.BardFrontendService';

export type Slots = Record<number, unknown>;

export function slots(values: Slots): unknown[] {
  const length = Math.max(...Object.keys(values).map(Number)) + 1;
  return Array.from({ length }, (_, index) => values[index] ?? null);
}

export function line(...records: unknown[]): string {
  const json = JSON.stringify(records);
  return `${json.length + 2}\n${json}\n`;
}

export const frame = (turn: string, ...rest: unknown[]) =>
  line(['wrb.fr', null, JSON.stringify([null, [`c_${CHAT}`, turn], ...rest])]);
export const opening = (turn: string) =>
  line(['wrb.fr', null, JSON.stringify([null, [null, turn], { 18: turn, 44: true }])]);
export const reply = (turn: string, body: unknown) => frame(turn, null, null, [body]);
export const activity = (turn: string, values: Slots) => frame(turn, { 7: slots(values) });
export const closing = line(['di', 90], ['af.httprm', 89, '1', 3]) + line(['e', 7, null, null, 510]);
export const errorCode = (code: number) =>
  line(['wrb.fr', null, null, null, null, [13, null, [['type.googleapis.com/BardErrorInfo', [code]]]]]);

export function candidate(phase: number | null, text = SECRET, extras?: Slots, more: Slots = {}) {
  const details = [...slots({ 6: [0] }), ...(extras ? [extras] : [])];
  return slots({ 0: 'rc_1', 1: [text], 8: [phase], 12: details, ...more });
}

const widget = (name: string) => `${SECRET}\nhttp://googleusercontent.com/${name}/0\n`;
const documentOf = (text: string) => ({ 30: [[null, null, null, JOB, text]] });

export const answer = candidate(2);
export const plan = candidate(2, widget('deep_research_confirmation_content'), { 56: [SECRET, []], 70: 2 });
export const research = (phase: number, report = '') =>
  candidate(phase, widget('immersive_entry_chip'), { 57: [[null, null, JOB]], 70: 3 }, documentOf(report));
export const canvas = candidate(2, widget('immersive_entry_chip'), undefined, documentOf(SECRET));
export const deepThink = candidate(2, widget('agentic_processing_chip'));
export const videoPlaceholder = candidate(2, widget('video_gen_chip'));
export const pendingVideo = slots({ 0: 'rc_1', 1: [''], 8: [1] });
export const stoppedReply = slots({ 0: 'rc_1', 1: [SECRET], 8: [1] });
export const researchAt = (state: number, report = '') =>
  candidate(1, widget('immersive_entry_chip'), { 57: [[null, null, JOB]], 70: state }, documentOf(report));
export const video = candidate(2, SECRET, { 60: [[SECRET]] });

function post(url: string, request: unknown, body: string, ending: Ending, status = 200): HttpStep {
  return {
    http: { via: 'xhr', method: 'POST', url, body: `${new URLSearchParams({ 'f.req': JSON.stringify(request) })}` },
    response: { status, contentType: 'application/json', body: PREFIX + body },
    ending,
  };
}

export function generate(
  body: string,
  ending: Ending = 'close',
  { request = {} as Slots, status = 200, account = '' } = {},
) {
  const inner = JSON.stringify(slots({ 0: [SECRET], ...request }));
  return post(`${account}${SERVICE}/StreamGenerate?rt=c`, [null, inner], body, ending, status);
}

export const upload = (body: string) => post(`${SERVICE}/ProcessFile`, [null, SECRET], body, 'close');

export function call(rpcId: string, args: unknown, result: unknown = []) {
  const url = `/_/BardChatUi/data/batchexecute?rpcids=${rpcId}&source-path=%2Fapp%2F${CHAT}`;
  const body = line(['wrb.fr', rpcId, JSON.stringify(result)]) + closing;
  return post(url, [[[rpcId, JSON.stringify(args), null, 'generic']]], body, 'close');
}

export const history = (turn: string, body: unknown, cursor: string | null = null) =>
  call('hNvQHb', [`c_${CHAT}`, 10, cursor], [[[[`c_${CHAT}`, turn], null, [[SECRET]], [[body]]]]]);
export const finalHistory = (turn: string, body?: unknown) =>
  call('hNvQHb', [`c_${CHAT}`, 10], [[[[`c_${CHAT}`, turn], null, null, slots({ 0: body && [body], 9: true })]]]);
export const poll = (result: unknown) => call('kwDCne', [JOB], result);
export const stop = (turn: string) => call('NkpXw', [[`c_${CHAT}`, turn], ['control']]);

/** A whole stream whose last reply is `body`. */
export const turnEndingIn = (turn: string, body: unknown) => generate(opening(turn) + reply(turn, body) + closing);
