// The part of a runner's report that is journalled, and compared between runs.
import { oneLine } from '../../core/base/text';
import type { TestCounts } from '../../core/model/readings';
import { namesOf, type TestCase, type TestReport } from '../runners/report';
import type { Tidy } from './error-class';

/** Every outcome is journalled. Past this many names, failures are compared by their class. */
const MOST_NAMES = 500;

export function failingIn(report: TestReport, tidy: Tidy): string[] {
  return listed(namesOf(report, 'failed'), tidy);
}

/** `failed` is the caller's, who knows what else may hide a failure. */
export function countsOfFailure(report: TestReport, failed: number, tidy: Tidy): TestCounts {
  const isComparable = !report.partial && report.breakages.length === 0;
  return counts(isComparable ? report : { ...report, total: null }, failed, failingIn(report, tidy), tidy);
}

/** After exit 0, only what the runner itself calls a failure is one. `expected` are names from an earlier `failing`. */
export function countsOfPass(report: TestReport, expected: readonly string[], tidy: Tidy): TestCounts {
  const lastPass = new Map(report.cases.flatMap(({ name, status }, at) => (status === 'passed' ? [[name, at]] : [])));
  const cases = report.cases.filter(({ name, status }, at) => status !== 'failed' || at > (lastPass.get(name) ?? -1));
  const retried = report.cases.length - cases.length;
  const broken = report.breakages.filter((one) => !one.inferred).map(({ text }) => text);
  const failing = listed([...namesOf({ cases }, 'failed'), ...broken], tidy);
  const tidied = expected.length === 0 ? [] : cases.map((one) => ({ ...one, name: nameOf(one.name, tidy) }));
  const lost = lostAmong(expected, tidied, report.whole);
  const failed = Math.max(report.failed - retried + broken.length, failing.length);
  return { ...counts(report, failed, failing, tidy), ...(lost.length > 0 && { lost }) };
}

/** Where there is no total to compare, there is no number of skipped tests either. */
function counts(report: TestReport, failed: number, failing: string[], tidy: Tidy): TestCounts {
  const { total, skipped } = report;
  const skipping = listed(namesOf(report, 'skipped'), tidy).slice(0, MOST_NAMES);
  return {
    total,
    failed,
    failing: failing.slice(0, MOST_NAMES),
    ...(total !== null && { skipped, ...(skipping.length > 0 && { skipping }) }),
  };
}

function lostAmong(expected: readonly string[], cases: TestCase[], isWhole: boolean): string[] {
  const titleOf = (name: string): string | undefined =>
    name
      .split(' > ')
      .at(-1)
      ?.replace(/ \(\d+\)$/, '');
  const titles = new Set(cases.filter(({ file }) => file === null).map(({ name }) => titleOf(name)));
  const index = indexed(cases);
  const claimed = new Set<TestCase>();
  return expected.filter((name) => {
    const candidates = spellingsOf(name)
      .map((spelling) => index.get(spelling))
      .find((found) => found !== undefined);
    // What tests print can pass for the heading of a group, so a test is not gone while its title is there.
    if (candidates === undefined) return isWhole && !titles.has(titleOf(name));
    // Where two tests have one name, each that ran answers for one that failed.
    const ran = candidates.find((one) => one.status !== 'skipped' && !claimed.has(one));
    if (ran) claimed.add(ran);
    return ran === undefined && candidates.some(({ status }) => status === 'skipped');
  });
}

/**
 * Some runners name a test's file or target only when it fails. It comes first, or after the package. So it is with
 * the parameters of unittest's subtests, which come last.
 */
function spellingsOf(name: string): string[] {
  return [...new Set([name, name.replace(/ \(\d+\)$/, ''), name.replace(/ > [[(].*/, '')])].flatMap((whole) => {
    const parts = whole.split(' > ');
    const dropped = [0, 1].filter((at) => at < parts.length - 1);
    return [whole, ...dropped.map((at) => parts.toSpliced(at, 1).join(' > '))];
  });
}

/** Each case under its own name and under those of its parents, since a test may fail before it gets to its subtests. */
function indexed(cases: TestCase[]): Map<string, TestCase[]> {
  const index = new Map<string, TestCase[]>();
  for (const one of cases) {
    for (const joint of one.name.matchAll(/ > |\/|$/g)) {
      const name = one.name.slice(0, joint.index);
      const found = index.get(name);
      if (found) found.push(one);
      else index.set(name, [one]);
    }
  }
  return index;
}

function nameOf(name: string, tidy: Tidy): string {
  return oneLine(tidy(name), 500);
}

/** Two tests must not pass for one, even where a runner gives them the same name. */
function listed(names: string[], tidy: Tidy): string[] {
  const seen = new Map<string, number>();
  const sorted = names.map((name) => nameOf(name, tidy)).sort();
  return sorted.map((name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
