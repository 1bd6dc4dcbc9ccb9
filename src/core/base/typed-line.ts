import { commandLine } from './text';

/** What sh, cmd.exe or PowerShell would still act on between double quotes. */
const LIVE_IN_QUOTES = /["$`!%\p{Cc}]|\\(?:\\|$)/u;

/** A command for the person to type. cmd.exe reads no single quotes, so those are kept for the words that need them. */
export function typedLine(command: readonly string[]): string {
  const typed = (word: string): string => {
    const posix = commandLine([word]);
    return posix === word || LIVE_IN_QUOTES.test(word) ? posix : `"${word}"`;
  };
  return command.map(typed).join(' ');
}
