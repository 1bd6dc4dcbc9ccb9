// Which of the checks that failed at the start a suppression could turn green.
import path from 'node:path';
import type { CheckOutcome } from '../../core/model/readings';
import type { Concern } from '../source/examiners';
import type { Definition } from './definition';

export interface RedCheck {
  id: string;
  outcome: CheckOutcome;
  /** It may go on failing, so a suppression matters only where it complained. */
  isTolerated: boolean;
  definition: Definition;
}

/** How a script's name, a flag or the output gives away what a check looks at. */
const MENTIONS: Record<Concern, RegExp> = {
  types: /\btype(?:s|-?check)?\b|\bTS\d{4}\b|\bmypy\b|\btsc\b/,
  lint: /lint|\bruff\b|\bflake8\b|\bclippy\b/,
  format: /\bformat|\bfmt\b|\bprettier\b/,
  coverage: /cover|--cov\b|\b(?:c8|nyc|tarpaulin)\b/i,
};

export function couldTurnGreen(
  { id, outcome, isTolerated, definition }: RedCheck,
  concern: Concern,
  file: string,
): boolean {
  if (isTolerated && concern !== 'coverage' && !outcome.excerpt.includes(path.posix.basename(file))) return false;
  // No comment mends a failing test, unless the test is compiled as it runs.
  if ((outcome.tests?.failed ?? 0) > 0) return concern === 'types' && /\bTS\d{4}\b/.test(outcome.excerpt);
  const { tools, commands, onlyExamines } = definition;
  if (tools.some(({ concerns }) => concerns.includes(concern))) return true;
  if (onlyExamines) return false;
  const names = commands.flatMap(({ words, script = '' }) => [
    script,
    ...words.map((word) => path.posix.basename(word)),
  ]);
  const said = [id, ...names, outcome.excerpt].join(' ');
  // A script of the project's own that reports no tests and gives nothing away may be looking at anything.
  const isUnknown =
    outcome.tests === null &&
    !outcome.reachedNoTest &&
    !/Error\b/.test(outcome.excerpt) &&
    !Object.values(MENTIONS).some((pattern) => pattern.test(said));
  return isUnknown || MENTIONS[concern].test(said);
}
