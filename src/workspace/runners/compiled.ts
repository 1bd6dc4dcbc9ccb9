// go test and cargo test.
import { captures, qualified, sections, sumOf, type Output, type TestReport } from './report';

const GO_PACKAGE = /^(ok {2}|FAIL)\t(\S+)(.*)/gm;

export function readGo(text: string, { stderr }: Output): TestReport | null {
  const packages = sections(text, GO_PACKAGE);
  if (packages.length === 0) return null;
  const report: TestReport = { total: null, failed: 0, failing: [], breakages: [] };
  // A package's verdict comes after its output.
  const outputs = [text.slice(0, text.search(GO_PACKAGE)), ...packages.map(({ body }) => body)];

  for (const [
    index,
    {
      groups: [verdict, name = '', note = ''],
    },
  ] of packages.entries()) {
    if (verdict !== 'FAIL') continue;
    const output = outputs[index] ?? '';
    const failed = captures(output, /^ *--- FAIL: (\S+)/gm);
    const leaves = failed.filter((test, at) => !failed[at + 1]?.startsWith(`${test}/`));
    report.failing.push(...leaves.map((test) => qualified(name, test)));
    // A package that ran to its end says FAIL on a line of its own.
    if (failed.length > 0 && /^FAIL$/m.test(output)) continue;
    const compileErrors = note.includes('failed]') ? captures(stderr, /^(\S+\.go:.*)/gm).sort() : [];
    const crash = /^(?:panic|fatal error|exit status|signal).*/m.exec(output)?.[0] ?? 'failed outside its tests';
    report.breakages.push(`${name}: ${compileErrors.length > 0 ? compileErrors.join('\n') : crash}`);
  }
  // Only -v lists the tests that pass. A test with subtests counts through them.
  const ran = captures(text, /^ *--- (?:PASS|FAIL|SKIP): (\S+)/gm);
  const total = /^=== RUN /m.test(text) ? ran.filter((test, at) => !ran[at + 1]?.startsWith(`${test}/`)).length : null;
  return { ...report, total, failed: report.failing.length };
}

export function readCargo(text: string, { stdout }: Output): TestReport | null {
  const binaries = sections(stdout, /^running (\d+) tests?$/gm);
  if (binaries.length === 0) return null;
  // Cargo names each target that fails, in order, on the other stream.
  const targets = captures(text, /^error: \w+ failed, to rerun pass [`'](.*)[`']/gm);
  const failedBinaries = binaries.filter(({ body }) => !/^test result: ok\./m.test(body));
  const report: TestReport = {
    total: sumOf(stdout, /^running (\d+) tests?$/gm),
    failed: sumOf(stdout, /^test result: .*?(\d+) failed/gm),
    failing: [],
    breakages: [
      ...captures(text, /^(error(?:\[E\d+\]: |: could not compile).*)/gm),
      ...targets.slice(failedBinaries.length),
    ],
  };
  for (const [index, { body }] of failedBinaries.entries()) {
    const target = targets[index]?.replaceAll('--', '');
    const listed = /^failures:\n((?: {4}.*\n)+)\ntest result: /m.exec(body)?.[1];
    if (listed === undefined) report.breakages.push(`${target ?? 'a test binary'} crashed`);
    else
      report.failing.push(
        ...captures(listed, /^ {4}(.*?)(?: \(line \d+\))?$/gm).map((name) => qualified(target, name)),
      );
  }
  return report;
}
