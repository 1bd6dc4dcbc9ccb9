// go test and cargo test.
import {
  captures,
  failure,
  inferred,
  qualified,
  reportOf,
  sections,
  sumOf,
  type Breakage,
  type TestCase,
  type TestReport,
} from './report';

const GO_PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/gm;
const GO_STATUS = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

export function readGo(text: string): TestReport | null {
  const packages = sections(text, GO_PACKAGE);
  if (packages.length === 0) return null;
  const cases: TestCase[] = [];
  const breakages: Breakage[] = [];
  // A package's verdict comes after its output.
  const outputs = [text.slice(0, text.search(GO_PACKAGE)), ...packages.map(({ body }) => body)];

  for (const [
    index,
    {
      groups: [verdict, name = '', note = ''],
    },
  ] of packages.entries()) {
    const output = outputs[index] ?? '';
    const tests = goTestsIn(output, name).filter(({ status }) => verdict === 'FAIL' || status !== 'failed');
    cases.push(...tests);
    // A package that ran to its end says FAIL on a line of its own.
    if (verdict !== 'FAIL' || (tests.some(({ status }) => status === 'failed') && /^FAIL$/m.test(output))) continue;
    const crash = /^(?:panic|fatal error|exit status|signal).*/m.exec(output)?.[0] ?? 'failed outside its tests';
    breakages.push(note.includes('failed]') ? goBuildFailure(text, name) : { file: null, text: `${name}: ${crash}` });
  }
  // Only -v lists the tests that pass.
  const isListed =
    /^=== RUN /m.test(text) || packages.every(({ groups }) => /\[no test|failed\]/.test(groups[2] ?? ''));
  return reportOf({ total: isListed ? cases.length : null, cases, breakages });
}

/** A test with subtests counts through them, unless it failed and none of them did. */
function goTestsIn(output: string, owner: string): TestCase[] {
  const results = sections(output, /--- (PASS|FAIL|SKIP): (\S+) \(.*/g);
  const started = new Map(
    sections(output, /^=== (?:RUN|CONT|NAME) +(\S+)/gm).map(({ groups, body }) => [groups[0], body]),
  );
  const parents = new Set(
    results.flatMap(({ groups: [verdict, test = ''] }) =>
      [...test.matchAll(/\//g)].flatMap(({ index }) =>
        ['PASS', verdict].map((one) => `${one ?? ''} ${test.slice(0, index)}`),
      ),
    ),
  );
  return results.flatMap(({ groups: [verdict = '', test = ''], body }): TestCase[] => {
    if (parents.has(`${verdict} ${test}`)) return [];
    const [name, status] = [qualified(owner, test), GO_STATUS[verdict as keyof typeof GO_STATUS]];
    if (status !== 'failed') return [{ name, file: null, status }];
    // With -v, what a test says comes before its verdict.
    const said = started.get(test) ?? body;
    return [failure(name, null, /^(?: +\S+\.go:\d+: |(?=panic: ))(.*)/m.exec(said)?.[1] ?? '')];
  });
}

function goBuildFailure(text: string, name: string): Breakage {
  const builds = sections(text, /^# (\S+).*/gm);
  const own = builds.filter(({ groups: [built] }) => built === name || built === `${name}_test`);
  const printed = own.length > 0 ? own.map(({ body }) => body).join('') : text;
  const errors = captures(printed, /^(\S+\.go:.*)/gm).sort();
  const file = /^(?:\.\/)?(\S+\.go):/.exec(errors[0] ?? '')?.[1] ?? null;
  return { file, text: `${name}: ${errors.join('\n') || 'could not be built'}`, unloadable: true };
}

const CARGO_CASE = /^test (.*?)(?: \(line \d+\))?(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok$|ignored)/gm;

export function readCargo(text: string): TestReport | null {
  const binaries = sections(text, /^running (\d+) tests?$/gm);
  if (binaries.length === 0) return null;
  // Cargo names each target that fails, in order, on the other stream.
  const targets = captures(text, /^error: \w+ failed, to rerun pass [`'](.*)[`']/gm);
  const failedBinaries = binaries.filter(({ body }) => !/^test result: ok\./m.test(body));
  const cases = Array.from(text.matchAll(CARGO_CASE), ([, name = '', verdict]): TestCase => {
    return { name, file: null, status: verdict === 'ok' ? 'passed' : 'skipped' };
  });
  const breakages = [
    ...captures(text, /^(error(?:\[E\d+\]: |: could not compile).*)/gm),
    ...targets.slice(failedBinaries.length),
  ].map(inferred);
  for (const [index, { body }] of failedBinaries.entries()) {
    const target = targets[index]?.replaceAll('--', '');
    const listed = /^failures:\n((?: {4}.*\n)+)\n?test result: /m.exec(body)?.[1];
    if (listed === undefined) breakages.push(inferred(`${target ?? 'a test binary'} crashed`));
    for (const [, test = '', name] of listed?.matchAll(/^ {4}((.*?)(?: \(line \d+\))?)$/gm) ?? []) {
      const [, file = null, error = ''] =
        /panicked at (\S+?):[\d:]+\n(.*)/.exec(body.split(`---- ${test} stdout`, 2)[1] ?? '') ?? [];
      // A panic may be anywhere, but only an assertion is likely to be in the test.
      cases.push(failure(qualified(target, name), error.startsWith('assertion') ? file : null, error));
    }
  }
  return reportOf({
    total: sumOf(text, /^running (\d+) tests?$/gm),
    failed: sumOf(text, /^test result: .*?(\d+) failed/gm),
    skipped: sumOf(text, /^test result: .*?(\d+) ignored/gm),
    cases,
    breakages,
    // Without --no-fail-fast, it stops at the first binary that fails.
    partial: targets.length > 0 && !/^error: \d+ targets? failed/m.test(text),
  });
}
