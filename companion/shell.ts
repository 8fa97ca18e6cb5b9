/** Writes commands for the user's shell: `sh` and its kin, or PowerShell on Windows. */
import { join } from 'shlex';

/** PowerShell takes curly quotes for straight ones. */
const quoteForPowerShell = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

export function commandLine(words: string[], platform: NodeJS.Platform): string {
  return platform === 'win32' ? `& ${words.map(quoteForPowerShell).join(' ')}` : join(words);
}

/** The same command, made to print nothing and to succeed even when its program is gone. */
export function silenced(command: string, platform: NodeJS.Platform): string {
  return platform === 'win32' ? `try { ${command} *> $null } catch {}; exit 0` : `${command} >/dev/null 2>&1 || true`;
}

/** A terminal acts on a pasted control character even inside quotes, and fish reads a backslash there as an escape. */
function survivesPasting(word: string, platform: NodeJS.Platform): boolean {
  return !/\p{Cc}/u.test(word) && (platform === 'win32' || !word.includes('\\'));
}

/** A command for the user to paste. It leaves out a folder that cannot be quoted safely, and is null for such a word. */
export function pastableCommand(words: string[], folder: string | null, platform: NodeJS.Platform): string | null {
  if (!words.every((word) => survivesPasting(word, platform))) return null;
  const command = commandLine(words, platform);
  if (folder === null || !survivesPasting(folder, platform)) return command;
  if (platform === 'win32') return `Set-Location -LiteralPath ${quoteForPowerShell(folder)}; ${command}`;
  return `${join(['cd', folder])} && ${command}`;
}
