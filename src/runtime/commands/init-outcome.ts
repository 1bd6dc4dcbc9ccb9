// What setting a project up came to, in the same words for the terminal and the editor.
import path from 'node:path';
import type { InitResult, Trial } from './init';

/** A type check, linter or format check that fails or cannot start stops no run. */
export function levelOf({ result, kind }: Trial): 'ok' | 'warn' | 'fail' {
  if (result === 'pass') return 'ok';
  return kind === 'extra' ? 'warn' : 'fail';
}

export function describeInit({ file, trials, written, kept }: InitResult): string[] {
  const name = path.basename(file);
  const levels = trials.map(levelOf);
  const keys = (names: string[]): string => names.map((key) => `"${key}"`).join(' and ');
  return [
    written.length > 0 ? `Wrote ${keys(written)} to ${name}.` : `Nothing was written to ${name}.`,
    kept.length > 0 && `Kept ${keys(kept)} as already configured.`,
    !trials.some(({ kind }) => kind === 'check') && `No test command was found. Add one under "checks" in ${name}.`,
    levels.includes('fail') && 'Mend what failed, or correct its command. Otherwise a run begins with that failure.',
    levels.includes('warn') &&
      'An extra check that already fails is held to no new failure. One that cannot start is left out.',
  ].filter((sentence) => sentence !== false);
}
