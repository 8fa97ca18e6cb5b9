import { describe, expect, it } from 'vitest';
import { jsonLines, PID } from '../../companion/watch/rig';
import { Claude } from './fixtures';

function prompted(): Claude {
  const claude = new Claude().connect();
  claude.prompt();
  return claude;
}

function finished(): Claude {
  const claude = prompted();
  claude.finish();
  claude.finished();
  return claude;
}

describe('turns', () => {
  it('lists an idle session, then follows a turn under its names', () => {
    const claude = new Claude().connect();
    claude.idle({ title: 'shop-1f', project: 'shop', live: true });
    claude.prompt();
    claude.running({ turnId: 'prompt-1', confidence: 'explicit' });
    claude.record({ type: 'ai-title', aiTitle: 'Fix the cart' });
    claude.finish();
    claude.finished({ title: 'Fix the cart' });
    claude.register({ name: 'Mine', nameSource: 'user' });
    claude.shows({ title: 'Mine' });
  });

  it('waits for the transcript when the registry is idle first', () => {
    const claude = prompted();
    claude.status('idle');
    claude.pass(1000);
    claude.running();
    claude.reply();
    claude.duration();
    claude.finished();
  });

  it.each([
    ['authentication_failed', 401, 'model_key'],
    ['rate_limit', 429, 'rate_limit'],
    ['server_error', 500, 'provider'],
    ['a word of the future', 529, 'provider'],
  ])('is blocked by %s', (error, apiErrorStatus, reason) => {
    const claude = prompted();
    claude.reply('stop_sequence', { isApiErrorMessage: true, error, apiErrorStatus });
    claude.status('idle');
    claude.blocked(reason);
  });

  it('is stopped by Esc in a stream', () => {
    const claude = prompted();
    claude.reply(null, { isAbortedMidStream: true });
    claude.interrupt();
    claude.stopped();
  });

  it('is stopped by Esc before any output, which leaves no record', () => {
    const claude = prompted();
    claude.status('idle');
    claude.pass(3000);
    claude.stopped();
  });

  it('has no result when it goes idle in mid-work with no word of why', () => {
    const claude = prompted();
    claude.callTool();
    claude.status('idle');
    claude.pass(3000);
    claude.lost('no_result');
  });

  it('finishes once after a queued prompt', () => {
    const claude = prompted();
    claude.reply();
    claude.duration();
    claude.status('busy');
    claude.pass(500);
    claude.running();
    claude.promptRecord();
    claude.finish();
    claude.finished({ turnId: 'prompt-2' });
  });

  it('waits for a queued prompt though the registry is idle between the two, but not for ever', () => {
    const claude = prompted();
    claude.record({ type: 'queue-operation', operation: 'enqueue' });
    claude.finish();
    claude.record({ type: 'queue-operation', operation: 'dequeue' });
    claude.running();
    claude.prompt();
    claude.finish();
    claude.finished({ turnId: 'prompt-2' });
    claude.prompt();
    claude.record({ type: 'queue-operation', operation: 'enqueue' });
    claude.finish();
    claude.pass(3000);
    claude.finished();
  });

  it('goes on when a hook refuses the stop', () => {
    const claude = prompted();
    claude.reply();
    claude.pass(30_000);
    claude.running();
    claude.user('Stop hook feedback', { isMeta: true });
    claude.finish();
    claude.finished();
  });

  it('says nothing when a hook refuses the prompt', () => {
    const claude = finished();
    claude.register({ promptedAt: Date.now() });
    claude.status('busy');
    claude.record({ type: 'system', subtype: 'informational' });
    claude.status('idle');
    claude.pass(5000);
    claude.stillFinished();
  });

  it('finishes `claude -p` when its process goes', () => {
    const claude = prompted();
    claude.reply();
    claude.exit();
    claude.finished({ live: false });
  });

  it('finishes `claude -p` whose reply is written after its registry file has gone', () => {
    const claude = prompted();
    claude.remove(claude.registryFile);
    claude.pass(1500);
    claude.showsLive({ state: 'running' });
    claude.reply();
    claude.finished({ live: false });
  });

  it('stalls only after the silence allowed for thinking, whatever bookkeeping is written', () => {
    const claude = prompted();
    claude.pass(14 * 60_000);
    claude.running();
    claude.record({ type: 'attachment' });
    claude.pass(61_000);
    claude.shows({ state: 'stalled' }, 'stalled');
  });
});

