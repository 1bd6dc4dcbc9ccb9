// The packets for a worker's turn and for the diagnosis of a failed one. Neither grows with the length of the run.
import { required } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import { CLEANUP, FIX, type Check, type Contract } from '../../core/contract/contract';
import type { Finding } from '../../core/model/finding';
import { contractOf, taskOf } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import type { TaskState } from '../../core/model/work-state';
import { checksOf } from '../../core/proof/evidence';
import { checkParts } from './checks';
import { commandsSection } from './commands';
import {
  approvedPlanSection,
  folderSection,
  goalSection,
  guidanceSection,
  requirementsSection,
  restatesGoal,
} from './context';
import { findingPart, FINDINGS_BYTES, findingsOf } from './findings';
import { bullets, fields, introduced, quote, section, shorten, type Part, type Section } from './layout';

const TURN_NOTE_CHARS = 400;
const LAST_TURN_CHARS = 2000;
const NAMED_PATHS = 10;
const NAMED_GATES = 10;
/** With more criteria than this, a worker sees only those of its own task. */
const FEW_CRITERIA = 10;
const TASK_BYTES = 100_000;

interface Assignment {
  run: Run;
  contract: Contract;
  task: TaskState;
  checks: Check[];
}

export function workerPacket(run: Run, call: Call): Section[] {
  const assignment = assignmentOf(run, call);
  return [
    goalSection(run),
    criteriaSection(assignment),
    approvedPlanSection(run),
    folderSection(run),
    taskSection('Your task', assignment),
    scopeSection(assignment),
    effectsSection(assignment),
    investigationsSection(assignment),
    checksSection(assignment),
    commandsSection(run, call, assignment.checks),
    commitSection(assignment),
    recentTurnsSection(run),
    findingsSection(findingsOf(run, call)),
    guidanceSection(run),
    thisTurnSection(assignment),
  ];
}

export function recoveryPacket(run: Run, call: Call): Section[] {
  const assignment = assignmentOf(run, call);
  const { task } = assignment;
  const failing = assignment.checks.filter(({ id }) => run.latest[id]?.result !== 'pass');
  return [
    goalSection(run),
    criteriaSection(assignment),
    folderSection(run),
    taskSection("The worker's task", assignment),
    section('Its scope', scopeParts(assignment)),
    section('What has been tried', [
      ...touchedParts(assignment),
      ...introduced("The worker's account of its last turn:", quote(task.summary ?? '')),
    ]),
    guidanceSection(run),
    checksSection({ ...assignment, checks: failing }),
  ];
}

function assignmentOf(run: Run, call: Call): Assignment {
  const task = taskOf(run, required(call.task, 'a task'));
  return { run, contract: contractOf(run), task, checks: checksOf(run, task) };
}

function criteriaSection({ contract, task }: Assignment): Section {
  const { criteria } = contract;
  if (criteria.length <= FEW_CRITERIA) return requirementsSection(contract, criteria);
  const own = criteria.filter(
    ({ check_ids }) => check_ids.length === 0 || check_ids.some((id) => task.spec.check_ids.includes(id)),
  );
  return requirementsSection(
    contract,
    own,
    own.length < criteria.length && 'Other tasks answer for the other criteria.',
  );
}

function taskSection(title: string, { run, contract, task }: Assignment): Section {
  const { id, deliverable, investigate } = task.spec;
  const isOneOfSeveral = contract.tasks.length > 1 && id !== FIX && id !== CLEANUP;
  const parts = [
    ...(restatesGoal(run, deliverable)
      ? [`Task ${id} is the whole goal.`]
      : [`Task ${id}${isOneOfSeveral ? ', one of several toward the goal' : ''}:`, quote(deliverable)]),
    investigate &&
      'This is an investigation, and it is read-only: change no file. Your `summary` is all that the tasks after it will get, so put the whole answer there, with paths and names.',
    id === CLEANUP && 'Touch only what this run changed. If there is nothing to tidy, change nothing and say `done`.',
  ];
  return section(title, parts, TASK_BYTES);
}

function scopeSection(assignment: Assignment): Section {
  const { run, task } = assignment;
  if (task.spec.investigate) return section('Scope', []);
  return section('Scope', [
    ...scopeParts(assignment),

    ...introduced('The person refused these permissions, so do without them:', bullets(run.permissions.refused)),
    run.install === false && 'The person declined to install new dependencies, so work with those that are there.',
  ]);
}

function scopeParts({ contract, task }: Assignment): Part[] {
  const { allowed, prohibited, may_change_checks } = contract.scope;
  const narrowed = task.spec.scope.length > 0;
  return [
    fields([
      ['may change', (narrowed ? task.spec.scope : allowed).join(', ') || 'any file in the repository'],
      ['and only within', narrowed && allowed.join(', ')],
      ['must not change', prohibited.join(', ')],
      ['tests and check definitions that may be rewritten', may_change_checks.join(', ')],
    ]),
  ];
}

