// Runs today's tests on the old source. A test that fails there and passes now shows that the change does something.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, Contrast } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { openCappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import type { Dir } from '../git/git';
import { listFiles } from '../git/trees';
import { definitionOf } from '../guard/guarded-files';
import { isTest, isVendored } from '../source/conventions';
import { filesUnder } from '../toolchain/disk';
import { invocationsOf } from '../toolchain/invocations';
import { purposesOf } from './commands';
import { experiment, type Probe, type Run, type Setting } from './experiment';
import { takeApart, type Change } from './old-source';
import { sightingsIn } from './sightings';
import { isOfInterest, subjectsOf, type Subjects } from './subjects';
import { needsControl, rankOf, readRun, tracesOf, type Evidence } from './traces';

interface ContrastRequest {
  /** The project folder, from the top of the repository. */
  folder: string;
  /** The trees without and with the change. The working folder holds `to`. */
  from: TreeId;
  to: TreeId;
  checks: RunnableCheck[];
  /** By id, how each check did at the baseline, and how it does on `to`. */
  before: Record<string, CheckOutcome | undefined>;
  now: Record<string, CheckOutcome | undefined>;
  prepare: string[][];
  /** Globs of more files that count as tests. */
  patterns: string[];
  /** Tests, by the names that a worker gave. */
  claimed: string[];
  launch: Launch;
  logFile: string;
  signal: AbortSignal;
}

export async function contrastWithOldSource(dir: Dir, request: ContrastRequest): Promise<Contrast> {
  const { folder, to, claimed } = request;
  const definition = await definitionOf(dir, folder, request.checks, {});
  const change = await takeApart(dir, request, definition);
  const { sourceChanged } = change;
  const probes = await probesOf(dir, request);
  const red = probes.flatMap(testsMendedIn);
  const hasClaimOrCure = claimed.length > 0 || red.length > 0 || probes.some(isMendedWithoutNames);
  if (!hasClaimOrCure && change.testEdits.length === 0) return { sourceChanged, tests: [], mended: [], unknown: null };

  const testFiles = (await listFiles(dir, to)).filter(
    (file) => (isTest(file) || file.endsWith('.rs')) && !isVendored(file),
  );
  const subjects = await subjectsOf({ top: dir.path, testFiles, change, scripts: definition.scripts, claimed, red });
  if (!hasClaimOrCure && (!sourceChanged || subjects.files?.size === 0))
    return { sourceChanged, tests: tracesOf(subjects.tests, []), mended: [], unknown: null };

  const log = openCappedLog(request.logFile);
  try {
    const bench = { ...request, dir, testFiles, undone: change.undone, log };
    return { sourceChanged, ...(await compare(bench, probes, change, subjects)) };
  } finally {
    await log.close();
  }
}

