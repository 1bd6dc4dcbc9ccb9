// node:test's spec reporter: a tree of results, the totals, and then each failure again with its file.
import { crashOf, isFileTitle } from './node-files';
import {
  errorIn,
  failure,
  qualified,
  relativeTo,
  reportOf,
  sections,
  sumOf,
  type Breakage,
  type Output,
  type TestCase,
  type TestReport,
} from './report';

const RESULT = /^( *)([▶✖✔﹣⚠]) (.*?)( \([\d.]+ms\))?( # .*)?$/gm;
const LISTED_FAILURE = /^(?:test at (.*):\d+:\d+\n)?[✖⚠] (.*?)(?: \([\d.]+ms\))?( # .*)?$/gm;

interface Result {
  title: string;
  groups: string[];
  status: TestCase['status'];
  isGroup: boolean;
  /** What was printed since the result before. */
  lead: string;
}

export function readNodeSpec(text: string, { cwd }: Output): TestReport | null {
  if (!/^ℹ duration_ms /m.test(text)) return null;
  const cases: TestCase[] = [];
  const breakages: Breakage[] = [];
  let files = 0;
  const runs = text.split(/^✖ failing tests:$/m);

  for (const [index, tree] of runs.entries()) {
    // A later run's tree follows the list of failures, and only the list has files.
    const results = resultsIn(tree.replace(/^test at .*\n.*/gm, ''));
    for (const { title, groups, status, isGroup } of results) {
      if (status === 'failed' || (isGroup && status === 'passed')) continue;
      if (status === 'passed' && groups.length === 0 && isFileTitle(title, cwd)) files += 1;
      else cases.push({ name: qualified(...groups, title), file: null, status });
    }

    const failures = results.filter(({ status }) => status === 'failed');
    const listed = sections(runs[index + 1] ?? '', LISTED_FAILURE).filter(
      ({ groups: [file, , todo] }) => file && !todo,
    );
    for (const {
      groups: [location = '', title = ''],
      body,
    } of listed) {
      const at = failures.findIndex((one) => one.title === title);
      const [result] = at === -1 ? [] : failures.splice(at, 1);
      const file = relativeTo(cwd, location);
      const name = qualified(file, ...(result?.groups ?? []), title);
      if (relativeTo(cwd, title) === file) {
        files += 1;
        breakages.push(crashOf(title, result?.lead ?? '', cwd));
      } else if (result?.isGroup) breakages.push({ file, text: `${name}: ${errorIn(body)}` });
      else cases.push(failure(name, file, errorIn(body)));
    }
  }
  const skipped = sumOf(text, /^ℹ (?:skipped|todo) (\d+)$/gm);
  const report = reportOf({ skipped, total: sumOf(text, /^ℹ tests (\d+)$/gm) - files, cases, breakages, whole: true });
  // The runner's own count includes tests that failed only through their subtests, which it does not list.
  const unlisted = report.failed + breakages.length > 0 ? 0 : sumOf(text, /^ℹ (?:fail|cancelled) (\d+)$/gm);
  return unlisted === 0 ? report : { ...report, failed: unlisted, whole: false };
}

function resultsIn(tree: string): Result[] {
  const open: string[] = [];
  const lines = sections(tree, RESULT);
  return lines.flatMap(({ groups: [indent = '', mark, title = '', time, directive] }, index): Result[] => {
    // Tests print such marks too, but without a time.
    if (mark !== '▶' && time === undefined && directive === undefined && mark !== '✖') return [];
    const depth = indent.length >> 1;
    const isGroup = open[depth] === title;
    open.length = Math.min(open.length, depth);
    if (mark === '▶' && time === undefined) open[depth] = title;
    if (mark === '▶') return [];
    const lead = lines[index - 1]?.body ?? tree.slice(0, tree.search(RESULT));
    const status = directive !== undefined || mark === '﹣' ? 'skipped' : mark === '✔' ? 'passed' : 'failed';
    return [{ title, groups: [...open], status, isGroup, lead }];
  });
}
