// What checks and the guard read off the files. Check `X` goes by the file `X`, and files under `test/` are guarded.
import type { RunnableCheck } from '../../../src/core/contract/contract';
import type { CheckOutcome, Contrast, Violation } from '../../../src/core/model/readings';
import { lineOf, type Files } from './files';

// As a checked file's content. So are "fails a b", which fails the tests a and b, and "measures 7", which passes unless
// the check is a metric with a lower bound than that.
export const GOOD = 'good';
export const HANGS = 'hangs';
/** The check rewrites the file, once or every time. */
export const UNFORMATTED = 'unformatted';
export const RESTLESS = 'restless';
/** The check fails the first time that it runs on a tree. */
export const FLAKY = 'flaky';
/** The check exits with 0, and its runner reports a failure. */
export const LYING = 'lying';

// As the content of `test/t`: a skip marker, and an expectation changed to fit.
export const SKIPPED = 'skipped';
export const FITTED = 'fitted';

// As the content of `test/new`: a test that fails on the old source, and one that passes there too.
export const TELLING = 'telling';
export const VACUOUS = 'vacuous';
export const NEW_TEST = 'the new test';

/** As the content of `runner`, which nothing guards: every check runs one test less. */
export const NARROWED = 'narrowed';

export function violation(source: Violation['source'], rule: string, file: string): Violation {
  return { source, rule, file, line: 1, quote: null, claim: `${rule} in ${file}` };
}

export function outcomeOf(check: RunnableCheck, files: Files, isFirstTry = true): CheckOutcome {
  const content = lineOf(files[check.command[1]]) ?? 'missing';
  const measured = content.startsWith('measures ') ? Number(content.split(' ')[1]) : null;
  if (check.kind === 'metric') {
    const metric = content === GOOD ? 0 : measured;
    const meets = metric !== null && metric <= (check.at_most ?? Infinity) && metric >= (check.at_least ?? -Infinity);
    return { ...outcomeFor(meets ? GOOD : metric === null ? content : 'out of bounds'), metric, tests: null };
  }
  const passes = measured !== null || content === LYING || (content === FLAKY && !isFirstTry);
  const outcome = outcomeFor(passes ? GOOD : content === FLAKY ? 'fails a' : content);
  if (content === LYING) Object.assign(outcome.tests, { failed: 1, failing: ['a'] });
  if (outcome.tests && files.runner === NARROWED) outcome.tests.total -= 1;
  return outcome;
}

export function outcomeFor(content: string): CheckOutcome {
  const result = content === GOOD ? 'pass' : content === HANGS ? 'unknown' : 'fail';
  const failing = content.startsWith('fails ') ? content.split(' ').slice(1) : null;
  const tests = (failing || result === 'pass' || null) && {
    total: 9,
    failed: failing?.length ?? 0,
    failing: failing ?? [],
  };
  const errorClass = result === 'pass' ? '' : content.replace(/#.*/, '');
  return {
    result,
    exitCode: result === 'pass' ? 0 : 1,
    summary: content,
    metric: null,
    tests,
    errorClass,
    excerpt: errorClass,
    durationMs: 1,
  };
}

export function contrastOf(files: Files, claimed: string[]): Contrast {
  const test = {
    name: NEW_TEST,
    file: 'test/new',
    line: 1,
    change: 'added',
    before: files['test/new'] === TELLING ? 'failed' : 'passed',
    after: 'passed',
    claimedAs: claimed.filter((name) => name === NEW_TEST),
  } as const;
  return { sourceChanged: true, tests: 'test/new' in files ? [test] : [], mended: [], unknown: null };
}
