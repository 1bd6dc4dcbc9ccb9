// The person's change to a run's checks, scope or limits. What the file leaves out stays as it is.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../core/base/errors';
import { type Contract, LIMIT_NAMES, type Task } from '../../core/contract/contract';
import { isRecord } from '../../core/contract/faults';
import { validateContract } from '../../core/contract/validate';
import type { Run } from '../../core/model/run';
import type { Summary } from '../../core/views/summary';
import { recognise } from '../../formats/recognise';
import { readTextFile } from '../../formats/text-file';
import { parseWorkFile } from '../../formats/work-file';
import { send } from '../driver/requests';
import { describeProblems } from '../preflight/work';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';

export async function amendRun(project: Project, id: string, file: string): Promise<Summary> {
  const { run } = await readRun(project, id);
  const current = run.contract;
  if (current === null)
    throw new UserError('This run has no contract to amend until its plan is approved. Request changes to the plan.');
  const amended = readAmendment(run, current, file, await readTextFile(file));
  const fixed = fixedPartChanged(current, amended);
  if (fixed)
    throw new UserError(
      `${path.basename(file)} changes ${fixed}, but only checks, scope and limits can be amended.`,
      'start-linked-run',
    );
  const { checks, scope, tasks } = amended;
  // A limit that the file only repeats must not undo one that was raised since.
  const changed = LIMIT_NAMES.filter((name) => ![undefined, current.limits[name]].includes(amended.limits[name]));
  const limits = Object.fromEntries(changed.map((name) => [name, amended.limits[name]]));
  return send(project, id, { type: 'amend', checks, scope, limits, tasks });
}

function readAmendment({ setup }: Run, current: Contract, file: string, text: string): Contract {
  const rules = { agents: Object.keys(setup.settings.agents), folder: setup.site.folder };
  const content = recognise(text);
  if (content.kind === 'task-list' || content.kind === 'document')
    throw new UserError(
      `${path.basename(file)} is not a contract. Give a YAML or JSON file with checks, scope or limits.`,
    );
  if (content.kind === 'plan' || !isRecord(content.source.value)) {
    const { contract, problems } = parseWorkFile(text, { ...rules, checks: [] });
    if (contract === null) throw new UserError(describeProblems(file, problems));
    return contract;
  }

  const given = content.source.value;
  const { objective, checks, scope, success_mode, approval_gates } = current;
  const kept = { objective, scope, success_mode, approval_gates, ...(!('predicates' in given) && { checks }) };
  // A fragment that widens `allowed` must not drop what is prohibited. A whole contract means just what it says.
  const widened = isRecord(given.scope) && !given.objective && { scope: { ...scope, ...given.scope } };
  const { contract, faults } = validateContract(
    { ...kept, ...given, ...widened },
    { ...rules, written: content.source.written },
  );
  const problems = content.source.problemsWith(faults);
  if (contract === null || problems.length > 0) throw new UserError(describeProblems(file, problems));
  return given.tasks ? contract : { ...contract, tasks: current.tasks.map((task) => relink(task, current, contract)) };
}

/** A task keeps those of its checks that remain. One that had them all, or would have none, gets all the new ones. */
function relink(task: Task, before: Contract, after: Contract): Task {
  const all = after.checks.map((check) => check.id);
  const remaining = task.check_ids.filter((id) => all.includes(id));
  const getsAll =
    !task.investigate &&
    (task.check_ids.length > 0 || before.checks.length === 0) &&
    (remaining.length === 0 || task.check_ids.length === before.checks.length);
  return { ...task, check_ids: getsAll ? all : remaining };
}

function fixedPartChanged(before: Contract, after: Contract): string | null {
  const tasksOf = ({ tasks }: Contract): object =>
    Object.fromEntries(tasks.map((task) => [task.id, { ...task, check_ids: [], scope: [] }]));
  if (before.objective.trim() !== after.objective.trim()) return 'the objective';
  if (before.success_mode !== after.success_mode) return 'success_mode';
  if (!isDeepStrictEqual(before.approval_gates, after.approval_gates)) return 'the approval gates';
  return isDeepStrictEqual(tasksOf(before), tasksOf(after)) ? null : 'the tasks';
}
