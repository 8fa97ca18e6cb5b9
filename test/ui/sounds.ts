import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Turnwatch } from '../browser/support/turnwatch';

export interface Sound {
  /** The path of the document that played it. */
  from: string;
  pitches: number[];
  loudest: number;
}

/** Reports a sound once its audio is really running, which a browser that blocks autoplay would never let it. */
const RECORDER = `
  let sound;
  window.AudioContext = class extends AudioContext {
    constructor() {
      super();
      const own = (sound = { from: location.pathname, pitches: [], loudest: 0 });
      this.onstatechange = () => this.state === 'running' && new BroadcastChannel('sounds').postMessage(own);
    }
  };
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    sound.pitches.push(this.frequency.value);
    start.call(this, at);
  };
  const { linearRampToValueAtTime: ramp } = AudioParam.prototype;
  AudioParam.prototype.linearRampToValueAtTime = function (gain, at) {
    sound.loudest = Math.max(sound.loudest, gain);
    return ramp.call(this, gain, at);
  };`;

/** Puts a recorder in this browser's copy of the offscreen document, and returns the growing list of what it plays. */
export async function recordSounds(turnwatch: Turnwatch): Promise<Sound[]> {
  const document = join(turnwatch.extensionFolder, 'offscreen.html');
  const html = await readFile(document, 'utf8');
  await writeFile(join(turnwatch.extensionFolder, 'sound-recorder.js'), RECORDER);
  await writeFile(document, html.replace('<head>', '<head><script src="/sound-recorder.js"></script>'));

  const sounds: Sound[] = [];
  const control = await turnwatch.control();
  await control.exposeFunction('heard', (sound: Sound) => sounds.push(sound));
  await control.evaluate(`(window.sounds = new BroadcastChannel('sounds')).onmessage = ({ data }) => heard(data); 0`);
  return sounds;
}
