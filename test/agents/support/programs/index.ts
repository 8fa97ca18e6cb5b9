import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilotCli } from './copilot-cli';
import { geminiCli } from './gemini-cli';
import { opencode } from './opencode';

export const PROGRAMS = [claudeCode, codex, copilotCli, geminiCli, opencode];
