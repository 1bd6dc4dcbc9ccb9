// node:test's spec reporter: a tree of results, the totals, and then each failure again with its file.
import { crashIn, errorIn, qualified, relativeTo, sections, sumOf, type Output, type TestReport } from './report';

const RESULT = /^( *)([▶✖✔]) (.*?)( \([\d.]+ms\))?( # .*)?$/gm;
const LISTED_FAILURE = /^(?:test at (.*):\d+:\d+\n)?[✖⚠] (.*?)(?: \([\d.]+ms\))?( # .*)?$/gm;

export function readNodeSpec(text: string, { cwd }: Output): TestReport | null {
  if (!/^ℹ duration_ms /m.test(text)) return null;
  const report: TestReport = { total: sumOf(text, /^ℹ tests (\d+)$/gm), failed: 0, failing: [], breakages: [] };
  const runs = text.split(/^✖ failing tests:$/m);

  for (const [index, listing] of runs.slice(1).entries()) {
    const tree = runs[index] ?? '';
    const failures = failuresIn(tree);
    // A later run's tree follows the list, and only the list has files.
    const listed = sections(listing, LISTED_FAILURE).filter(({ groups: [file, , todo] }) => file && !todo);
    for (const {
      groups: [file = '', title = ''],
      body,
    } of listed) {
      const at = failures.findIndex((failure) => failure.title === title);
      const [failure] = at === -1 ? [] : failures.splice(at, 1);
      const name = qualified(relativeTo(cwd, file), ...(failure?.groups ?? []), title);
      if (relativeTo(cwd, title) === relativeTo(cwd, file))
        report.breakages.push(`${file}: ${crashIn(failure?.lead ?? '')}`);
      else if (failure?.isGroup) report.breakages.push(`${name}: ${errorIn(body)}`);
      else report.failing.push(name);
    }
  }
  // The runner's own count includes tests that failed only through their subtests, which it does not list.
  const isListed = report.failing.length + report.breakages.length > 0;
  return { ...report, failed: isListed ? report.failing.length : sumOf(text, /^ℹ (?:fail|cancelled) (\d+)$/gm) };
}

/** `lead` is what was printed since the result before. */
function failuresIn(tree: string): { title: string; groups: string[]; isGroup: boolean; lead: string }[] {
  const open: string[] = [];
  const results = sections(tree, RESULT);
  return results.flatMap(({ groups: [indent = '', mark, title = '', time] }, index) => {
    const depth = indent.length >> 1;
    const isGroup = open[depth] === title;
    open.length = Math.min(open.length, depth);
    if (mark === '▶' && time === undefined) open[depth] = title;
    const lead = results[index - 1]?.body ?? tree.slice(0, tree.search(RESULT));
    return mark === '✖' ? [{ title, groups: [...open], isGroup, lead }] : [];
  });
}
