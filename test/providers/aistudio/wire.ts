import { type Ending, type HttpStep, SECRET } from '../../support/scenario';

export const APP = '5b1c7e0a-0000-4000-8000-000000000001';
export const PROMPT_PAGE = 'https://aistudio.google.com/prompts/1aB-cD';
const SERVICE =
  'https://alkalimakersuite-pa.clients6.google.com/$rpc/google.internal.alkali.applications.makersuite.v1.MakerSuiteService';

/** An array with these indexes filled, as JSON would have it. */
const at = (values: Record<number, unknown>): unknown[] => Object.assign([], values);

export function rpc(
  method: string,
  body: string,
  ending: Ending = 'close',
  request: unknown = [SECRET],
  status = 200,
): HttpStep {
  return {
    http: { via: 'xhr', method: 'POST', url: `${SERVICE}/${method}`, body: JSON.stringify(request) },
    response: { status, contentType: 'application/json+protobuf', body },
    ending,
  };
}

export const generate = (body: string, ending?: Ending, status?: number) =>
  rpc('GenerateContent', body, ending, undefined, status);
export const stream = (...messages: string[]) => `[[${messages.join(',\n')}]]`;
export const content = (part: unknown, finishReason?: number) =>
  JSON.stringify(at({ 0: [[[[part], 'model'], finishReason]], 2: [4, 1, 5], 7: 'response-1' }));

export const text = content([null, `${SECRET} ]] [8,"`]);
export const thought = content(at({ 1: SECRET, 12: 1 }));
export const functionCall = content(at({ 10: ['lookup', SECRET] }), 1);
export const finish = (reason: number) => content([null, ''], reason);

export const delta = JSON.stringify(at({ 10: [0, [[SECRET]]] }));
export const finalState = (state: number) => JSON.stringify(at({ 19: [['job-1', state]] }));

export const step = (number: number, state: number, more: Record<number, unknown> = {}) =>
  JSON.stringify([null, null, [at({ 11: number, 12: state, ...more })], APP]);
export const followRun = (run: string, app: string, steps: string[]) =>
  rpc('StreamCodeAssistantOfflineGeneration', stream(...steps), 'close', [run, null, null, app]);
export const followBuild = (...steps: string[]) => followRun('run-1', APP, steps);
