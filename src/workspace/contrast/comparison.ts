// Decides which checks to run on the old source, and which of them again on the new, as a control.
import type { Contrast } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { experiment, type Bench, type Probe, type Run, type Setting } from './experiment';
import { failsAlike, failsWithoutNames, isMendedWithoutNames } from './mended';
import { finderOf } from './names';
import type { Version } from './old-source';
import { runnersOwnTests, sightingsIn } from './sightings';
import { isOfInterest, type Subject, type Subjects } from './subjects';
import { isSighted, needsControl, tracesOf, type Evidence } from './traces';

interface Findings {
  tests: Subject[];
  all: Evidence[];
  /** On the old source. */
  runs: Run[];
  mended: Probe[];
}

export async function compare(
  bench: Bench,
  probes: Probe[],
  versions: { old: Version; now: TreeId },
  subjects: Subjects,
): Promise<Omit<Contrast, 'sourceChanged'>> {
  // A check that must fail again as a whole keeps all its files and its linters.
  const canNarrow = (probe: Probe): boolean => probe.purposes.includes('tests') && !isMendedWithoutNames(probe);
  const settings: Setting[] = [
    { ...bench, probes: probes.filter(canNarrow), wanted: subjects.files, omitted: ['format', 'lint'] },
    { ...bench, probes: probes.filter((probe) => !canNarrow(probe)), wanted: null, omitted: ['format'] },
  ];
  const found: Findings = { tests: [...subjects.tests], all: [], runs: [], mended: [] };
  for (const setting of settings) await tryOldSource(setting, versions.old, subjects, found);
  for (const setting of settings) await control(setting, versions.now, subjects, found);

  const tests = tracesOf(found.tests, found.all);
  const isTold =
    found.mended.length > 0 ||
    tests.some(({ before }) => before !== 'unknown') ||
    (tests.length > 0 && tests.every(({ after }) => after === 'not-run'));
  const trouble = found.runs.find(
    ({ outcome, report }) =>
      (outcome.result !== 'pass' || Boolean(report?.breakages.length)) && (tests.length > 0 || !report?.total),
  );
  return {
    tests,
    mended: found.mended.map(({ check }) => check.id),
    unknown: trouble && !isTold ? `in a scratch copy, ${trouble.probe.check.id}: ${trouble.outcome.summary}` : null,
  };
}

async function tryOldSource(setting: Setting, old: Version, subjects: Subjects, found: Findings): Promise<void> {
  const isDue = (probe: Probe): boolean => !setting.signal.aborted && couldAdd(probe, subjects, found);
  if (!setting.probes.some(isDue)) return;
  await experiment(setting, "The old source, with today's tests", old, async (runOf) => {
    for (const probe of setting.probes) {
      if (!isDue(probe)) continue;
      const run = await runOf(probe);
      found.runs.push(run);
      if (failsAlike(run)) found.mended.push(probe);
      if (!namesTests(probe) && !probe.purposes.includes('unknown')) continue;
      found.tests.push(...runnersOwnTests(run, found.tests, subjects.looseClaims));
      found.all.push(evidenceIn(run, found.tests));
    }
  });
}

function couldAdd(probe: Probe, { files }: Subjects, { tests, all, mended }: Findings): boolean {
  const seen = new Set(tests.filter((test) => isSighted(test, all)));
  const seenFiles = new Set([...seen].map(({ file }) => file));
  const isOpen =
    files === null ||
    [...files].some((file) => !seenFiles.has(file)) ||
    tests.some((test) => isOfInterest(test) && !test.isOff && !seen.has(test));
  if (isOpen && namesTests(probe)) return true;
  // A check that names no tests can only show that something fails, and once is enough.
  const isShown =
    mended.length > 0 || tracesOf(tests, all).some(({ before, after }) => before === 'failed' && after === 'passed');
  return !isShown && (isMendedWithoutNames(probe) || (isOpen && probe.purposes.includes('unknown')));
}

async function control(setting: Setting, tree: TreeId, { files }: Subjects, found: Findings): Promise<void> {
  const circumstances = { ...found, undone: setting.undone, isDataChanged: files === null };
  const isUnconfirmed = (probe: Probe): boolean =>
    found.mended.length === 0 && found.runs.some((run) => run.probe === probe && failsWithoutNames(run));
  const evidenceOf = (probe: Probe): Evidence | undefined => found.all.find((one) => one.probe === probe);
  const isDue = (probe: Probe): boolean => {
    const evidence = evidenceOf(probe);
    const isInDoubt = isUnconfirmed(probe) || (evidence !== undefined && needsControl(evidence, circumstances));
    return isInDoubt && !setting.signal.aborted;
  };
  if (!setting.probes.some(isDue)) return;
  await experiment(setting, 'The control, with the new source', { tree, texts: new Map() }, async (runOf) => {
    for (const probe of setting.probes) {
      if (!isDue(probe)) continue;
      const run = await runOf(probe);
      const evidence = evidenceOf(probe);
      if (evidence) evidence.control = sightingsIn(run, found.tests);
      if (isUnconfirmed(probe) && run.outcome.result === 'pass') found.mended.push(probe);
    }
  });
}

function evidenceIn(run: Run, tests: readonly Subject[]): Evidence {
  const { probe } = run;
  const find = finderOf(tests);
  const named = (names: string[] = []): Set<Subject> =>
    new Set(names.flatMap((name) => tests.find((test) => test.runnerName === name) ?? find(name, null) ?? []));
  const { failing, skipping, lost } = probe.now?.tests ?? {};
  return {
    probe,
    isCheap: run.isNarrowed && !probe.purposes.includes('unknown'),
    old: sightingsIn(run, tests),
    closing: { failing: named(failing), skipping: named(skipping), lost: named(lost) },
  };
}

function namesTests({ purposes, now }: Probe): boolean {
  return purposes.includes('tests') || Boolean(now?.tests);
}
