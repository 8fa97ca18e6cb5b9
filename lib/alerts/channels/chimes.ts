/** The sounds, made from sine waves so that the package holds no audio file. */
import type { RaisedAlertKind } from '../ledger';

interface Tone {
  hertz: number;
  /** Seconds from the start of the chime. */
  start: number;
  length: number;
}

/** They differ in rhythm and direction as well as pitch: a knock that asks, a rise that resolves, a low fall, a level fade. */
const CHIMES: Partial<Record<RaisedAlertKind, Tone[]>> = {
  needs_you: [
    { hertz: 880, start: 0, length: 0.14 },
    { hertz: 880, start: 0.16, length: 0.14 },
    { hertz: 1175, start: 0.32, length: 0.4 },
  ],
  finished: [
    { hertz: 523, start: 0, length: 0.35 },
    { hertz: 784, start: 0.11, length: 0.6 },
  ],
  went_quiet: [
    { hertz: 587, start: 0, length: 0.2 },
    { hertz: 587, start: 0.28, length: 0.7 },
  ],
  blocked: [
    { hertz: 330, start: 0, length: 0.3 },
    { hertz: 233, start: 0.24, length: 0.6 },
  ],
};

const PEAK = 0.35;
const ATTACK = 0.008;
const SILENCE = 0.0001;

/** The fundamental, and a soft octave that carries on small speakers. */
const PARTIALS = [
  { multiple: 1, share: 1 },
  { multiple: 2, share: 0.25 },
];

/** Schedules a chime and returns its length in seconds. */
export function scheduleChime(audio: BaseAudioContext, kind: RaisedAlertKind, volume: number): number {
  const tones = volume > 0 ? (CHIMES[kind] ?? []) : [];
  for (const { hertz, start, length } of tones) {
    for (const { multiple, share } of PARTIALS) {
      const from = audio.currentTime + start;
      const oscillator = new OscillatorNode(audio, { frequency: hertz * multiple });
      const envelope = new GainNode(audio, { gain: 0 });
      envelope.gain.setValueAtTime(0, from).linearRampToValueAtTime(PEAK * share * volume, from + ATTACK);
      envelope.gain.exponentialRampToValueAtTime(SILENCE, from + length);
      oscillator.connect(envelope).connect(audio.destination);
      oscillator.start(from);
      oscillator.stop(from + length);
    }
  }
  return Math.max(0, ...tones.map(({ start, length }) => start + length));
}

export function playChime(kind: RaisedAlertKind, volume: number): void {
  const audio = new AudioContext();
  const seconds = scheduleChime(audio, kind, volume);
  setTimeout(() => audio.close(), (seconds + 1) * 1000);
}
