// What the engine does with the guard's observations. The reading of diffs itself is in workspace/guard.
import { listOf, oneLine, plural } from '../../base/text';
import { FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { isOpen, type Finding } from '../../model/finding';
import { contractOf, placeOf, placeOfFinding, taskOf, treeOf } from '../../model/lookup';
import type { Violation } from '../../model/readings';
import type { Run, TaskState } from '../../model/run';
import type { Finished, Originals, TreeId } from '../../model/steps';
import { readings, checkSetOf, type CheckSet } from '../../proof/evidence';
import { ask, notice, start, WAIT, type Move } from '../common/moves';
import { findingIds, resolvedByEngine } from '../review/ledger';
import { nextTurn } from './progress';

/** Opens a notice that reviewers are shown too. */
export const UNKNOWN_REPLAY = 'The replay of the old checks is unknown';

const isSame = (finding: Finding, { source, rule, file }: Violation): boolean =>
  finding.source === source && finding.guard?.rule === rule && finding.file === file;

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
export function unverifiedChanges(run: Run, task: TaskState): Originals {
  const unverified = run.tasks.filter(
    (other) => other.place === task.place && other.status !== 'done' && other !== task,
  );
  return Object.fromEntries([task, ...unverified].toReversed().flatMap(({ touched }) => Object.entries(touched)));
}

/** Satisfied once the current tree has been inspected, and findings whose cause is gone are resolved. */
export function inspect(run: Run, task: TaskState): Move {
  const tree = treeOf(run, task.place);
  if (task.inspection?.tree !== tree)
    return start(run, { kind: 'inspect', place: task.place, task: task.spec.id, tree });
  const { violations } = task.inspection;
  const gone = violationsOf(run, task).filter((finding) => !violations.some((violation) => isSame(finding, violation)));
  return gone.length > 0 ? gone.map(({ id }) => resolvedByEngine(id, 'Its cause is gone.', tree)) : undefined;
}

/**
 * The worker gets one turn to restore, and then the person decides. A change outside scope in the checkout goes
 * straight to them, since it may be their own.
 */
export function holdViolations(run: Run, task: TaskState, source: Violation['source']): Move {
  const open = violationsOf(run, task).filter((finding) => finding.source === source);
  const unraised = (task.inspection?.violations ?? []).filter(
    (each) => each.source === source && !open.some((finding) => isSame(finding, each)),
  );
  if (unraised.length > 0) {
    return raise(run, unraised, {
      task: task.spec.id,
      replayed: false,
      originals: unverifiedChanges(run, task),
      tree: treeOf(run, task.place),
    });
  }
  if (open.length === 0) return undefined;
  const workerFirst =
    task.status === 'running' && !task.spec.investigate && (source === 'guard' || task.place !== 'checkout');
  const isOwn = ({ file }: Finding): boolean => file !== null && Object.hasOwn(task.touched, file);
  if (workerFirst && open.some((finding) => !finding.answered && isOwn(finding)))
    return [nextTurn(task, 'Your last turn made changes that have to be put back.')];
  const who = open.some(isOwn) ? `Task ${task.spec.id}` : 'A task that is on hold';
  return decide(run, open, task.spec.id, `${who} ${offenceOf(open)}`);
}

function offenceOf(findings: Finding[]): string {
  if (findings[0]?.source === 'guard') return 'weakened the tests';
  if (allBreak(findings, 'hidden-by-ignore')) return 'hid files from review';
  return allBreak(findings, 'edited-by-person') ? 'would overwrite your edits' : 'changed files outside its scope';
}

function allBreak(findings: Finding[], rule: string): boolean {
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

function decide(run: Run, findings: Finding[], task: string | null, what: string): Event[] {
  const ids = findings.map(({ id }) => id);
  if (run.decisions.some((decision) => decision.findings.some((id) => ids.includes(id)))) return WAIT;
  const files = [...new Set(findings.map(({ file }) => file ?? ''))];
  const detail = [
    ...findings.map(({ id, file, line, claim }) => `${id} ${file ?? ''}${line ? `:${line}` : ''}: ${claim}`),
    ...overlapWarnings(run, findings),
  ].join('\n');
  return [
    ask(findings[0]?.source === 'scope' ? 'scope' : 'guard', `${what}: ${oneLine(listOf(files, 3))}`, {
      task,
      findings: ids,
      detail,
    }),
  ];
}

function raise(
  run: Run,
  violations: Violation[],
  context: NonNullable<Omit<Finding['guard'] & { tree: TreeId }, 'rule'>>,
): Event[] {
  const nextId = findingIds(run);
  const { task, replayed, tree } = context;
  return violations.map(({ source, rule, file, line, quote, claim }) => {
    const original = file === null ? undefined : context.originals[file];
    const guard = {
      task,
      rule,
      replayed,
      originals: file !== null && original ? { [file]: original } : context.originals,
    };
    const requiredAction = replayed
      ? 'Decide whether the goal calls for this change.'
      : `Put back what was changed in ${file ?? 'the tests'}.`;
    const evidence = { file, line, quote, confirmed: quote !== null, tree };
    const severity = source === 'guard' ? 'H' : 'M';
    const raised = {
      id: nextId(),
      source,
      severity,
      salience: 4,
      claim,
      requiredAction,
      ...evidence,
      supersedes: null,
      plan: null,
      guard,
    } as const;
    return { type: 'finding-raised', claim: raised, round: null, roundsOpen: 0 };
  });
}

function startReplay(run: Run, task: string | null, set: CheckSet, originals: Originals): Move {
  const checks = readings(run, set).flatMap(({ check, evidence }) =>
    check.kind !== 'count' && evidence.result !== 'unknown' ? [check.id] : [],
  );
  if (checks.length === 0 || Object.keys(originals).length === 0) return undefined;
  if (run.steps.some(({ work }) => work.kind === 'check' || work.kind === 'replay')) return WAIT;
  return start(run, { kind: 'replay', place: set.place, task, tree: treeOf(run, set.place), originals, checks });
}

export function replayForTask(run: Run, task: TaskState): Move {
  if (task.replayedOn === treeOf(run, task.place)) return undefined;
  const toReplay = task.inspection?.toReplay ?? [];
  const originals = Object.entries(unverifiedChanges(run, task)).filter(([path]) => toReplay.includes(path));
  return startReplay(run, task.spec.id, checkSetOf(run, task), Object.fromEntries(originals));
}

/** One task can weaken what only another's check runs, so at the close every check is replayed against every change. */
export function replayAtClose(run: Run): Move {
  if (run.closing.replayedOn === treeOf(run, run.home)) return undefined;
  return startReplay(run, null, { place: run.home, checks: contractOf(run).checks }, closingOriginals(run));
}

function closingOriginals(run: Run): Originals {
  return { ...run.guarded, ...originalsOf(replayFindings(run)) };
}

export function replayFinished(
  run: Run,
  { task, tree, originals, checks, result }: Extract<Finished, { kind: 'replay' }>,
): Event[] {
  const coversFiles = Object.entries(closingOriginals(run)).every(([path, original]) => originals[path] === original);
  const whole =
    task === null ||
    (coversFiles && checks.length === contractOf(run).checks.length && taskOf(run, task).place === run.home);
  const replayed: Event = { type: 'checks-replayed', task, tree, whole };
  if (result.verdict === 'unknown') {
    const text = `${UNKNOWN_REPLAY}, so the changes to ${listOf(Object.keys(originals))} rest on review: ${result.reason}`;
    return run.notices.some((each) => each.text === text) ? [replayed] : [replayed, notice(text)];
  }
  const violations = result.verdict === 'holds' ? [] : result.violations;
  const open = replayFindings(run);
  const gone = whole ? open.filter((finding) => !violations.some(({ file }) => file === finding.file)) : [];
  const unraised = violations.filter(({ file }) => !open.some((finding) => finding.file === file));
  return [
    replayed,
    ...gone.map(({ id }) => resolvedByEngine(id, 'The old checks pass on the new code, and run no more tests.', tree)),
    ...raise(run, unraised, { task: task ?? FIX, replayed: true, originals, tree }),
  ];
}

/** Honest work changes expectations too, so these hold up no task. The person decides them together, once. */
export function decideReplayFindings(run: Run): Move {
  const open = replayFindings(run);
  if (open.length === 0) return undefined;
  const what = allBreak(open, 'fewer-tests')
    ? 'The checks run fewer tests than they did'
    : `The old checks fail on the new code, and ${plural(open.length, 'file')} changed to fit`;
  return decide(run, open, null, what);
}
