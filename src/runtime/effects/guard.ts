// Steps that read a change for shortcuts, and replay the old checks on it.
import { checkNamed, contractOf, findingOf, taskOf } from '../../core/model/lookup';
import type { CheckOutcome, Inspection, Replay, Violation } from '../../core/model/readings';
import type { Originals, Place, TreeId, WorkOf } from '../../core/model/steps';
import { evidenceOn } from '../../core/proof/evidence';
import { unverifiedChanges } from '../../core/rules/execution/guard';
import type { Dir } from '../../workspace/git/git';
import { changedFiles, withOriginals } from '../../workspace/git/trees';
import { inspect, type InspectRequest } from '../../workspace/guard/inspect';
import { replayOldChecks } from '../../workspace/replay/replay';
import { checkLogFile } from '../store/project';
import { dirOf, excludedPaths, type StepContext } from './context';

interface Change {
  place: Place;
  tree: TreeId;
  originals: Originals;
  /** By id, how the checks did before it. */
  baseline: Record<string, CheckOutcome> | null;
}

/** Any change, whoever made it. No path is out of scope. */
export function inspectChange(context: StepContext, change: Change): Promise<Inspection> {
  return inspect(dirOf(context, change.place), requestFor(context, change));
}

function requestFor({ run }: StepContext, { tree, originals, baseline }: Change): InspectRequest {
  const { scope, checks } = contractOf(run);
  const { site, settings } = run.setup;
  return {
    folder: site.folder,
    tree,
    originals,
    scoped: [],
    scope,
    taskScope: [],
    alsoAllowed: [],
    checks,
    patterns: settings.guard,
    excluded: excludedPaths(run),
    prepare: settings.prepare,
    baseline,
    tolerated: run.tolerated,
    personal: run.personalPaths,
  };
}

export async function inspectTask(
  context: StepContext,
  { task: id, place, tree }: WorkOf<'inspect'>,
): Promise<Inspection> {
  const { run } = context;
  const { scope } = contractOf(run);
  const task = taskOf(run, id);
  const dir = dirOf(context, place);
  const generated = new Set(task.generated);
  const scoped = Object.keys(task.touched).filter((file) => !generated.has(file));
  const findings = run.attempts
    .filter(({ call }) => call.task === id)
    .flatMap(({ call }) => call.findings.map((each) => findingOf(run, each)));
  // The first tree that a task saw is the one from before its work.
  const failures = Object.values(run.evidence).flatMap((each) =>
    each.tests?.failing.length && task.seenTrees.indexOf(each.tree) > 0
      ? [{ tree: each.tree, failing: each.tests.failing }]
      : [],
  );
  const inspection = await inspect(dir, {
    ...requestFor(context, { place, tree, originals: unverifiedChanges(run, task), baseline: run.baseline }),
    scoped,
    scope: task.spec.investigate ? { ...scope, prohibited: ['**'] } : scope,
    taskScope: task.spec.scope,
    alsoAllowed: findings.flatMap(({ file, guard }) => (file === null || guard ? [] : [file])),
    failures,
  });
  const contested = Object.entries(task.touched).filter(([file]) => task.contested.includes(file));
  return { ...inspection, violations: [...inspection.violations, ...(await overwritten(dir, tree, contested))] };
}

/** A parallel worker's result never lands on a file that the person has changed meanwhile, unless they accept that. */
async function overwritten(dir: Dir, tree: TreeId, contested: [string, TreeId][]): Promise<Violation[]> {
  if (contested.length === 0) return [];
  const changes = await changedFiles(dir, await withOriginals(dir, tree, Object.fromEntries(contested)), tree);
  return changes.map(({ path: file }) => {
    const claim = `The person changed ${file} while this task was under way, and the task changes it too.`;
    return { source: 'scope', rule: 'edited-by-person', file, line: null, quote: null, claim };
  });
}

export function replay(context: StepContext, { place, tree, originals, checks }: WorkOf<'replay'>): Promise<Replay> {
  const { run, launch, signal } = context;
  const logFile = checkLogFile(context.dir, context.stepId);
  const request = { folder: run.setup.site.folder, tree, originals, checks: checks.map((id) => checkNamed(run, id)) };
  const current = Object.fromEntries(request.checks.map((each) => [each.id, evidenceOn(run, each, tree)]));
  const hasExemptions = contractOf(run).scope.may_change_checks.length > 0;
  const means = { prepare: run.setup.settings.prepare, launch, logFile, signal };
  return replayOldChecks(dirOf(context, place), { ...request, ...means, current, hasExemptions, waivers: run.waivers });
}
