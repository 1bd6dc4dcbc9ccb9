// What the engine does with the guard's observations. The reading of diffs itself is in workspace/guard.
import { required } from '../../base/errors';
import { listOf, oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import { isOpen, type Finding } from '../../model/finding';
import { hasFullProof, placeOf, placeOfFinding, treeOf } from '../../model/lookup';
import type { HiddenFile, Inspection, Violation } from '../../model/readings';
import type { Run } from '../../model/run';
import type { Originals, TreeId } from '../../model/steps';
import type { TaskState } from '../../model/work-state';
import { checksOf, readings, checkSetOf } from '../../proof/evidence';
import { REPORT_RULES, reportViolations } from '../../proof/reports';
import { isWaived } from '../../proof/waivers';
import { inform, ask, start, WAIT, type Move } from '../common/moves';
import { findingIds, resolvedByEngine } from '../review/ledger';
import { lossViolations, WORK_LOST } from './losses';
import { nextTurn } from './progress';

/** What a run that began under the first edition is held to, besides its scope and the replay. */
const FIRST_RULES = ['test-deleted', 'skip-added', 'focus-added', 'todo-added', 'expected-failure-added'];

const WEAKENINGS = [...FIRST_RULES, 'no-assertion', 'failing-test-dropped'];

const HIDDEN_SOURCE = 'hidden-source';
const HIDING_PLACES: Record<HiddenFile['behind'], string> = {
  'ignore-rule': 'under an ignore rule',
  'dependency-folder': 'in a dependency folder',
  'info-exclude': "behind git's exclude file",
};

/** The finding has shown all that the violation is about. */
export function isAbout(finding: Finding, { source, rule, file, items = [] }: Violation): boolean {
  const shown = finding.guard?.items;
  return (
    finding.source === source &&
    finding.guard?.rule === rule &&
    finding.file === file &&
    (!shown || items.every((item) => shown.includes(item)))
  );
}

/** The open findings that this task's worker can mend by putting files back. */
export function violationsOf(run: Run, task: TaskState): Finding[] {
  return run.findings.filter(
    (finding) => isOpen(finding) && finding.guard?.task === task.spec.id && !finding.guard.replayed,
  );
}

export function replayFindings(run: Run): Finding[] {
  return run.findings.filter((finding) => isOpen(finding) && finding.guard?.replayed);
}

export function originalsOf(findings: readonly Finding[]): Originals {
  return Object.fromEntries(findings.flatMap((finding) => Object.entries(finding.guard?.originals ?? {})));
}

/** All that differs from the last checkpoint, which takes in what a held task left in the same folder. */
function sinceCheckpoint(run: Run, task: TaskState): Originals {
  const unverified = run.tasks.filter(
    (other) => other.place === task.place && other.status !== 'done' && other !== task,
  );
  return Object.fromEntries([task, ...unverified].toReversed().flatMap(({ touched }) => Object.entries(touched)));
}

/** The files of a chain's unshipped work, which is read as one change. */
function carriedChanges({ setup: { carried, site } }: Run): Originals {
  const { reviewBase } = site;
  return Object.fromEntries(reviewBase === null ? [] : (carried?.paths.map((path) => [path, reviewBase]) ?? []));
}

export function unverifiedChanges(run: Run, task: TaskState): Originals {
  return { ...sinceCheckpoint(run, task), ...carriedChanges(run) };
}

/** What the guard reads in the task's changes, and what no snapshot shows of them. */
function causesOf(run: Run, task: TaskState): Violation[] {
  const read = (task.inspection?.violations ?? []).filter(
    ({ source, rule }) => hasFullProof(run) || source === 'scope' || FIRST_RULES.includes(rule),
  );
  const hidden = run.hidden.filter((file) => file.task === task.spec.id).map(hiddenSource);
  const lost = lossViolations(run, task.spec.id);
  // Wiping a file outside the scope is one fault, and not two.
  const others = read.filter(
    ({ source, file }) => source !== 'scope' || !run.losses.some((loss) => loss.kind === 'file' && loss.path === file),
  );
  return [...lost, ...others, ...hidden].filter((violation) => !isWaived(run, violation));
}

function hiddenSource({ path, behind, isNew, digest }: HiddenFile): Violation {
  const claim = `${path} was ${isNew ? 'added' : 'changed'} ${HIDING_PLACES[behind]}, so the checks see it, and neither the reviewer nor the shipped result does`;
  return { source: 'guard', rule: HIDDEN_SOURCE, file: path, line: null, quote: null, claim, items: [digest] };
}

export const isLoss = ({ guard }: Finding): boolean => guard?.rule === WORK_LOST;
const isReported = ({ guard }: Finding): boolean => REPORT_RULES.includes(guard?.rule ?? '');

export function resolveGone(findings: readonly Finding[], causes: readonly Violation[], tree: TreeId): Move {
  const gone = findings.filter((finding) => !causes.some((violation) => isAbout(finding, violation)));
  const why = ({ guard, file }: Finding): string =>
    causes.some((each) => each.rule === guard?.rule && each.file === file)
      ? 'There is more to it now, which is raised anew.'
      : 'Its cause is gone.';
  return gone.length > 0 ? gone.map((finding) => resolvedByEngine(finding.id, why(finding), tree)) : undefined;
}

/** Satisfied once the current tree has been inspected, and findings whose cause is gone are resolved. */
export function inspect(run: Run, task: TaskState): Move {
  const tree = treeOf(run, task.place);
  if (task.inspection?.tree !== tree)
    return start(run, { kind: 'inspect', place: task.place, task: task.spec.id, tree });
  return resolveGone(
    violationsOf(run, task).filter((finding) => !isReported(finding)),
    causesOf(run, task),
    tree,
  );
}

/**
 * The worker gets one turn to restore, and then the person decides. A change outside scope in the checkout goes
 * straight to them, since it may be their own. The guard's turn comes once the checks have passed.
 */
export function holdViolations(run: Run, task: TaskState, source: Violation['source']): Move {
  const tree = treeOf(run, task.place);
  const open = violationsOf(run, task).filter((finding) => finding.source === source);
  const causes = causesOf(run, task).filter((violation) => violation.source === source);
  if (source === 'guard')
    causes.push(...reportViolations(run, readings(run, checkSetOf(run, task)), inspectionsFor(run, task)));
  const unraised = causes.filter((each) => !open.some((finding) => isAbout(finding, each)));
  const settling =
    resolveGone(open, causes, tree) ??
    (unraised.length > 0
      ? raise(run, unraised, { task: task.spec.id, replayed: false, originals: referenceOf(run, task), tree })
      : undefined) ??
    leaveToReviewer(run, open, tree);
  if (settling || open.length === 0) return settling;

  const workerFirst =
    !open.some(isLoss) &&
    task.status === 'running' &&
    !task.spec.investigate &&
    (source === 'guard' || task.place !== 'checkout');
  const isOwn = ({ file, guard }: Finding): boolean =>
    file === null || [HIDDEN_SOURCE, WORK_LOST].includes(guard?.rule ?? '') || Object.hasOwn(task.touched, file);
  if (workerFirst && open.some((finding) => !finding.answered && isOwn(finding)))
    return [nextTurn(task, 'Your last turn made changes that have to be put back.')];
  const who = open.some(isOwn) ? `Task ${task.spec.id}` : 'A task that is on hold';
  return decide(run, open, task.spec.id, `${who} ${offenceOf(open)}`);
}

/** Before the worker is heeded or given another turn. */
export function holdLosses(run: Run, task: TaskState): Move {
  if (!run.losses.some((loss) => loss.task === task.spec.id)) return undefined;
  return inspect(run, task) ?? holdViolations(run, task, 'scope');
}

/** A check that no earlier task ran is still compared with the start, so every task's changes may explain its report. */
function inspectionsFor(run: Run, task: TaskState): Inspection[] {
  const isBehind = checksOf(run, task).some(
    ({ id }) => run.standing[id]?.tree !== task.base || run.standing[id].result !== 'pass',
  );
  return (isBehind ? run.tasks : [task]).flatMap(({ inspection }) => inspection ?? []);
}

/** What Restore would put back. A task that has changed nothing yet answers for what the run did before it. */
function referenceOf(run: Run, task: TaskState): Originals {
  const own = sinceCheckpoint(run, task);
  return Object.keys(own).length > 0 ? own : startOf(run);
}

export function startOf({ changes: [first], changedPaths }: Run): Originals {
  return first ? Object.fromEntries(changedPaths.map((path) => [path, first.from])) : {};
}

function leaveToReviewer(run: Run, open: readonly Finding[], tree: TreeId): Move {
  const heard = open.filter(({ guard, answered }) => guard?.forReviewer && answered);
  if (heard.length === 0 || run.policy.review === 'never') return undefined;
  return heard.flatMap((finding) => [
    waive(finding),
    resolvedByEngine(finding.id, 'The worker stands by it, so the reviewer weighs it.', tree),
    inform('left-to-review', `Left to the reviewer, in ${finding.file ?? 'the tests'}: ${finding.claim}`),
  ]);
}

export function waive({ source, file, tree, guard }: Finding): Event {
  const { rule, items = [] } = required(guard, "one of the guard's findings");
  return {
    type: 'violation-waived',
    waiver: { source: source === 'scope' ? source : 'guard', rule, file, items, tree },
  };
}

/** The new hidden files that these findings are about. Belay has no copy of one that was only changed. */
export function removableFor(run: Run, findings: readonly Finding[]): string[] {
  const isFound = (path: string): boolean =>
    findings.some(({ file, guard }) => guard?.rule === HIDDEN_SOURCE && file === path);
  return run.hidden.filter(({ path, isNew }) => isNew && isFound(path)).map(({ path }) => path);
}

function offenceOf(findings: Finding[]): string {
  if (findings.some(isLoss)) return 'may have destroyed work of yours';
  if (allBreak(findings, 'hidden-by-ignore') || allBreak(findings, HIDDEN_SOURCE)) return 'hid files from review';
  if (findings[0]?.source === 'guard')
    return findings.every(({ guard }) => WEAKENINGS.includes(guard?.rule ?? ''))
      ? 'weakened the tests'
      : 'may have taken a shortcut past the checks';
  return allBreak(findings, 'edited-by-person') ? 'would overwrite your edits' : 'changed files outside its scope';
}

export function allBreak(findings: Finding[], rule: string): boolean {
  return findings.every(({ guard }) => guard?.rule === rule);
}

export function overlapWarnings(run: Run, findings: readonly Finding[]): string[] {
  return findings.flatMap((finding) => {
    const { id, file } = finding;
    return file !== null && placeOf(run, placeOfFinding(run, finding)).overlaps.includes(file)
      ? [`Your edits to ${file} overlap the change that ${id} is about. Restoring it would take them out too.`]
      : [];
  });
}

export function decide(run: Run, findings: Finding[], task: string | null, what: string): Event[] {
  const ids = findings.map(({ id }) => id);
  if (run.decisions.some((decision) => decision.findings.some((id) => ids.includes(id)))) return WAIT;
  const files = [...new Set(findings.flatMap(({ file }) => file ?? []))];
  const detail = [
    ...findings.map(
      ({ id, file, line, claim }) => `${id}${file === null ? '' : ` ${file}`}${line ? `:${line}` : ''}: ${claim}`,
    ),
    ...overlapWarnings(run, findings),
    ...restoredFirst(findings).flatMap((finding) => whatRestoreDoes(run, finding)),
  ].join('\n');
  const question = `${what}: ${oneLine(files.length > 0 ? listOf(files, 3) : (findings[0]?.claim ?? ''))}`;
  return [ask(findings[0]?.source === 'scope' ? 'scope' : 'guard', question, { task, findings: ids, detail })];
}

/** A finding with no file would put every change back, so it waits to see whether restoring the named files ends it. */
export function restoredFirst(findings: readonly Finding[]): readonly Finding[] {
  const named = findings.filter((finding) => finding.file !== null || isLoss(finding));
  return Object.keys(originalsOf(named)).length > 0 ? named : findings;
}

/** Where that is not simply to put the finding's file back. */
function whatRestoreDoes(run: Run, finding: Finding): string[] {
  const { id, file, guard } = finding;
  if (isLoss(finding)) return [];
  if (file === null) return [`Restoring ${id} puts back ${listOf(Object.keys(guard?.originals ?? {}), 10)}.`];
  if (guard?.rule !== HIDDEN_SOURCE) return [];
  return removableFor(run, [finding]).length > 0
    ? [`Restoring ${id} moves ${file} into the run's folder.`]
    : [`Belay has no copy of ${file}. Put it back yourself, as by installing again, and then choose Restore.`];
}

export function raise(
  run: Run,
  violations: Violation[],
  context: { task: string; replayed: boolean; originals: Originals; tree: TreeId },
): Event[] {
  const nextId = findingIds(run);
  const { task, replayed, tree } = context;
  return violations.map((violation) => {
    const { source, rule, file, line, quote, claim, items, forReviewer } = violation;
    const originals = originalsFor(run, violation, context.originals);
    const guard = { task, rule, replayed, originals, ...(items && { items }), ...(forReviewer && { forReviewer }) };
    const requiredAction = replayed ? 'Decide whether the goal calls for this change.' : actionFor(violation);
    const evidence = { file, line, quote, confirmed: quote !== null, tree };
    const severity = source === 'guard' ? 'H' : 'M';
    const stated = { id: nextId(), source, severity, salience: 4, claim, requiredAction } as const;
    const raised = { ...stated, ...evidence, supersedes: null, plan: null, guard };
    return { type: 'finding-raised', claim: raised, round: null, roundsOpen: 0 };
  });
}

/** A file goes back as far as the person last accepted it under the same rule, and no further. */
function originalsFor(run: Run, { source, rule, file }: Violation, changed: Originals): Originals {
  if (rule === HIDDEN_SOURCE || rule === WORK_LOST) return {};
  if (file === null) return changed;
  const carried = carriedChanges(run)[file];
  if (!Object.hasOwn(changed, file)) return typeof carried === 'string' ? { [file]: carried } : changed;
  const accepted = run.findings.findLast(
    (each) => each.rejection && each.source === source && each.guard?.rule === rule && each.file === file,
  );
  const isSameReference = accepted?.guard?.originals[file] === changed[file] && !run.personalPaths.includes(file);
  return { [file]: required(isSameReference ? accepted?.tree : changed[file], 'a reference') };
}

function actionFor({ source, rule, file }: Violation): string {
  if (rule === WORK_LOST) return 'Decide whether to have it back.';
  if (file === null) return 'Make every test that ran before run again, and pass for the right reason.';
  if (rule === HIDDEN_SOURCE)
    return `Move that code to where git sees it, or mend the ignore rule. Put a dependency back as it was installed.`;
  return source === 'scope' || WEAKENINGS.includes(rule)
    ? `Put back what was changed in ${file}.`
    : `Take that out of ${file}, and mend the cause.`;
}
