import { encode, event } from './tools.js';

async function talk(socket, frames, end) {
  const received = [];
  await event(socket, 'open');
  const echoed = new Promise((resolve) => {
    socket.onmessage = ({ data }) => received.push(data) === frames.length && resolve();
  });
  for (const frame of frames) socket.send(frame);
  await echoed;
  end(socket);
  const { code, wasClean } = await event(socket, 'close');
  const shown = received.map(async (data) => [data.constructor.name, await new Blob([data]).text()]);
  return [await Promise.all(shown), code, wasClean];
}

const close = (socket) => socket.close(1000);
const ONE_ECHO = ['> a', '< a'];

function mixed(binaryType) {
  return {
    told: { frames: ['> a', '> b', '> c', '> d', '< a', '< b', '< c', '< d', 'aborted'] },
    run: ({ url }) =>
      talk(
        Object.assign(new WebSocket(url('socket')), { binaryType }),
        [new Blob(['a']), 'b', encode('c').buffer, encode('-d').subarray(1)],
        close,
      ),
  };
}

function endedBy(word, closure, extra) {
  return {
    told: { frames: [...ONE_ECHO, `> ${word}`, closure] },
    run: ({ url }) => talk(new WebSocket(url('socket', extra)), ['a'], (socket) => socket.send(word)),
  };
}

export const sockets = {
  'socket with Blob frames': mixed('blob'),
  'socket with ArrayBuffer frames': mixed('arraybuffer'),
  'socket closed by the server': endedBy('close', 'ended'),
  'socket broken': endedBy('break', 'failed'),
  "socket with a listener's fault": endedBy('close', 'ended', { fault: '' }),
  'socket unwanted': { run: ({ url }) => talk(new WebSocket(url('socket', { unwanted: '' })), ['a'], close) },
  'socket subclass and constants': {
    told: { frames: [...ONE_ECHO, 'aborted'] },
    async run({ url }) {
      class Mine extends WebSocket {}
      const socket = new Mine(url('socket'));
      const constants = [WebSocket, Mine, socket].map((each) => [
        each.CONNECTING,
        each.OPEN,
        each.CLOSING,
        each.CLOSED,
      ]);
      const kinds = [socket instanceof Mine, socket instanceof WebSocket, String(socket), Reflect.ownKeys(socket)];
      return [constants, kinds, await talk(socket, ['a'], close)];
    },
  },
};