async function compare(
  bench: Omit<Setting, 'probes' | 'wanted' | 'omitted'> & { to: TreeId },
  probes: Probe[],
  change: Change,
  { tests, files, looseClaims }: Subjects,
): Promise<Omit<Contrast, 'sourceChanged'>> {
  const hasTests = files === null || files.size > 0;
  const canNarrow = (probe: Probe): boolean => probe.purposes.includes('tests') && !isMendedWithoutNames(probe);
  const settings: Setting[] = [
    { ...bench, probes: hasTests ? probes.filter(canNarrow) : [], wanted: files, omitted: ['format', 'lint'] },
    { ...bench, probes: probes.filter((probe) => !canNarrow(probe)), wanted: null, omitted: ['format'] },
  ];
  const all: Evidence[] = [];
  const runs = new Map<Probe, Run>();
  const isSettled = (): boolean =>
    files !== null
      ? [...files].every((file) =>
          tests.some((test) => test.file === file && all.some(({ old }) => rankOf(old.of(test)) === 2)),
        ) && tests.filter(isOfInterest).every((test) => all.some(({ old }) => rankOf(old.of(test)) === 2))
      : false;
  const isShown = (): boolean =>
    [...runs.values()].some(failsAlike) ||
    tracesOf(tests, all).some(({ before, after }) => before === 'failed' && after === 'passed');
  const isWorthRunning = (probe: Probe): boolean => {
    if (bench.signal.aborted) return false;
    const namesTests = probe.purposes.includes('tests') || Boolean(probe.now?.tests);
    if (namesTests && hasTests && !isSettled()) return true;
    return (
      !isShown() && (isMendedWithoutNames(probe) || (probe.purposes.includes('unknown') && hasTests && !isSettled()))
    );
  };

  for (const setting of settings) {
    if (!setting.probes.some(isWorthRunning)) continue;
    await experiment(setting, "The old source, with today's tests", change.old, async (run) => {
      for (const probe of setting.probes) {
        if (!isWorthRunning(probe)) continue;
        const result = await run(probe);
        const isNarrowed = setting.wanted !== null;
        runs.set(probe, result);
        if (mayRunTests(probe)) all.push({ probe, isNarrowed, old: readRun(result, tests, looseClaims, isNarrowed) });
      }
    });
  }

  const mended = [...runs.values()].filter(failsAlike).map(({ probe }) => probe);
  for (const setting of settings) {
    const doubtful = all.filter(
      (one) => setting.probes.includes(one.probe) && needsControl(one, all, tests, files === null),
    );
    const unconfirmed = setting.probes.filter((probe) => mended.length === 0 && failsOtherwise(runs.get(probe)));
    const controlled = new Set([...doubtful.map(({ probe }) => probe), ...unconfirmed]);
    if (controlled.size === 0 || bench.signal.aborted) continue;
    await experiment(setting, 'The control, with the new source', { tree: bench.to, texts: new Map() }, async (run) => {
      for (const probe of controlled) {
        const result = await run(probe);
        const evidence = all.find((one) => one.probe === probe);
        if (evidence) evidence.control = sightingsIn(result, tests, evidence.isNarrowed);
        if (unconfirmed.includes(probe) && result.outcome.result === 'pass') mended.push(probe);
      }
    });
  }

  const traces = tracesOf(tests, all);
  const isTold = mended.length > 0 || traces.some(({ before }) => before !== 'unknown');
  const trouble = [...runs.values()].find(({ outcome }) => outcome.result !== 'pass');
  const isUntold = !isTold && !(traces.length > 0 && traces.every(({ after }) => after === 'not-run'));
  return {
    tests: traces,
    mended: mended.map(({ check }) => check.id),
    unknown: isUntold && trouble ? `in a scratch copy, ${trouble.probe.check.id}: ${trouble.outcome.summary}` : null,
  };
}

async function probesOf(dir: Dir, { folder, checks, before, now }: ContrastRequest): Promise<Probe[]> {
  const { read, list } = filesUnder(dir.path);
  const probes = checks.map(async (check) => {
    const invocations = await invocationsOf(check.command, path.posix.join(folder, check.cwd), read, list);
    return { check, invocations, purposes: purposesOf(invocations), before: before[check.id], now: now[check.id] };
  });
  return Promise.all(probes);
}

function mayRunTests({ purposes, now }: Probe): boolean {
  return purposes.includes('tests') || purposes.includes('unknown') || Boolean(now?.tests);
}

function testsMendedIn({ before, now }: Probe): string[] {
  if (before?.result !== 'fail' || (now?.result !== 'pass' && !now?.tests)) return [];
  return (before.tests?.failing ?? []).filter((name) => !now.tests?.failing.includes(name));
}

function isMendedWithoutNames({ before, now, purposes }: Probe): boolean {
  const isFormatter = purposes.includes('format') && purposes.every((purpose) => purpose === 'format');
  return before?.result === 'fail' && now?.result === 'pass' && !before.tests?.failing.length && !isFormatter;
}

/** It fails in the copy as it did at the baseline, so the copy is not the cause. */
function failsAlike({ probe, outcome }: Run): boolean {
  const isAlike =
    outcome.errorClass === probe.before?.errorClass ||
    (outcome.complaints ?? []).some((complaint) => probe.before?.complaints?.includes(complaint));
  return isMendedWithoutNames(probe) && outcome.result === 'fail' && isAlike;
}

/** Failing tests would be a failure of another kind, and have traces of their own. */
function failsOtherwise(run: Run | undefined): boolean {
  return (
    run !== undefined &&
    isMendedWithoutNames(run.probe) &&
    run.outcome.result === 'fail' &&
    !run.outcome.tests?.failing.length
  );
}
