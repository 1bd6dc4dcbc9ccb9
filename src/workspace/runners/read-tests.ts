// Reads a check's output with every reader, since one command may run several runners.
import { readCargo, readGo } from './compiled';
import { readJest, readMocha, readVitest } from './javascript';
import { readJunit } from './junit';
import { readNodeSpec } from './node-spec';
import { readPytest, readUnittest } from './python';
import { crashIn, inferred, namesOf, type Output, type Reader, type TestReport } from './report';
import { readTap } from './tap';

const READERS: Reader[] = [
  readTap,
  readNodeSpec,
  readMocha,
  readJest,
  readVitest,
  readPytest,
  readUnittest,
  readGo,
  readCargo,
];

/** Something died that no runner accounts for, such as a second runner, or a test file after its first failure. */
const CRASH =
  /^(?:# )?Node\.js v\d.*|^.*(?:Exception during run|generated asynchronous activity after|error TS\d+|Segmentation fault|Fatal Python error|command not found).*/m;

/** Null when no known runner's output is recognised. `reportFiles` are the texts of JUnit files that the run wrote. */
export function readTests(output: Output, reportFiles: readonly string[]): TestReport | null {
  const text = `${output.stdout}\n${output.stderr}`;
  const printed = merged(READERS.map((read) => read(text, output)));
  // A JUnit report repeats what the runner printed, so it only stands in.
  const isListed = printed !== null && namesOf(printed, 'failed').length >= printed.failed;
  const report = (isListed ? null : merged([text, ...reportFiles].map((xml) => readJunit(xml, output.cwd)))) ?? printed;
  const crash = report?.breakages.length === 0 ? CRASH.exec(text) : null;
  if (report === null || crash === null) return report;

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
