import type { FailureReason } from '../../../lib/model/vocabulary';
import type { Home } from '../../companion/home';
import type { Package } from '../../real/support/install';
import type { ToolCall } from './dialects';

/** How to run one real agent against the scripted model, and what its screen and keys are. */
export interface Program {
  provider: string;
  package: Package;
  /** The command, given the `node_modules` that it is installed in. */
  command(modules: string): string[];
  /** Writes its settings, and returns its environment. */
  configure(home: Home, project: string, modelOrigin: string): Record<string, string>;
  screens: { ready: RegExp; permission: RegExp; compacted: RegExp };
  tools: {
    shell(command: string): ToolCall;
    question: ToolCall;
    subAgent(prompt: string): ToolCall;
    /** How a sub-agent hands its result over, where a plain reply does not. */
    subAgentResult?: ToolCall;
  };
  commands: { compact: string; clear: string; quit: string };
  /** What a status from the model ends in. One that it would retry for minutes is left out. */
  failures: Record<number, FailureReason>;
  /** Esc must be pressed twice to stop a reply. */
  needsDoubleEscape?: boolean;
}

export const QUESTION = {
  question: 'Tea or coffee?',
  header: 'Drink',
  options: [
    { label: 'Tea', description: 'A pot' },
    { label: 'Coffee', description: 'A cup' },
  ],
};

export const PLATFORM = `${process.platform}-${process.arch}`;
