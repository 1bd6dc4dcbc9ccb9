// Reads a check's output with every reader, since one command may run several runners, in several packages.
import path from 'node:path';
import type { Invocation } from '../toolchain/invocations';
import { bails, choosesTests, onlyRunners, type Runner } from './commands';
import { readCargo, readGo } from './compiled';
import { readJest, readMocha, readVitest } from './javascript';
import { readJunit } from './junit';
import { readNodeSpec } from './node-spec';
import { byPackage, hasFailed, hidesOutput, isOrchestrated, stoppedEarly, type Part } from './packages';
import { readPytest, readUnittest } from './python';
import { crashIn, inferred, namesOf, qualified, reportOf, type Output, type Reader, type TestReport } from './report';
import { readTap } from './tap';

const READERS: Record<Runner, Reader> = {
  node: (text, output) => readNodeSpec(text, output) ?? readTap(text, output),
  mocha: readMocha,
  jest: readJest,
  vitest: readVitest,
  pytest: readPytest,
  unittest: readUnittest,
  go: readGo,
  cargo: readCargo,
};
const ALL_READERS = Object.values({ ...READERS, node: readNodeSpec, tap: readTap });

/** Something died that no runner accounts for, such as a second runner, or a test file after its first failure. */
const CRASH =
  /^(?:# )?Node\.js v\d.*|^.*(?:Exception during run|generated asynchronous activity after|error TS\d+|Segmentation fault|Fatal Python error|command not found).*/m;

/** Null when no known runner's output is recognised. `reportFiles` are the texts of JUnit files that the run wrote. */
export function readTests(
  output: Output,
  reportFiles: readonly string[],
  invocations: readonly Invocation[],
): TestReport | null {
  const text = `${output.stdout}\n${output.stderr}`;
  const printed = readPackages(text, output, onlyRunners(invocations));
  // A JUnit report repeats what the runner printed, so it only stands in.
  const isListed = printed !== null && namesOf(printed, 'failed').length >= printed.failed;
  const report = (isListed ? null : merged([text, ...reportFiles].map((xml) => readJunit(xml, output.cwd)))) ?? printed;
  if (report === null) return hidesOutput(text) ? reportOf({ total: null, cases: [] }) : null;

  const isSample = output.cut || hidesOutput(text) || choosesTests(invocations);
  return {
    ...withCrash(report, text),
    ...(isSample && { total: null, whole: false }),
    partial: report.partial || stoppedEarly(text) || (report.failed > 0 && bails(invocations)),
  };
}

function readPackages(text: string, output: Output, runners: Runner[]): TestReport | null {
  const { parts, rest } = byPackage(text, (own, folder) => {
    const report = readRunners(own, { ...output, cwd: path.join(output.cwd, folder ?? '') }, runners);
    return report && withCrash(report, own);
  });
  const plain = readRunners(rest, output, runners);
  // A test may print a child's report behind a prefix of its own.
  if (plain !== null && !isOrchestrated(text)) return plain;
  const report = merged([plain, ...parts.map(ownedReport)]);
  const unreported = parts.filter((part) => part.found === null && hasFailed(part));
  const breakages = unreported.map(({ owner, text: own }) => inferred(`${owner}: ${crashIn(own)}`));
  return report && { ...report, breakages: [...report.breakages, ...breakages] };
}

function readRunners(text: string, output: Output, runners: Runner[]): TestReport | null {
  const readWith = (readers: Reader[]): TestReport | null => merged(readers.map((read) => read(text, output)));
  // A runner may have been told to report in another's form.
  return readWith(runners.map((runner) => READERS[runner])) ?? readWith(ALL_READERS);
}

function ownedReport(part: Part<TestReport>): TestReport | null {
  const { owner, folder, found: report } = part;
  if (report === null) return null;
  const placed = (file: string | null): string | null => file && path.posix.join(folder ?? '', file);
  // How far a package got before another's failure ended it is chance.
  const wasEnded = report.partial && report.failed === 0 && !hasFailed(part);
  const breakages = wasEnded ? report.breakages.filter((one) => !one.inferred) : report.breakages;
  return {
    ...report,
    cases: report.cases.map((one) => ({ ...one, name: qualified(owner, one.name), file: placed(one.file) })),
    breakages: breakages.map((one) => ({ ...one, text: qualified(owner, one.text), file: placed(one.file) })),
  };
}

function withCrash(report: TestReport, text: string): TestReport {
  const crash = report.breakages.length === 0 ? CRASH.exec(text) : null;
  if (crash === null) return report;
  const isTrailer = crash[0].includes('Node.js v');
  return { ...report, breakages: [inferred(isTrailer ? crashIn(text.slice(0, crash.index)) : crash[0])] };
}

function merged(found: (TestReport | null)[]): TestReport | null {
  const reports = found.filter((report) => report !== null);
  if (reports.length === 0) return null;
  return reports.reduce((a, b) => ({
    total: a.total === null || b.total === null ? null : a.total + b.total,
    failed: a.failed + b.failed,
    skipped: a.skipped + b.skipped,
    cases: [...a.cases, ...b.cases],
    whole: a.whole && b.whole,
    partial: a.partial || b.partial,
    breakages: [...a.breakages, ...b.breakages],
  }));
}
