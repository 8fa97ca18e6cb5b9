import { options } from '/standin/chat/dom.js';

export const address = (path) => (options.unrecognisedWire ? `/moved${path}` : path);
