import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { PID } from '../../companion/watch/rig';
import { Codex } from './fixtures';

function prompted(options?: { daemon: boolean }): Codex {
  const codex = new Codex(options).connect();
  codex.prompt();
  return codex;
}

describe('turns', () => {
  it('follows a turn under its name', () => {
    const codex = prompted();
    codex.running({ turnId: 'turn-1', project: 'shop' });
    codex.append('session_index.jsonl', { id: codex.session, thread_name: 'Fix the cart' });
    codex.finish();
    codex.finished({ title: 'Fix the cart' });
  });

  it.each([
    [{ http_connection_failed: { http_status_code: 401 } }, 'model_key'],
    [{ http_connection_failed: { http_status_code: null } }, 'network'],
    [{ response_too_many_failed_attempts: { http_status_code: 429 } }, 'rate_limit'],
    ['internal_server_error', 'provider'],
    ['usage_limit_exceeded', 'rate_limit'],
    ['other', 'provider'],
  ])('is blocked by a task that completes with the error %j', (codex_error_info, reason) => {
    const codex = prompted();
    codex.finish(codex.session, { error: { codex_error_info } });
    codex.blocked(reason);
  });

  it('is not reopened by a background command, nor by /compact', () => {
    const codex = prompted();
    codex.finish();
    codex.finished();
    codex.event('item_completed', { item: { type: 'CommandExecution' } });
    codex.startTask();
    codex.stillFinished();
    codex.event('item_completed', { item: { type: 'ContextCompaction' } });
    codex.finish(codex.session, { last_agent_message: null });
    codex.stillFinished();
  });

  it('follows a task that has no attribution once it does work', () => {
    const codex = new Codex().connect();
    codex.startTask();
    codex.event('item_completed', { item: { type: 'UserMessage' } });
    codex.running();
  });

  it('has no result when the daemon goes idle and the rollout stays open', () => {
    const codex = prompted();
    codex.status('idle');
    codex.pass(3000);
    codex.showsLive({ state: 'unknown', reason: 'no_result' }, 'lost_track');
  });

  it('loses track when the daemon dies, also if another takes up the thread', () => {
    const codex = prompted();
    codex.pass(2000);
    codex.processes.delete(PID);
    codex.spawn(PID + 1, { args: ['app-server'], holds: ['.lock'] });
    codex.pass(1000);
    codex.lost('process_exit');
    codex.prompt();
    codex.running();
  });

  it('catches up with a thread that was run and closed while nothing watched', () => {
    const codex = new Codex().connect();
    codex.disconnect();
    codex.prompt();
    codex.finish();
    codex.remove(`thread-writer-locks/${codex.session}.lock`);
    codex.connect().finished({ live: false });
  });

  it('follows a thread that is resumed days later in its old file', () => {
    const codex = prompted();
    codex.interrupt();
    const lock = `thread-writer-locks/${codex.session}.lock`;
    codex.remove(lock);
    codex.disconnect();
    codex.pass(3 * 24 * 60 * 60_000);
    codex.connect().write(lock, '');
    codex.prompt();
    codex.running();
  });
});

describe('asks, by the feed', () => {
  it('runs again at once on an approval, and announces a second ask about the same call', () => {
    const codex = prompted();
    codex.ask();
    codex.needsYou('permission', { askingTool: 'exec_command' });
    codex.status('active');
    codex.running();
    codex.status('active', ['waitingOnUserInput']);
    codex.needsYou('question');
    codex.interrupt();
    codex.stopped();
  });

  it('announces an ask that came while nothing watched', () => {
    const codex = prompted();
    codex.disconnect();
    codex.ask();
    codex.connect().needsYou('permission');
    codex.status('active');
    codex.running();
  });

  it('only listens', () => {
    const codex = prompted();
    codex.feed({ id: 1, method: 'item/commandExecution/requestApproval', params: { threadId: codex.session } });
    expect([...codex.sent]).toEqual(['initialize', 'initialized', 'thread/loaded/list']);
  });

  it('does not connect before the daemon has had a client', () => {
    const codex = new Codex();
    codex.remove(`thread-writer-locks/${codex.session}.lock`);
    expect(codex.connect().sent.size).toBe(0);
  });
});

