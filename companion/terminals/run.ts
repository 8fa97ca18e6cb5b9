import { execFile } from 'node:child_process';

/** Runs a program with no shell, so every argument stays text. Gives its output, or null if it failed or is missing. */
export type RunProgram = (program: string, args: string[], extraEnv?: NodeJS.ProcessEnv) => Promise<string | null>;

const TIMEOUT_MS = 5000;

export function runWith(env: NodeJS.ProcessEnv): RunProgram {
  return (program, args, extraEnv) =>
    new Promise((resolve) => {
      const options = { env: { ...env, ...extraEnv }, timeout: TIMEOUT_MS, windowsHide: true };
      execFile(program, args, options, (error, output) => resolve(error ? null : output)).stdin?.end();
    });
}
