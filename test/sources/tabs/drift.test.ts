import { describe, expect, it } from 'vitest';
import { broke, DONE, MINUTE, markerOff, markerOn, send } from '../../model/story';
import { Background, ORIGIN, withFakeClock } from '../../support/background';

withFakeClock();

describe('drift', () => {
  const notices = async (app) => (await app.snapshot()).notices;

  it('is noticed when a turn is seen by markers alone, and clears with the wire', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await tab.say(markerOn());
    await tab.say(markerOff({ ended: true }));
    expect(await notices(app)).toMatchObject([{ kind: 'drift', site: ORIGIN, symptom: 'markers_only' }]);
    await tab.say(DONE);
    expect(await notices(app)).toEqual([]);
  });

  it('is noticed when turns keep ending with no result', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    const symptoms = [];
    for (const turn of ['one', 'two']) {
      await tab.say(send(turn), broke('closed'));
      await app.wait(MINUTE);
      symptoms.push((await notices(app))[0]?.symptom);
    }
    expect(symptoms).toEqual([undefined, 'no_result']);
  });
});
