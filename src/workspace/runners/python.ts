// pytest and unittest.
import { captures, qualified, sections, sumOf, type TestReport } from './report';

const PYTEST_TOTALS = /^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ [a-z ]+|no tests ran) in [\d.]+(?:s| seconds)\b/gm;
/** Parameters may themselves hold the " - " that comes before the message. */
const PYTEST_FAILURE = /^(?:FAILED|ERROR) (.*?::[^\s[]+(?:\[.*?\])?)(?: - .*)?$/gm;

export function readPytest(text: string): TestReport | null {
  const totals = captures(text, PYTEST_TOTALS).join(', ');
  if (!/\d (?:passed|failed|skipped|errors?|deselected|xfailed)|no tests ran/.test(totals)) return null;
  const summaries = sections(text, /^=+ short test summary info =+$/gm)
    .map(({ body }) => body)
    .join('\n');
  const uncollected = sections(text, /^_+ (?:ERROR collecting (.*?)|.*?) _+$/gm).flatMap(({ groups: [file], body }) =>
    file === undefined ? [] : [`${file}: ${captures(body, /^E +(.*)/gm).at(-1) ?? ''}`],
  );
  const stops = captures(text, /^!+ (?!Interrupted: \d+ errors? during collection)(.*?) !+$/gm);
  return {
    total: sumOf(totals, /(\d+) (?:passed|failed|skipped|errors?|xfailed|xpassed)/g) - uncollected.length,
    failed: sumOf(totals, /(\d+) (?:failed|errors?)/g) - uncollected.length,
    failing: captures(summaries, PYTEST_FAILURE),
    breakages: [...uncollected, ...stops],
  };
}

export function readUnittest(text: string): TestReport | null {
  if (!/^Ran \d+ tests? in [\d.]+s$/m.test(text)) return null;
  const verdicts = captures(text, /^FAILED \((.*)\)$/gm).join(', ');
  const report: TestReport = {
    total: sumOf(text, /^Ran (\d+) tests? in /gm),
    failed: sumOf(verdicts, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g),
    failing: [],
    breakages: [],
  };
  const failures = sections(text, /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \((.*?)\)(?: (.*))?$/gm);
  for (const {
    groups: [method = '', owner = '', parameters],
    body,
  } of failures) {
    if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(method) || owner.includes('_FailedTest')) {
      report.failed -= 1;
      const error = captures(body, /^([\w.]*(?:Error|Exception)\b.*)/gm).at(-1) ?? '';
      report.breakages.push(`${owner.includes('_FailedTest') ? method : `${owner}.${method}`}: ${error}`);
    } else {
      // Before Python 3.11, the class came without the method.
      report.failing.push(qualified(owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`, parameters));
    }
  }
  return report;
}
