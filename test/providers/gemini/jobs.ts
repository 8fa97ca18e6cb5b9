import { type Scenario, SECRET, type Step } from '../../support/scenario';
import {
  blocked,
  finished,
  needsYou,
  noResult,
  noTurn,
  pastGrace,
  quietly,
  running,
  stalled,
} from '../../support/story';
import * as wire from './wire';

const scenario = (name: string, ...steps: Step[]): Scenario => ({ name, page: wire.CHAT_PAGE, steps });
const startResearch = wire.turnEndingIn('r_2', wire.research(2));
const report = wire.history('r_2', wire.research(2, SECRET));
const { activity, closing, generate, history, opening, turnEndingIn } = wire;

const startVideo = generate(opening('r_1') + activity('r_1', { 1: ['video_generation'] }) + closing);
const startTask = generate(activity('r_1', { 12: [null, null, null, null, [4]] }) + closing);

export const jobs: Scenario[] = [
  ...[2, 1].map((phase) =>
    scenario(
      `a research plan asks, its start at phase ${phase} runs on, and the report finishes it`,
      turnEndingIn('r_1', wire.plan),
      needsYou('permission'),
      turnEndingIn('r_2', wire.research(phase)),
      { wait: 20 * 60_000 },
      running,
      report,
      finished,
      report,
      quietly('completed'),
    ),
  ),
  scenario(
    'status calls that say complete while research still runs leave it running',
    startResearch,
    wire.poll([[2, 'complete', true]]),
    history('r_2', wire.research(2)),
    running,
    report,
    finished,
  ),
  scenario(
    'a report under another turn id is known by its job',
    startResearch,
    history('r_3', wire.research(2, SECRET)),
    finished,
  ),
  scenario(
    'research is picked up again after a reload',
    startResearch,
    { reload: true },
    history('r_2', wire.research(2)),
    pastGrace,
    running,
    report,
    finished,
  ),
  scenario(
    'research with no report stalls after an hour, polls or not',
    startResearch,
    { wait: 40 * 60_000 },
    wire.poll([]),
    { wait: 21 * 60_000 },
    stalled,
  ),
  scenario(
    'a plan read again from history asks once',
    turnEndingIn('r_1', wire.plan),
    needsYou('permission'),
    { reload: true },
    history('r_1', wire.plan),
    quietly('waiting_for_user', { reason: 'permission' }),
  ),
  scenario(
    'a plan found in history waits without an alert',
    history('r_1', wire.plan),
    quietly('waiting_for_user', { reason: 'permission' }),
  ),
  scenario(
    'a plan still asks after a last frame with no phase',
    generate(wire.reply('r_1', wire.plan) + wire.reply('r_1', wire.candidate(null)) + closing),
    needsYou('permission'),
  ),
  scenario('an old plan on an earlier page of history asks nothing', history('r_1', wire.plan, 'cursor'), noTurn),
  scenario('a Canvas reply has the research chip, and is finished', turnEndingIn('r_1', wire.canvas), finished),
  scenario(
    'Deep Think runs past its placeholder',
    turnEndingIn('r_1', wire.deepThink),
    history('r_1', wire.deepThink),
    { wait: 20 * 60_000 },
    running,
    history('r_1', wire.answer),
    finished,
  ),
  scenario(
    'a video is finished only when history holds the video',
    generate(opening('r_1') + activity('r_1', { 1: ['video_generation'] }) + closing),
    { wait: 3 * 60_000 },
    history('r_1', wire.pendingVideo),
    pastGrace,
    running,
    history('r_1', wire.video),
    finished,
  ),
  scenario(
    'a video placeholder is not an answer, even after a reload',
    turnEndingIn('r_1', wire.videoPlaceholder),
    { reload: true },
    history('r_1', wire.videoPlaceholder),
    pastGrace,
    running,
    history('r_1', wire.video),
    finished,
  ),
  scenario('a declined video ends the turn', startVideo, history('r_1', wire.answer), finished),
  scenario(
    'a pending video is running after a reload',
    startVideo,
    { reload: true },
    history('r_1', wire.pendingVideo),
    pastGrace,
    running,
    history('r_1', wire.video),
    finished,
  ),
  scenario(
    'an old reply that was stopped before any text is not a pending video',
    wire.finalHistory('r_1', wire.pendingVideo),
    noTurn,
  ),
  scenario(
    'research that ends without a report has no result',
    startResearch,
    history('r_2', wire.researchAt(6)),
    pastGrace,
    noResult,
  ),
  scenario(
    'a report finishes research in any later state',
    startResearch,
    history('r_2', wire.researchAt(5, SECRET)),
    finished,
  ),
  scenario('a task that was given up has no result', startTask, history('r_1', wire.stoppedReply), pastGrace, noResult),
  scenario(
    'a task that is final with no reply has no result',
    startTask,
    wire.finalHistory('r_1'),
    pastGrace,
    noResult,
  ),
  scenario(
    'Deep Think that was not run is blocked',
    turnEndingIn('r_1', wire.deepThink),
    history('r_1', wire.candidate(2, 'A lot of people are using Deep Think right now.')),
    blocked('provider'),
  ),
  scenario(
    'a task runs on after its stream closes',
    generate(opening('r_1') + activity('r_1', { 12: [null, null, null, null, [4, `c_${wire.CHAT}`]] }) + closing),
    { wait: 20 * 60_000 },
    running,
    history('r_1', wire.answer),
    finished,
  ),
];
