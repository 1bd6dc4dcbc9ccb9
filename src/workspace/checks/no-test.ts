// Tells a suite that is red from one that never started, which says nothing about the code.
import { runsTests } from '../runners/commands';
import type { Streams, TestReport } from '../runners/report';
import type { Invocation } from '../toolchain/invocations';

const SOMETHING_MISSING =
  /(?<!TS\d+: )Cannot find (?:module|package) ['"]|ERR_MODULE_NOT_FOUND|No module named |: \d+: \S+: not found$|command not found|is not recognized as an internal|Missing script: |no required module provides package|cannot load such file|Failed to resolve entry for package|can't open file '/m;
/** Results in a form that no reader knows. */
const RESULTS =
  /AssertionError|\b[1-9]\d* (?:tests? )?(?:pass(?:ed|ing)|fail(?:ed|ing|ures?))\b|^\s*(?:[✓✔] |ok\b|PASS\b)|"(?:passes|numPassedTests)": ?[1-9]|"Action":"run"/m;
/** The results go where no reader sees them. */
const OWN_REPORTER = /^(?:--(?:test-)?reporters?(?:=|$)|-R$|--?json$|\d?>)/;

export function reachedNoTest(output: Streams, report: TestReport | null, invocations: readonly Invocation[]): boolean {
  if (report !== null && report.total !== null)
    return report.total <= report.skipped && !report.breakages.some(({ text }) => text.includes(': AssertionError'));
  const text = `${output.stdout}\n${output.stderr}`;
  if (report?.cases.length || RESULTS.test(text)) return false;
  const wouldBeRead = !invocations.some(({ words }) => words.some((word) => OWN_REPORTER.test(word)));
  return SOMETHING_MISSING.test(text) || (report === null && wouldBeRead && runsTests(invocations));
}
