// Checks that went from red to green, and what confirms that the source did it.
import type { Probe, Run } from './experiment';

const NAMED_FOR_FORMAT = /(?:^|[:_-])(?:format|fmt|prettier)(?:$|[:_-])/;

/** The runner's names for the tests that failed at the baseline and no longer do. */
export function testsMendedIn({ before, now }: Probe): string[] {
  if (before?.result !== 'fail' || (now?.result !== 'pass' && !now?.tests)) return [];
  return (before.tests?.failing ?? []).filter((name) => !now.tests?.failing.includes(name));
}

export function isMendedWithoutNames(probe: Probe): boolean {
  const { before, now } = probe;
  return before?.result === 'fail' && now?.result === 'pass' && !before.tests?.failing.length && !isFormatter(probe);
}

/** It fails in the copy as it did at the baseline, so the copy is not the cause. */
export function failsAlike({ probe, outcome }: Run): boolean {
  const isAlike =
    outcome.errorClass === probe.before?.errorClass ||
    (outcome.complaints ?? []).some((complaint) => probe.before?.complaints?.includes(complaint));
  return isMendedWithoutNames(probe) && outcome.result === 'fail' && isAlike;
}

/** Failing tests would be a failure of another kind, and have traces of their own. */
export function failsWithoutNames({ probe, outcome }: Run): boolean {
  return isMendedWithoutNames(probe) && outcome.result === 'fail' && !outcome.tests?.failing.length;
}

/** A project's own formatting script is known only by what it is called. */
function isFormatter({ check, invocations, purposes, now }: Probe): boolean {
  if (purposes.includes('tests') || purposes.includes('lint') || now?.tests) return false;
  const names = invocations.filter(({ delegates }) => delegates !== true).map(({ script }) => script ?? check.id);
  return purposes.every((purpose, at) => purpose === 'format' || NAMED_FOR_FORMAT.test(names[at] ?? ''));
}
