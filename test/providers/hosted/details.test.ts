import { afterEach, expect, it, vi } from 'vitest';
import { PROVIDERS } from '../../support/providers';
import { SECRET, type Step } from '../../support/scenario';
import { more, streamed } from '../../support/story';
import * as aistudio from '../aistudio/wire';
import { signalsOf } from '../conformance/traffic';
import * as copilotTasks from '../copilot/tasks';
import * as copilot from '../copilot/wire';
import * as deepseek from '../deepseek/wire';
import * as gemini from '../gemini/wire';
import * as grok from '../grok/wire';
import * as kimi from '../kimi/wire';
import * as qwen from '../qwen/wire';

function signalsOn(id: string, steps: Step[]) {
  const { adapter, fixtures } = PROVIDERS.find((provider) => provider.id === id);
  return signalsOf(adapter, { name: id, page: fixtures.plainTurns[0].page, steps });
}

const deepseekFragment = (type: string) => [
  streamed(deepseek.completion, [deepseek.snapshot({}, type), deepseek.text]),
];

afterEach(() => void vi.useRealTimers());

it.each([
  ['gemini', 'thinking', [gemini.generate(gemini.activity('r_1', { 5: [SECRET] }), 'hold')]],
  ['gemini', 'using_tools', [gemini.generate(gemini.activity('r_1', { 1: ['search'] }), 'hold')]],
  [
    'copilot',
    'using_tools',
    [copilot.chathub.sends(copilot.chat), copilot.chathub.receives(copilot.says('InternalSearchQuery'))],
  ],
  ['qwen', 'thinking', [qwen.begun, more(qwen.delta('thinking_summary', 'typing'))]],
  ['qwen', 'using_tools', [qwen.begun, more(qwen.delta('web_search', 'typing'))]],
  ['grok', 'thinking', [grok.prompt(), grok.receives(grok.chunk('r1', 'NOTETAKER_HEADER'))]],
  [
    'grok',
    'using_tools',
    [grok.prompt(), grok.receives(grok.frame('response.chunk', { chunk: { tool_usage_card: {} } }))],
  ],
  ['deepseek', 'thinking', deepseekFragment('THINK')],
  ['deepseek', 'using_tools', deepseekFragment('TOOL_SEARCH')],
  ['kimi', 'thinking', [kimi.begun, kimi.next([kimi.block(6, 'b', { think: {} })])]],
  ['kimi', 'using_tools', [kimi.begun, kimi.next([kimi.block(6, 'b', { tool: { name: 'search' } })])]],
  ['aistudio', 'thinking', [aistudio.generate(`[[${aistudio.thought}`, 'hold')]],
  ['aistudio', 'retrying', [aistudio.followBuild(aistudio.step(1, 3, { 5: [SECRET] }))]],
])('%s reports %s', async (id, detail, steps) => {
  const signals = await signalsOn(id, steps);
  expect(signals.findLast(({ kind }) => kind === 'progress')).toMatchObject({ phase: 'thinking', detail });
});

it.each([
  ['aistudio', 'lookup', [aistudio.generate(aistudio.stream(aistudio.functionCall))]],
  ['copilot', 'mcp__m365_teams__PostMessage', [...copilotTasks.begun, more(copilotTasks.approval)]],
])('%s names the tool that asks', async (id, name, steps) => {
  const signals = await signalsOn(id, steps);
  expect(signals.findLast(({ kind }) => kind === 'describe')).toMatchObject({ askingTool: { name } });
});

it('aistudio reports a reply that was cut at its output limit, and no other', async () => {
  const steps = [1, 2].map((reason) => aistudio.generate(aistudio.stream(aistudio.text, aistudio.finish(reason))));
  const ends = (await signalsOn('aistudio', steps)).filter(({ kind }) => kind === 'complete');
  expect(ends.map(({ truncated }) => Boolean(truncated))).toEqual([false, true]);
});
