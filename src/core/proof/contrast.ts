// What trying today's tests on the old source shows.
import { CLEANUP, FIX } from '../contract/contract';
import type { Contrast, TestTrace } from '../model/readings';
import type { Run } from '../model/run';
import { namesTitle } from './reports';

/** The test names that workers have claimed, which the next contrast has to look for. */
export function claimedTests({ proves }: Run): string[] {
  return [...new Set(proves.flatMap(({ tests }) => tests))].sort();
}

/** Null unless it is of the current tree and the current claims. */
export function contrastOf(run: Run): Contrast | null {
  const { contrast } = run.closing;
  if (!contrast || contrast.tree !== run.places[run.home]?.tree) return null;
  return claimedTests(run).every((name) => contrast.claimed.includes(name)) ? contrast : null;
}

export function showsChange(run: Run, { name, before, after }: TestTrace): boolean {
  const title = name.split(' > ').at(-1) ?? name;
  const isFlaky = run.flakes.some(({ tests }) => tests.some((flaky) => flaky === name || namesTitle(flaky, title)));
  return (before === 'failed' || before === 'unloadable') && after === 'passed' && !isFlaky;
}

/** It may well show the change, but one of its two results is missing. */
export function isUndecided({ before, after }: TestTrace): boolean {
  return [before, after].includes('unknown') && before !== 'passed' && after !== 'not-run' && after !== 'failed';
}

/** The tests and checks that fail without the change and pass with it. */
export function shownBy(run: Run, contrast: Contrast): { tests: TestTrace[]; checks: string[] } {
  return {
    tests: contrast.tests.filter((test) => showsChange(run, test)),
    checks: contrast.mended.filter((id) => !run.flakes.some(({ check }) => check === id)),
  };
}

/** `unchanged` only if every task that edited says so. The engine's own tasks need not say. */
export function claimedBehaviour({ tasks }: Run): 'changed' | 'unchanged' | null {
  if (tasks.some(({ behaviour }) => behaviour === 'changed')) return 'changed';
  const due = tasks.filter(
    ({ spec, edited, behaviour }) => behaviour ?? (edited && spec.id !== FIX && spec.id !== CLEANUP),
  );
  return due.length > 0 && due.every(({ behaviour }) => behaviour) ? 'unchanged' : null;
}
