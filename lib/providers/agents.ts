import { claudeCode } from './claude-code/agent';
import { claudeCodeReader } from './claude-code/sessions';
import { codex } from './codex/agent';
import { codexReader } from './codex/sessions';
import { copilotCli } from './copilot-cli/agent';
import { readCopilotSessions } from './copilot-cli/sessions';
import { geminiCli } from './gemini-cli/agent';
import { readGeminiSessions } from './gemini-cli/sessions';
import { opencodeAgent } from './opencode/agent/agent';
import { readOpenCodeSessions } from './opencode/agent/sessions';
import type { Agent, SessionReader } from './shared/agent/types';

export type { Agent };

/** Every terminal agent, in the order shown to users. */
export const AGENTS: readonly Agent[] = [claudeCode, codex, copilotCli, geminiCli, opencodeAgent];

export const AGENT_VARIABLES: readonly string[] = AGENTS.flatMap((agent) => agent.variables);

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

/** A new reader for each agent. They are apart from `AGENTS` so that the extension does not bundle them. */
export function createReaders(): [Agent, SessionReader][] {
  return [
    [claudeCode, claudeCodeReader()],
    [codex, codexReader()],
    [copilotCli, readCopilotSessions],
    [geminiCli, readGeminiSessions],
    [opencodeAgent, readOpenCodeSessions],
  ];
}
