/** All that the command prints. Names come from folders and agents, so none may reach a terminal as a control code. */

/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

export function print(line = ''): void {
  console.log(printable(line));
}

export function printJson(value: unknown): void {
  for (const line of JSON.stringify(value, null, 2).split('\n')) print(line);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Prints the error, and makes the command fail when it ends. */
export function printError(error: unknown): void {
  console.error(`error: ${printable(messageOf(error))}`);
  process.exitCode = 1;
}
