// What a run is to do: its goal, its checks and, unless there is a plan to make, its contract.
import path from 'node:path';
import { FileError, type Problem, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { type Contract, contractFor } from '../../core/contract/contract';
import { withSlashes } from '../../core/contract/paths';
import { MAX_GOAL_BYTES } from '../../core/contract/validate';
import type { Preset, Setup } from '../../core/model/setup';
import { readWorkFile, type WorkFile } from '../../formats/work-file';
import type { Project } from '../store/project';
import { addChecks, parseChecks } from './checks';
import type { Outfit } from './outfit';
import type { RunRequest } from './request';

const MAX_GOAL_KB = MAX_GOAL_BYTES / 1024;

type Work = Pick<
  Setup,
  'goal' | 'contract' | 'profile' | 'givenChecks' | 'projectChecks' | 'source' | 'isTaskList' | 'listing'
>;

/** A document with no tasks in it, which could be planned instead. */
export class NoTasks extends UserError {
  constructor(
    file: string,
    readonly goal: string,
  ) {
    const name = path.basename(file);
    super(`${name} is not a contract and lists no tasks.`, 'plan-from-file');
  }
}

export async function defineWork(
  project: Project,
  request: RunRequest,
  preset: Preset,
  own: Pick<Outfit, 'checks' | 'extras'>,
  agents: string[],
): Promise<Work> {
  const givenChecks = parseChecks(request.checks ?? []);
  const plans = request.from === undefined && (preset === 'plan' || preset === 'converge');
  const offered = plans ? own.checks.filter(({ id }) => !own.extras.includes(id)) : [];
  const projectChecks = givenChecks.length === 0 ? own.checks : offered;
  const checks = [...givenChecks, ...projectChecks];

  if (request.from !== undefined) {
    const source = request.from;
    const file = await readWorkFile(source, { checks, agents, folder: project.folder });
    const contract = runnableContract(source, file);
    const common = { goal: contract.objective, profile: file.profile, source };
    const { listing } = file;
    if (listing) return { ...common, contract, givenChecks, projectChecks, isTaskList: true, listing };
    const extended = addChecks(contract, givenChecks);
    return { ...common, contract: extended, givenChecks: extended.checks, projectChecks: [] };
  }

  const isExisting = preset === 'review' || preset === 'verify';
  const goal = validGoal(isExisting ? (request.goal ?? existingGoal(preset, request.base)) : request.goal);
  const single = contractFor(goal, checks);
  const scope = { ...single.scope, may_change_checks: request.allow?.map(withSlashes) ?? [] };
  const contract = plans ? null : { ...single, scope, tasks: isExisting ? [] : single.tasks };
  return { goal, contract, profile: null, givenChecks, projectChecks, source: null };
}

function existingGoal(preset: 'review' | 'verify', base: string | undefined): string {
  return `${preset === 'review' ? 'Review' : 'Verify'} the ${base === undefined ? 'uncommitted changes' : `changes since ${base}`}`;
}

function validGoal(goal = ''): string {
  if (goal.trim() === '')
    throw new UserError('The goal is empty. Say what should be done, such as "Export reports as CSV".');
  const sizeKb = Math.ceil(Buffer.byteLength(goal) / 1024);
  if (sizeKb > MAX_GOAL_KB)
    throw new UserError(
      `The goal is ${sizeKb} KB, over the limit of ${MAX_GOAL_KB} KB. ` +
        'Keep long material in a file in the repository, and name that file in the goal.',
    );
  return goal;
}

function runnableContract(source: string, file: WorkFile): Contract {
  if (file.kind === 'document' && file.text.trim() !== '') throw new NoTasks(source, file.text);
  if (file.contract === null)
    throw new FileError(describeProblems(source, file.problems), source, file.problems[0]?.line ?? 1);
  return file.contract;
}

/** One line for each problem, in the form that editors and terminals turn into links. */
export function describeProblems(file: string, problems: Problem[]): string {
  const name = path.basename(file);
  const lines = problems.map(({ line, message }) => `  ${name}${line === null ? '' : `:${line}`}: ${message}`);
  return [`${name} has ${plural(problems.length, 'problem')}:`, ...lines].join('\n');
}