describe('asks', () => {
  it('runs again at once on an approval, and announces the next ask too', () => {
    const claude = prompted();
    claude.ask();
    claude.needsYou('permission', { askingTool: 'Bash' });
    claude.status('busy');
    claude.running({ detail: 'using_tools' });
    claude.toolResult();
    claude.ask('AskUserQuestion', 'input needed');
    claude.needsYou('question');
    claude.status('busy');
    claude.finish();
    claude.finished();
  });

  it('announces an ask that the transcript has not caught up with', () => {
    const claude = prompted();
    claude.status('waiting', 'a kind of the future');
    claude.pass(200);
    claude.needsYou('permission');
  });

  it('is stopped by a refusal', () => {
    const claude = prompted();
    claude.ask();
    claude.needsYou('permission');
    claude.status('idle');
    claude.toolResult('call-1', { toolDenialKind: 'user-rejected' });
    claude.interrupt();
    claude.stopped();
  });

  it('goes on after a refusal with a comment', () => {
    const claude = prompted();
    claude.ask();
    claude.needsYou('permission');
    claude.status('busy');
    claude.toolResult('call-1', { userFeedback: 'Another way' });
    claude.running();
  });

  it('takes a menu that the user opened for no ask', () => {
    const claude = finished();
    claude.status('waiting', 'dialog open');
    claude.pass(5000);
    claude.stillFinished();
  });
});

describe('background work', () => {
  const CHILD = 'projects/-work-shop/session-a/subagents/agent-1.jsonl';

  it('finishes once, after the turn that the last sub-agent starts', () => {
    const claude = prompted();
    claude.reply();
    claude.duration({ pendingBackgroundAgentCount: 1 });
    claude.pass(30_000);
    claude.running({ detail: 'background' });
    claude.callTool('Write', 'call-9', CHILD);
    claude.status('waiting', 'permission prompt');
    claude.needsYou('permission', { askingTool: 'Write' });
    claude.status('busy');
    claude.reply('end_turn', {}, CHILD);
    claude.status('idle');
    claude.pass(200);
    claude.status('busy');
    claude.running();
    claude.promptRecord('task-notification');
    claude.finish();
    claude.finished({ turnId: 'prompt-1' });
  });

  it("takes a sub-agent's work for its parent's", () => {
    const claude = prompted();
    claude.callTool('Agent');
    claude.pass(10 * 60_000);
    claude.callTool('Read', 'call-9', CHILD);
    claude.pass(10 * 60_000);
    claude.running();
  });

  it('does not finish when it dies with a sub-agent at work', () => {
    const claude = prompted();
    claude.reply();
    claude.duration({ pendingBackgroundAgentCount: 1 });
    claude.kill();
    claude.lost('process_exit');
  });

  it('finishes while a background command lives on', () => {
    const claude = prompted();
    claude.reply();
    claude.duration();
    claude.status('shell');
    claude.finished();
  });
});

describe('commands and exits', () => {
  it('announces nothing for /compact, also when it fails', () => {
    const claude = finished();
    claude.status('busy');
    claude.pass(20_000);
    claude.record({ type: 'system', subtype: 'compact_boundary' });
    claude.user('<command-name>/compact</command-name>', { promptId: 'local' });
    claude.reply('stop_sequence', { isApiErrorMessage: true, error: 'server_error' });
    claude.status('idle');
    claude.stillFinished();
  });

  it('begins a quiet new row at /clear', () => {
    const claude = finished();
    claude.session = 'session-b';
    claude.register({ status: 'busy', promptedAt: undefined, sessionSince: Date.now() });
    claude.user('<command-name>/clear</command-name>');
    claude.status('idle');
    claude.idle();
    expect(claude.receiver.row('session-a')).toMatchObject({ state: 'completed', live: false });
  });

  it('raises no alarm for quitting in mid-turn, nor for the reply made up on resuming', () => {
    const claude = prompted();
    claude.exit();
    claude.quit();
    claude.start(PID + 1);
    claude.reply('stop_sequence', { madeBy: 'other' });
    claude.pass(5000);
    claude.quit();
    claude.prompt();
    claude.finish();
    claude.finished();
  });

  it('loses track of an ask when it is killed', () => {
    const claude = prompted();
    claude.ask();
    claude.needsYou('permission');
    claude.kill();
    claude.lost('process_exit');
  });

  it('takes no later exit for a crash because of the file that a crash left', () => {
    const claude = prompted();
    claude.kill();
    claude.lost('process_exit');
    claude.pass(61_000);
    claude.start(PID + 1);
    claude.prompt();
    claude.exit();
    claude.quit();
    claude.start(PID + 2);
    claude.prompt();
    claude.reply();
    claude.exit();
    claude.finished();
  });

  it('is not fooled by another process with the same pid', () => {
    const claude = prompted();
    claude.spawn(PID, { start: '999' });
    claude.pass(1000);
    claude.lost('process_exit');
  });
});

