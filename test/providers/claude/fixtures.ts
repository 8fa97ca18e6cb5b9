import type { ProviderFixtures } from '../../support/scenario';
import { codeScenarios, codeTurn } from './code-scenarios';
import { designScenarios } from './design-scenarios';
import { projectScenarios, projectTurn } from './project-scenarios';
import { rpcScenarios, rpcTurn } from './rpc-scenarios';
import { sseScenarios, sseTurn } from './sse-scenarios';

const div = (attributes: string) => `<div ${attributes}></div>`;
const pair = (match: string, lookAlike: string) => ({ match: div(match), lookAlike: div(lookAlike) });
const id = (testId: string) => `data-testid="${testId}"`;

const fixtures: ProviderFixtures = {
  scenarios: [...sseScenarios, ...rpcScenarios, ...codeScenarios, ...projectScenarios, ...designScenarios],
  plainTurns: [sseTurn, rpcTurn, codeTurn, projectTurn],
  selectors: {
    composer: pair(id('chat-input'), id('chat-input-send')),
    stop: pair(id('chat-input-stop'), `${id('action-bar-read-aloud')} aria-label="Stop"`),
    row: pair(id('transcript-row'), id('transcript-trailing')),
    streamingRow: pair(
      `${id('transcript-row')} data-perf-row-streaming="true"`,
      `${id('transcript-row')} data-perf-row-streaming="false"`,
    ),
    reply: pair(`${id('assistant-message')} data-is-streaming="false"`, id('message-actions')),
    approval: pair('data-approval-card-root', 'data-approval-stack data-approval-stack-empty'),
    question: pair('data-ask-user-input-banner', id('ask-user-answers-card')),
    warning: pair(id('message-warning'), id('hub-composer-notices')),
    failure: pair(id('hub-turn-failure-announcer'), id('failed-send-status-region')),
    codeStop: pair(id('code-prompt-stop'), id('chat-input-stop')),
    codeWorking: pair(
      `${id('code-working-line')} data-turn-working="true"`,
      `${id('code-working-line')} data-turn-working="false"`,
    ),
    codeApproval: pair('class="epitaxy-approval-card"', 'data-approval-stack'),
  },
};

export default fixtures;
