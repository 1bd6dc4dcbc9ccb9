// Mocha, Jest and Vitest, with their default and verbose reporters.
import {
  captures,
  errorIn,
  failure,
  inferred,
  outline,
  qualified,
  reportOf,
  sections,
  sumOf,
  unloadable,
  withoutRepeats,
  type Breakage,
  type TestCase,
  type TestReport,
} from './report';

export function readMocha(text: string): TestReport | null {
  if (!/^ {2}\d+ passing \(/m.test(text)) return null;
  const failures: TestCase[] = [];
  const breakages: Breakage[] = [];
  for (const {
    groups: [count],
    body: epilogue,
  } of sections(text, /^ {2}(\d+) failing$/gm)) {
    // Each group of the title is on a line of its own, and the last ends in a colon.
    for (const {
      groups: [title = ''],
      body,
    } of sections(epilogue, /^ {2}\d+\) ((?:.*\n(?= {7,}\S))*?.*):$/gm).slice(0, Number(count))) {
      const name = qualified(...title.split(/\n */));
      if (/"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/.test(name))
        breakages.push({ file: null, text: `${name}: ${errorIn(body)}` });
      else failures.push(failure(name, null, errorIn(body)));
    }
  }
  const count = (kind: string): number => sumOf(text, new RegExp(`^ {2}(\\d+) ${kind}\\b`, 'gm'));
  const listed = outline(text).flatMap(({ groups, line }): TestCase[] => {
    const [, mark, title] = /^([✔✓√-]) (.*?)(?: \(\d+ms\))?$/.exec(line) ?? [];
    if (mark === undefined) return [];
    return [{ name: qualified(...groups, title), file: null, status: mark === '-' ? 'skipped' : 'passed' }];
  });
  const [failed, skipped] = [count('failing') - breakages.length, count('pending')];
  // A dash also begins a line of a diff, or of a list that a test prints.
  const isListed = listed.filter(({ status }) => status === 'skipped').length === skipped;
  const cases = [...listed.filter(({ status }) => isListed || status === 'passed'), ...failures];
  return reportOf({ total: count('passing') + skipped + failed, failed, skipped, cases, breakages });
}

export function readJest(text: string): TestReport | null {
  if (!/^Tests: +.*\d+ total$|^No tests found, exiting with code/m.test(text)) return null;
  // After many files, Jest prints every failure a second time.
  const once = text.replace(/^Summary of all failing tests$[^]*?(?=^Test Suites: )/gm, '');
  const listed: TestCase[] = [];
  const failures: TestCase[] = [];
  const breakages = captures(text, /^(Jest: .*threshold.*?)(?:: [\d.]+%)?$/gm).map(inferred);
  for (const {
    groups: [verdict, file = ''],
    body,
  } of sections(once, /^ ?(FAIL|PASS) +(.*?)(?: \(\d.*\))?$/gm)) {
    for (const { groups, line } of outline(body.split(/^ {2}● /m)[0] ?? '')) {
      const [, passed, title] = /^(?:([✓√])|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/.exec(line) ?? [];
      if (title) listed.push({ name: qualified(file, ...groups, title), file, status: passed ? 'passed' : 'skipped' });
    }
    for (const {
      groups: [title = ''],
      body: error,
    } of verdict === 'FAIL' ? sections(body, /^ {2}● (?!Console$)(.*)/gm) : []) {
      if (title === 'Test suite failed to run') breakages.push(unloadable(file, errorIn(error)));
      else failures.push(failure(qualified(file, ...title.split(' › ')), file, errorIn(error)));
    }
  }
  const partial = /^Test Suites: .*\d+ of \d+ total/m.test(text) && !/^Test Suites: .*skipped/m.test(text);
  if (partial) breakages.push(inferred('the run stopped at a failure'));
  const totals = captures(text, /^Tests: +(.*\d+ total)$/gm).join(', ');
  const failed = sumOf(totals, /(\d+) failed/g);
  return reportOf({
    total: sumOf(totals, /(\d+) total/g),
    failed,
    skipped: sumOf(totals, /(\d+) (?:skipped|todo)/g),
    cases: [...listed, ...withoutRepeats(failures, failed)],
    breakages,
    partial,
  });
}

/** As the verbose reporter lists a test. The default one lists some under their file, and not always with their groups. */
const VITEST_CASE = /^ ([✓↓□]) (.*?\.\w+ > .*?)(?: \d+m?s)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/gm;

export function readVitest(text: string): TestReport | null {
  if (!/^ +Test Files {2}.*\n +Tests {2}|^No test files found, exiting with code/m.test(text)) return null;
  const fileOf = (name: string): string => (name.split(' > ')[0] ?? '').replace(/^\|.*?\| +/, '');
  const failures: TestCase[] = [];
  const breakages: Breakage[] = [];
  for (const {
    groups: [kind],
    body,
  } of sections(text, /^⎯+ (Failed Tests|Failed Suites|Unhandled Errors)\b.*/gm)) {
    if (kind === 'Unhandled Errors') breakages.push(inferred(`unhandled: ${errorIn(body)}`));
    const entries = kind === 'Unhandled Errors' ? [] : sections(body, /^ FAIL {2}(.*?)(?: \[ .* \])?$/gm);
    let error = '';
    for (const {
      groups: [name = ''],
      body: below,
    } of entries.reverse()) {
      // Those that fail alike share the error below the last of them.
      error = errorIn(below) || error;
      if (kind === 'Failed Tests') failures.push(failure(name, fileOf(name), error));
      else if (name.includes(' > ')) breakages.push({ file: fileOf(name), text: `${name}: ${error}` });
      else breakages.push(unloadable(fileOf(name), error));
    }
  }
  const listed = Array.from(text.matchAll(VITEST_CASE), ([, mark, name = '']): TestCase => {
    return { name, file: fileOf(name), status: mark === '✓' ? 'passed' : 'skipped' };
  });
  const totals = captures(text, /^ +Tests {2}(.*)/gm).join(' | ');
  const [total, failed] = [sumOf(totals, /\((\d+)\)/g), sumOf(totals, /(\d+) failed/g)];
  const counts = captures(text, /^ +(?:Test Files|Tests) {2}(.*)/gm).join(' | ');
  return reportOf({
    total,
    failed,
    skipped: sumOf(totals, /(\d+) (?:skipped|todo|expected fail)/g),
    cases: [...listed, ...withoutRepeats(failures, failed)],
    breakages,
    // After --bail, the parts do not add up.
    partial: sumOf(counts, /(\d+) [a-z]/g) < sumOf(counts, /\((\d+)\)/g),
  });
}
