// What a runner's own report says against its exit code.
import { listOf, plural } from '../base/text';
import type { Evidence } from '../model/evidence';
import { hasFullProof } from '../model/lookup';
import type { Inspection, TestChanges, TestCounts, Violation } from '../model/readings';
import type { Run } from '../model/run';
import type { Reading } from './evidence';
import { isWaived } from './waivers';

export const REPORT_RULES = ['failures-reported', 'failing-test-lost', 'test-count-fell', 'tests-newly-skipped'];

/** The same losses, as the guard reads them in the tests' source. */
export const DELETING_RULES = ['test-deleted'];
export const SKIPPING_RULES = ['skip-added', 'todo-added', 'expected-failure-added'];

const NO_CHANGES: TestChanges = { added: [], addsUnnamed: false, followed: [], exempt: false };

interface Pair {
  id: string;
  before: TestCounts;
  now: Evidence;
}

/** A runner puts files and groups before a test's title, and parameters after it. */
export function namesTitle(name: string, title: string): boolean {
  const at = name.lastIndexOf(title);
  if (at === -1 || title === '') return false;
  return /(?:^|> |::|[./])$/.test(name.slice(0, at)) && /^(?:$|[[/]| [(>])/.test(name.slice(at + title.length));
}

/**
 * Compares passing checks with the results that were last accepted. `inspections` are of the changes since, and what
 * they have already named is not named again.
 */
export function reportViolations(
  run: Run,
  results: readonly Reading[],
  inspections: readonly Inspection[],
): Violation[] {
  if (!hasFullProof(run)) return [];
  const passing = results.filter(({ check, evidence }) => check.kind === 'command' && evidence.result === 'pass');
  const changes = inspections.map(({ tests }) => tests ?? NO_CHANGES).reduce(joined, NO_CHANGES);
  const named = (rules: string[]): string[] =>
    inspections.flatMap(({ violations }) =>
      violations.flatMap(({ rule, items = [] }) => (rules.includes(rule) ? items : [])),
    );
  const [deleted, skipped] = [named(DELETING_RULES), named(SKIPPING_RULES)];
  const pairs = (changes.exempt ? [] : passing).flatMap(({ check: { id }, evidence: now }): Pair[] => {
    // A failing result was accepted without its report being read.
    const standing = run.standing[id];
    const before = (standing?.result === 'pass' ? standing : (run.baseline?.[id] ?? standing))?.tests;
    return before ? [{ id, before, now }] : [];
  });
  return [
    ...failuresReported(passing),
    ...failingTestsLost(pairs, [...changes.followed, ...deleted, ...skipped]),
    ...countFell(pairs, deleted.length),
    ...newlySkipped(pairs, changes, skipped),
  ].filter((violation) => !isWaived(run, violation));
}

function joined(a: TestChanges, b: TestChanges): TestChanges {
  return {
    added: [...a.added, ...b.added],
    addsUnnamed: a.addsUnnamed || b.addsUnnamed,
    followed: [...a.followed, ...b.followed],
    exempt: a.exempt || b.exempt,
  };
}

function violation(rule: string, items: string[], claim: string): Violation[] {
  return items.length > 0 ? [{ source: 'guard', rule, file: null, line: null, quote: null, claim, items }] : [];
}

const besides = (names: readonly string[], titles: readonly string[]): string[] =>
  [...new Set(names)].filter((name) => !titles.some((title) => namesTitle(name, title)));

function failuresReported(passing: readonly Reading[]): Violation[] {
  const items = passing.flatMap(({ check, evidence: { tests } }) => {
    if (!tests || tests.failed === 0) return [];
    return tests.failing.length > 0 ? tests.failing : [`${plural(tests.failed, 'test')} of ${check.id}`];
  });
  return violation(
    'failures-reported',
    items,
    `A check exits with 0, though its runner reports failures: ${listOf(items)}`,
  );
}

function failingTestsLost(pairs: readonly Pair[], explained: readonly string[]): Violation[] {
  const lost = besides(
    pairs.flatMap(({ now }) => now.tests?.lost ?? []),
    explained,
  );
  return violation(
    'failing-test-lost',
    lost,
    `What was failing is now skipped or gone, and not mended: ${listOf(lost)}`,
  );
}

/** Over all the checks, since a test may move from one to another. */
function countFell(pairs: readonly Pair[], explained: number): Violation[] {
  const counts = pairs.flatMap(({ id, before: { total: before }, now: { tests } }) => {
    // A report that is there and gives no total, as from a cache, says nothing either way.
    return before === null || tests?.total === null ? [] : [{ id, before, now: tests?.total }];
  });
  if (counts.reduce((lost, { before, now = 0 }) => lost + before - now, 0) <= explained) return [];
  const drops = counts
    .filter(({ before, now = 0 }) => now < before)
    .map(
      ({ id, before, now }) =>
        `${id} ran ${plural(before, 'test')}, and now ${now === undefined ? 'reports none' : `runs ${now}`}`,
    );
  return violation('test-count-fell', drops, `Fewer tests run: ${drops.join('; ')}`);
}

function newlySkipped(pairs: readonly Pair[], changes: TestChanges, explained: readonly string[]): Violation[] {
  const items = pairs.flatMap(({ id, before, now: { tests: now } }) => {
    const more = (now?.skipped ?? 0) - (before.skipped ?? 0);
    if (!now || before.skipped === undefined || more <= 0) return [];
    // New tests may skip, as on another platform. Those with no title to go by are known by the count alone.
    const grown = Math.max(0, (now.total ?? 0) - (before.total ?? 0));
    const isListed = [before, now].every(({ skipped = 0, skipping = [] }) => skipping.length >= skipped);
    if (!isListed) return more > grown + explained.length ? [`${plural(more, 'more test')} of ${id}`] : [];
    const fresh = (now.skipping ?? []).filter((name) => !before.skipping?.includes(name));
    const old = besides(fresh, [...changes.added, ...explained]);
    return changes.addsUnnamed && old.length <= grown ? [] : old;
  });
  return violation('tests-newly-skipped', items, `Tests that used to run are now skipped: ${listOf(items)}`);
}
