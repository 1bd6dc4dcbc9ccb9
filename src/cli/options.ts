// Flags that take numbers, and their parsers.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { LIMIT_NAMES, type LimitName, type Limits } from '../core/contract/contract';
import { flagOf } from '../core/model/limits';

const DECIMAL = /^(\d+\.?\d*|\.\d+)(e\d+)?$/i;

export function wholeNumber(least: number, most?: number): (text: string) => number {
  return (text) => {
    const value = DECIMAL.test(text) ? Number(text) : NaN;
    if (Number.isSafeInteger(value) && value >= least && value <= (most ?? Infinity)) return value;
    const range = most === undefined ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function positiveNumber(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : NaN;
  if (Number.isFinite(value) && value > 0) return value;
  throw new InvalidArgumentError('Give a number above 0, without a unit.');
}

const LIMIT_OPTIONS: Record<LimitName, [value: string, meaning: string, parse: (text: string) => number]> = {
  max_iterations: ['n', 'worker turns', wholeNumber(1)],
  max_reviews: ['n', 'review rounds', wholeNumber(1)],
  max_stalls: ['n', 'turns in a row without progress', wholeNumber(1)],
  max_recoveries: ['n', 'diagnoses of a failing check', wholeNumber(0)],
  max_minutes: ['n', "agents' working time", positiveNumber],
  max_cost: ['usd', 'cost, as agents report it', positiveNumber],
  max_tokens: ['n', 'tokens, as agents report them', wholeNumber(1)],
  max_wait_minutes: ['n', 'one wait for a quota', (text) => (text === '0' ? 0 : positiveNumber(text))],
};

/** Adds a flag for each limit, and returns a reader of those that were given. */
export function addLimitOptions(command: Command, heading: string): () => Partial<Limits> {
  const limits: Partial<Limits> = {};
  for (const name of LIMIT_NAMES) {
    const [value, meaning, parse] = LIMIT_OPTIONS[name];
    const option = new Option(`${flagOf(name)} <${value}>`, meaning).helpGroup(heading);
    command.addOption(option.argParser((text) => (limits[name] = parse(text))));
  }
  return () => limits;
}
