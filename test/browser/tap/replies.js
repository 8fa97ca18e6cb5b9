// What the test site answers, known to both ends.
export const FIRST = 'data: {"n":"één"}\n\n';
export const REST = 'event: named\nid: 7\ndata: 둘\ndata: 😀\n\n';
export const WHOLE = FIRST + REST;
export const JSON_TEXT = '{"ok":"é"}';
export const XML_TEXT = '<a>é</a>';
export const ENDLESS_BYTES = 200_000_000;
/** A route that the built extension reads, so that the same cases exercise it. */
export const PATH = '/backend-api/f/conversation';
