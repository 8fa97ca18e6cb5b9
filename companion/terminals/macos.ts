/** iTerm2 and Terminal pick a tab by AppleScript. The tty is passed as an argument, and is never part of the script. */
import type { RunProgram } from './run';

const ITERM = `on run {wanted}
  tell application id "com.googlecode.iterm2"
    repeat with theWindow in windows
      repeat with theTab in tabs of theWindow
        repeat with theSession in sessions of theTab
          if tty of theSession is wanted then
            select theWindow
            select theTab
            select theSession
            activate
            return "found"
          end if
        end repeat
      end repeat
    end repeat
  end tell
end run`;

const TERMINAL = `on run {wanted}
  tell application id "com.apple.Terminal"
    repeat with theWindow in windows
      repeat with theTab in tabs of theWindow
        if tty of theTab is wanted then
          set selected of theTab to true
          set frontmost of theWindow to true
          activate
          return "found"
        end if
      end repeat
    end repeat
  end tell
end run`;

const SCRIPTS = { 'iTerm.app': ITERM, Apple_Terminal: TERMINAL };

export async function focusMacTab(
  program: keyof typeof SCRIPTS,
  tty: string | null,
  run: RunProgram,
): Promise<boolean> {
  if (!tty?.startsWith('/dev/')) return false;
  return (await run('osascript', ['-e', SCRIPTS[program], tty]))?.trim() === 'found';
}