describe('while nothing watched', () => {
  it('takes what was over before the first connection for history', () => {
    const claude = new Claude();
    claude.prompt();
    claude.finish();
    claude.pass(5000);
    claude.connect().idle();
    claude.status('busy');
    claude.pass(5000);
    claude.idle();
  });

  it('gives no row to a session that crashed before the first connection', () => {
    const claude = new Claude();
    claude.prompt();
    claude.kill();
    expect(claude.connect().receiver.entries.size).toBe(0);
  });

  it('shows an ask from before the first connection quietly, and announces its end', () => {
    const claude = new Claude();
    claude.prompt();
    claude.ask();
    claude.connect().shows({ state: 'waiting_for_user' });
    claude.disconnect();
    claude.finish();
    claude.connect().finished();
  });

  it('announces only what is still true', () => {
    const claude = prompted();
    claude.disconnect();
    claude.ask();
    claude.finish();
    claude.prompt();
    claude.finish();
    claude.exit();
    claude.pass(60 * 60_000);
    claude.connect().finished({ turnId: 'prompt-2' });
  });

  it('announces a crash', () => {
    const claude = prompted();
    claude.pass(5 * 60_000);
    claude.disconnect();
    claude.kill();
    claude.connect().lost('process_exit');
  });
});

describe('damaged records', () => {
  it('rides out a registry file that is caught half written, but not one that stays so', () => {
    const claude = prompted();
    claude.write(claude.registryFile, '{"pid":42');
    claude.showsLive({ state: 'running' });
    claude.pass(3000);
    claude.showsLive({ state: 'unknown', reason: 'unsupported' }, 'lost_track');
    claude.status('busy');
    claude.running();
  });

  it('says so when the registry file of a running turn is deleted', () => {
    const claude = prompted();
    claude.remove(claude.registryFile);
    claude.pass(9000);
    claude.showsLive({ state: 'unknown', reason: 'unsupported' }, 'lost_track');
    claude.finish();
    claude.finished();
  });

  it('gives a row to a process whose registry file is in another format', () => {
    const claude = new Claude();
    claude.write(claude.registryFile, '{"version":2}');
    claude.connect().pass(3000);
    claude.session = `process-${PID}`;
    claude.shows({ state: 'unknown', reason: 'unsupported' });
  });

  it.each([undefined, 'soon', '2999-01-01T00:00:00Z'])(
    'dates a record by its file when its time is %s',
    (timestamp) => {
      const claude = prompted();
      claude.reply();
      claude.duration({ timestamp });
      claude.status('idle');
      claude.finished({ source: 'file', confidence: 'fallback' });
    },
  );

  it('does not understand a new status', () => {
    const claude = prompted();
    claude.status('dreaming');
    claude.lost('unsupported');
  });

  it('does not take a torn last record for Esc', () => {
    const claude = prompted();
    claude.appendText(claude.transcriptFile, '{"type":"assistant","mess');
    claude.status('idle');
    claude.pass(3000);
    claude.lost('unsupported');
  });

  it('still tells asks from the registry when the transcript is in another format', () => {
    const claude = new Claude().connect();
    claude.register({ promptedAt: Date.now(), status: 'busy' });
    claude.write(claude.transcriptFile, jsonLines({ kind: 'prompt' }));
    claude.pass(3000);
    claude.running();
    claude.status('waiting', 'permission prompt');
    claude.pass(200);
    claude.needsYou('permission');
    claude.status('idle');
    claude.lost('unsupported');
  });

  it('does not finish when its transcript is deleted', () => {
    const claude = prompted();
    claude.remove(claude.transcriptFile);
    claude.status('idle');
    claude.pass(3000);
    claude.lost('unsupported');
  });

  it('finds a transcript whose folder has another name', () => {
    const claude = new Claude().connect();
    claude.register({ cwd: '/moved' });
    claude.prompt();
    claude.finish();
    claude.finished();
  });
});
