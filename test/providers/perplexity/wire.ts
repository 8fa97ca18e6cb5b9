import { type Ending, type HttpStep, SECRET } from '../../support/scenario';

export const SLUG = 'slug-1';
export const HOME = 'https://www.perplexity.ai/';
export const THREAD_PAGE = `${HOME}search/${SLUG}`;
export const END_OF_STREAM = 'event: end_of_stream\r\ndata: {}\r\n\r\n';

const entry = (fields: object) => ({
  backend_uuid: 'entry-1',
  thread_url_slug: SLUG,
  read_write_token: SECRET,
  ...fields,
});

export const event = (fields: object) =>
  `event: message\r\ndata: ${JSON.stringify(entry({ status: 'PENDING', final_sse_message: false, ...fields }))}\r\n\r\n`;
export const last = (fields: object = {}) =>
  event({ status: 'COMPLETED', final_sse_message: true, text_completed: true, ...fields });

export const workflow = (status: string, ...items: object[]) =>
  event({
    blocks: [{ intended_usage: 'workflow_root', workflow_block: { status, steps: [{ title: SECRET, items }] } }],
  });
export const patches = (...changes: [string, unknown][]) =>
  event({
    blocks: [
      {
        intended_usage: 'workflow_root',
        diff_block: {
          field: 'workflow_block',
          patches: changes.map(([path, value]) => ({ op: 'replace', path, value })),
        },
      },
    ],
  });

export const WORKING = 'WORKFLOW_AWAITING_NEXT_STEPS';
export const WAITING = 'WORKFLOW_AWAITING_USER';
export const work = workflow(WORKING);
export const question = (id: string) => ({
  id,
  type: 'WORKFLOW_ITEM_USER_QUESTIONS',
  payload: { user_questions_payload: { title: SECRET, timeout_seconds: 60 } },
});
export const response = (id: string) => ({ id, type: 'WORKFLOW_ITEM_USER_RESPONSE' });

function http(method: string, url: string, request: unknown, body: string, ending: Ending, status = 200): HttpStep {
  const contentType = /^(event|:)|^$/.test(body) ? 'text/event-stream' : 'application/json';
  return { http: { method, url, body: JSON.stringify(request) }, response: { status, contentType, body }, ending };
}

export const ask = (
  body: string,
  ending: Ending = 'close',
  params: object = { query_source: 'followup' },
  status = 200,
) =>
  http(
    'POST',
    '/rest/sse/perplexity_ask',
    { query_str: SECRET, params: { frontend_uuid: 'front-1', ...params } },
    body,
    ending,
    status,
  );
export const reconnect = (body: string, ending: Ending = 'hold', status = 200) => {
  const reframed = status === 200 ? `: hello\n\n${body.replaceAll('\r', '').replaceAll('data: ', 'data:')}` : body;
  return http('GET', '/rest/sse/perplexity_ask/reconnect/entry-1', undefined, reframed, ending, status);
};
export const other = (name: string, body: string) => http('POST', `/rest/sse/${name}`, {}, body, 'close');
export const terminate = http('POST', '/rest/sse/perplexity_terminate', { entry_uuid: 'entry-1' }, '{}', 'close');
export const history = (status: string) =>
  http(
    'GET',
    `/rest/thread/${SLUG}?limit=10`,
    undefined,
    JSON.stringify({ entries: [entry({ status, thread_title: 'Tide tables' })] }),
    'close',
  );