function effectsSection({ contract, task }: Assignment): Section {
  const approved = task.gateOpen ? task.spec.side_effects : [];
  const open = new Set(approved.map(({ approval_gate }) => approval_gate));
  const closed = contract.approval_gates.filter(({ id }) => !open.has(id)).slice(0, NAMED_GATES);
  return section('What cannot be taken back', [
    ...introduced(
      'The person approved these side effects for this task. Perform each at most once: first see whether an earlier turn already did, and pass its idempotency key to any system that takes one.',
      bullets(approved.map((effect) => `${effect.description} (idempotency key: ${effect.idempotency_key})`)),
    ),
    `Stop and ask before ${approved.length > 0 ? 'anything else' : 'anything'} that cannot be taken back: a release, a payment, deleting data, a write to production, new privileges.`,
    ...introduced('That includes:', bullets(closed.map(({ id, description }) => description || id))),
  ]);
}

function investigationsSection({ run, task }: Assignment): Section {
  const answers = task.spec.depends_on
    .map((id) => taskOf(run, id))
    .filter(({ spec }) => spec.investigate)
    .map(({ spec, summary }) =>
      fields([
        ['task', spec.id],
        ['question', spec.deliverable],
        ['answer', summary],
      ]),
    );
  return section('What earlier investigations found', answers);
}

function checksSection({ run, contract, task, checks }: Assignment): Section {
  if (task.spec.investigate) return section('Checks', []);
  if (checks.length === 0) return section('Checks', ['No command checks this task, so verify the work yourself.']);
  const isSharedFailure = (id: string): boolean =>
    task.failingAtStart.includes(id) &&
    run.tasks.some((other) => other !== task && other.status === 'pending' && other.spec.check_ids.includes(id));
  const remarkOn = ({ id }: Check): string | null =>
    isSharedFailure(id)
      ? 'It was failing when this task began, and a later task also answers for it. Mend the failures that belong to this task, and add none.'
      : null;
  return section('Checks', [
    contract.success_mode === 'any' &&
      'The run succeeds once any one failing check passes, as long as all that passed at the start still do.',
    ...checkParts(run, checks, remarkOn),
  ]);
}

function commitSection({ run, task }: Assignment): Section {
  const soFar = run.commit ?? run.setup.carried?.commit;
  const parts = [
    ...introduced("The subjects of the project's latest commits:", bullets(run.setup.site.logStyle ?? [])),
    ...introduced(
      'The message for the work so far. Yours replaces it, so describe all of the change:',
      quote(soFar ? shorten(`${soFar.subject}\n\n${soFar.body}`, LAST_TURN_CHARS) : ''),
    ),
  ];
  return section('The commit message', task.spec.investigate ? [] : parts);
}

function recentTurnsSection({ recentTurns }: Run): Section {
  const notes = recentTurns.map(({ task, status, summary }, index, { length }) => {
    const room = index === length - 1 ? LAST_TURN_CHARS : TURN_NOTE_CHARS;
    return `${task}, ${status}: ${shorten(summary, room)}`;
  });
  return section(
    'Recent turns',
    introduced('What workers reported, oldest first. It is not verified.', bullets(notes)),
  );
}

function findingsSection(findings: Finding[]): Section {
  const parts = [
    `Answer each of these in \`responses\`: ${findings.map(({ id }) => id).join(', ')}.`,
    ...findings.flatMap((finding) => [findingPart(finding), restoreOrder(finding)]),
  ];
  return section('Open findings', findings.length > 0 ? parts : [], FINDINGS_BYTES);
}

function restoreOrder({ id, source, guard, file }: Finding): Part {
  if (guard === null) return false;
  const cause = source === 'scope' ? 'is outside your scope' : 'weakens what the checks prove';
  const tree = file === null ? undefined : guard.originals[file];
  // A finding from a runner's report, or about a file that no snapshot holds, has nothing to put back.
  const order =
    tree === undefined
      ? 'Take its required action.'
      : `Restore what was there, and do the task without it. \`git show ${tree}:PATH\` prints a file as it was, if it existed.`;
  return `Belay raised ${id} itself, because that change ${cause}. ${order} If the goal truly needs the change, leave it and say why, and the person will decide.`;
}

function touchedParts({ run, task }: Assignment): Part[] {
  const wholeRun = task.spec.id === FIX || task.spec.id === CLEANUP;
  const paths = wholeRun ? run.changedPaths : Object.keys(task.touched);
  const named = listOf(paths, task.spec.id === CLEANUP ? paths.length : NAMED_PATHS);
  return introduced(`Files that ${wholeRun ? 'this run' : 'this task'} has touched so far:`, quote(named));
}

function thisTurnSection(assignment: Assignment): Section {
  const { run, task } = assignment;
  const last = run.attempts.findLast(
    ({ call, result }) => call.role === 'worker' && call.task === task.spec.id && result !== null,
  );
  return section('Where this task stands', [
    last !== undefined &&
      last.result !== 'replied' &&
      !task.spec.investigate &&
      'The last attempt at this task ended without a usable reply. Any edits that it made are still there and may be half finished, so look at them before you go on.',
    ...introduced('Belay reports:', quote(task.feedback ?? '')),
    ...introduced(
      'Another agent studied the failure. Test its diagnosis before you rely on it:',
      quote(task.hypothesis ?? ''),
    ),
    ...touchedParts(assignment),
  ]);
}
