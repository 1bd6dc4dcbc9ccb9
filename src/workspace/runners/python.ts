// pytest and unittest.
import {
  captures,
  failure,
  inferred,
  qualified,
  relativeTo,
  reportOf,
  sections,
  sumOf,
  unloadable,
  type Breakage,
  type Output,
  type TestCase,
  type TestReport,
} from './report';

const PYTEST_TOTALS = /^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ [a-z ]+|no tests ran) in [\d.]+(?:s| seconds)\b/gm;
/** Parameters may themselves hold the " - " that comes before the message. */
const TEST_ID = String.raw`(?<name>\S.*?::[^\s[]+(?:\[.*?\])?)`;
const PYTEST_FAILURE = new RegExp(
  String.raw`^(?:FAILED|ERROR|SUBFAIL\w*(?:\[.*?\] ?)?(?:\(.*?\))?) ${TEST_ID}(?: - (.*))?$`,
  'gm',
);
const VERDICT = '(?<verdict>PASSED|SKIPPED|XFAIL|XPASS)';
/** As -v lists a test, and as xdist and -rA do. */
const PYTEST_CASES = [
  new RegExp(String.raw`^${TEST_ID}(?: <- \S+)? ${VERDICT}\b`, 'gm'),
  new RegExp(String.raw`^(?:\[gw\d+\] (?:\[.*?\] )?)?${VERDICT} (?!\[)${TEST_ID}(?: - .*| *)$`, 'gm'),
];

export function readPytest(text: string): TestReport | null {
  const totals = captures(text, PYTEST_TOTALS).join(', ');
  if (!/\d (?:passed|failed|skipped|errors?|deselected|xfailed|xpassed)|no tests ran/.test(totals)) return null;
  const summaries = sections(text, /^=+ short test summary info =+$/gm)
    .map(({ body }) => body)
    .join('\n');
  const uncollected = sections(text, /^_+ (?:ERROR collecting (.*?)|.*?) _+$/gm).flatMap(({ groups: [file], body }) =>
    file === undefined ? [] : [unloadable(file, captures(body, /^E +(.*)/gm).at(-1) ?? '')],
  );
  const stops = captures(text, /^!+ (?!Interrupted: \d+ errors? during collection)(.*?) !+$/gm);

  const fileOf = (name: string): string => name.slice(0, name.indexOf('::'));
  const cases = new Map<string, TestCase>();
  for (const { groups: { name = '', verdict = '' } = {} } of PYTEST_CASES.flatMap((one) => [...text.matchAll(one)]))
    cases.set(name, { name, file: fileOf(name), status: verdict.includes('PASS') ? 'passed' : 'skipped' });
  const failures = Array.from(summaries.matchAll(PYTEST_FAILURE), ([, name = '', error = '']) =>
    failure(name, fileOf(name), error),
  );
  for (const { name } of failures) cases.delete(name);
  // The totals count a test again for its teardown, and for each of its subtests that fails.
  const repeats = captures(text, /^(_+ ERROR at teardown of |SUBFAIL)/gm).length;
  return reportOf({
    total: sumOf(totals, /(\d+) (?:passed|failed|skipped|errors?|xfailed|xpassed)/g) - uncollected.length - repeats,
    failed: sumOf(totals, /(\d+) (?:failed|errors?)/g) - uncollected.length,
    skipped: sumOf(totals, /(\d+) (?:skipped|xfailed)/g),
    cases: [...cases.values(), ...failures],
    breakages: [...uncollected, ...stops.map(inferred)],
    partial: /^!+ .* !+$/m.test(text),
  });
}

/** With -v. A docstring takes a line of its own, and what the test prints comes before its verdict. */
const UNITTEST_CASE = /^(\w+) \(([\w.]+)\)(?:\n.*?)?? \.\.\. /gm;

export function readUnittest(text: string, { cwd }: Output): TestReport | null {
  if (!/^Ran \d+ tests? in [\d.]+s$/m.test(text)) return null;
  // Before Python 3.11, the class came without the method.
  const nameOf = (method = '', owner = ''): string => (owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`);
  const cases = sections(text, UNITTEST_CASE).flatMap(({ groups: [method, owner], body }): TestCase[] => {
    const verdict = /^(?:skipped ['"]|expected failure$|FAIL$|ERROR$|={70})|\bok$/m.exec(body)?.[0] ?? '';
    if (!/^[a-z]/.test(verdict)) return [];
    return [{ name: nameOf(method, owner), file: null, status: verdict === 'ok' ? 'passed' : 'skipped' }];
  });
  const breakages: Breakage[] = [];
  for (const {
    groups: [method = '', owner = '', parameters],
    body,
  } of sections(text, /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \((.*?)\)(?: (.*))?$/gm)) {
    const error = captures(body, /^([\w.]*(?:Error|Exception)\b.*)/gm).at(-1) ?? '';
    const isUnloadable = owner.includes('_FailedTest');
    const modules = (isUnloadable ? method : owner).split('.');
    const frames = captures(body, /^ {2}File "(.*)\.py"/gm).map((frame) => relativeTo(cwd, frame));
    const frame = frames.find((one) => !one.startsWith('..') && modules.includes(one.split('/').at(-1) ?? ''));
    const file = frame === undefined ? null : `${frame}.py`;
    if (isUnloadable) breakages.push({ ...unloadable(method, error), file });
    else if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(method))
      breakages.push({ file, text: `${owner}.${method}: ${error}` });
    else cases.push(failure(qualified(nameOf(method, owner), parameters), file, error));
  }
  const verdicts = captures(text, /^(?:FAILED|OK|NO TESTS RAN) \((.*)\)$/gm).join(', ');
  const total = sumOf(text, /^Ran (\d+) tests? in /gm) - breakages.filter((one) => one.unloadable).length;
  return reportOf({
    total,
    failed: sumOf(verdicts, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g) - breakages.length,
    skipped: sumOf(verdicts, /(?:skipped|expected failures)=(\d+)/g),
    cases,
    breakages,
    whole: new Set(cases.map(({ name }) => name.split(' > ')[0])).size >= total,
  });
}