describe('asks, with no daemon', () => {
  it("goes by the pane's title", () => {
    const codex = prompted({ daemon: false });
    const client = codex.processes.get(PID);
    client.title = '⠋ Fix | shop';
    codex.callTool();
    codex.pass(5000);
    codex.running();
    client.title = '[ ! ] Action Required | Fix | shop';
    codex.scan();
    codex.needsYou('permission');
    client.title = '⠙ Fix | shop';
    codex.scan();
    codex.running();
  });

  it('takes a call that needs approval for an ask until its command starts', () => {
    const codex = prompted({ daemon: false });
    codex.callTool();
    codex.pass(1500);
    codex.needsYou('permission');
    codex.processes.get(PID).childStartedAt = Date.now();
    codex.scan();
    codex.running();
    codex.toolOutput();
    codex.finish();
    codex.finished();
  });

  it.each([
    ['an ordinary command', {}, {}],
    ['`exec`', { approval_policy: 'never' }, undefined],
    ['automatic review', { approval_policy: 'on-request', approvals_reviewer: 'auto_review' }, undefined],
  ])('infers no ask for %s', (_name, context, input) => {
    const codex = prompted({ daemon: false });
    codex.record('turn_context', { approval_policy: 'on-request', ...context });
    codex.callTool(codex.session, 'exec_command', input);
    codex.pass(5000);
    codex.running();
  });
});

describe('sub-agents', () => {
  function withChild() {
    const codex = prompted();
    const child = codex.startThread(codex.session);
    codex.prompt(child);
    return { codex, child };
  }

  it('finishes once, when the last of them does', () => {
    const { codex, child } = withChild();
    codex.ask(child);
    codex.finish();
    codex.needsYou('permission');
    codex.status('active', [], child);
    codex.running({ detail: 'background' });
    codex.finish(child);
    codex.finished();
    expect([...codex.receiver.entries.keys()]).toEqual([codex.session]);
  });

  it.each(['before', 'after'])('is blocked by one that fails only after the reply: %s', (when) => {
    const { codex, child } = withChild();
    const sibling = codex.startThread(codex.session);
    codex.prompt(sibling);
    if (when === 'after') codex.finish();
    codex.finish(child, { error: { codex_error_info: 'usage_limit_exceeded' } });
    if (when === 'before') codex.finish();
    codex.running();
    codex.finish(sibling);
    if (when === 'after') codex.blocked('rate_limit');
    else codex.finished();
  });

  it('is stopped when the user refuses the last of them', () => {
    const { codex, child } = withChild();
    codex.finish();
    codex.interrupt(child);
    codex.stopped();
  });

  it('announces an ask after the root was stopped', () => {
    const { codex, child } = withChild();
    codex.interrupt();
    codex.stopped();
    codex.ask(child);
    codex.needsYou('permission');
    codex.finish(child);
    codex.stopped();
  });
});

describe('damaged records', () => {
  it('is unknown while the rollout ends in what it cannot read, and recovers', () => {
    const codex = prompted();
    codex.append(codex.file(), { version: 2 });
    codex.pass(3000);
    codex.lost('unsupported');
    codex.finish();
    codex.finished();
  });

  it('does not understand a rollout whose events have other names', () => {
    const codex = new Codex().connect();
    codex.record('event_msg', { type: 'job_began', job: 1 });
    codex.record('response_item', { type: 'message', role: 'assistant' });
    codex.shows({ state: 'unknown', reason: 'unsupported' });
  });

  it('does not go back to an earlier end when the rollout shrinks', () => {
    const codex = prompted();
    codex.finish();
    codex.finished();
    const earlier = readFileSync(`${codex.folder}/${codex.file()}`, 'utf8');
    codex.prompt();
    codex.write(codex.file(), earlier);
    codex.lost('unsupported');
  });

  it('is unknown when the rollout is deleted, and harms no other thread', () => {
    const codex = prompted();
    const other = codex.startThread();
    codex.prompt(other);
    codex.remove(codex.file());
    codex.lost('unsupported');
    codex.session = other;
    codex.finish();
    codex.finished();
  });
});
