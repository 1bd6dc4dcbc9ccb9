// `run` and `resume`: the commands that drive a run.
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Limits } from '../../core/contract/contract';
import type { Isolation, Setup } from '../../core/model/setup';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import { readTextFile } from '../../formats/text-file';
import { NoTasks, prepareRun, type RunRequest } from '../../runtime/commands/start';
import { resumeRun, startRun } from '../../runtime/driver/driver';
import type { Project } from '../../runtime/store/project';
import { readSummary } from '../../runtime/store/summaries';
import { exitCodeOf } from '../exit-codes';
import { follow, usualAudience } from '../follow';
import type { Session } from '../session';
import { briefLines } from '../text/decision';
import { nextSteps } from '../text/next-steps';
import { openingLines } from '../text/opening';
import { statusLines } from '../text/status';
import { projectToChange, runToChange } from './locate';
import { requireTaskList, tickFinished } from './tick';

export interface RunFlags extends Pick<RunRequest, 'from' | 'preset' | 'planOnly' | 'autopilot' | 'base' | 'model'> {
  worker?: string;
  reviewer?: string;
  goalFile?: string;
  issue?: string;
  check?: string[];
  review: boolean;
  rope?: number;
  workers?: number;
  isolation?: Isolation;
  tick?: boolean;
  follows?: string;
}

export interface ResumeFlags {
  note?: string;
  rope?: number;
  tick?: boolean;
}

export async function run(
  session: Session,
  goal: string | undefined,
  flags: RunFlags,
  limits: Partial<Limits>,
): Promise<number> {
  const project = await projectToChange(session);
  const request = { ...(await requestOf(session, goal, flags)), limits };
  const setup = await prepare(session, project, await withIssue(session, project, request, flags.issue));
  if (flags.tick) requireTaskList(setup);
  return driveNew(session, project, setup, flags.tick);
}

/** Starts a prepared run, drives it until it stops, and says how it stands. */
export async function driveNew(session: Session, project: Project, setup: Setup, tick = false): Promise<number> {
  session.output.log(openingLines(setup));
  const summary = await follow(session, project, await usualAudience(session), (options) =>
    startRun(project, setup, options),
  );
  return conclude(session, summary, tick);
}

export async function resume(
  session: Session,
  given: string | undefined,
  { note, rope, tick }: ResumeFlags,
  limits: Partial<Limits>,
): Promise<number> {
  const { project, id } = await runToChange(session, given);
  if (note?.trim() === '') throw new UserError('The note is empty. Say what the worker should know, or leave it out.');
  if (tick) requireTaskList(await readSummary(project, id));
  const request = { note, rope, limits: Object.keys(limits).length > 0 ? limits : undefined };
  const summary = await follow(session, project, await usualAudience(session), (options) =>
    resumeRun(project, id, request, options),
  );
  return conclude(session, summary, tick);
}

export async function requestOf(
  { cwd, configFile }: Session,
  goal: string | undefined,
  flags: RunFlags,
): Promise<RunRequest> {
  const { goalFile, from, preset, planOnly, autopilot, base, model, rope, workers, isolation, worker, reviewer } =
    flags;
  if (goal !== undefined && goalFile !== undefined)
    throw new UserError('A goal and --goal-file were both given. Give one of them.');
  return {
    goal: goalFile === undefined ? goal : await readTextFile(path.resolve(cwd, goalFile)),
    from: from === undefined ? undefined : path.resolve(cwd, from),
    preset,
    planOnly,
    autopilot,
    base,
    model,
    checks: flags.check,
    noReview: !flags.review,
    overrides: defined({ rope, workers, isolation, roles: defined({ worker, reviewer }) }),
    configFile,
    previous: flags.follows,
  };
}

/** The request, with the issue as its goal where one is named. */
export async function withIssue(
  { output }: Session,
  project: Project,
  request: RunRequest,
  issue: string | undefined,
): Promise<RunRequest> {
  if (issue === undefined) return request;
  if (request.goal !== undefined || request.from !== undefined)
    throw new UserError('--issue takes the goal from the issue. Leave out the goal or the file.');
  const { readIssue } = await import('../../runtime/github/issues');
  return { ...request, ...(await readIssue(project, issue, { onWait: (text) => output.log([text]) })) };
}

function defined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** On a terminal, a document with no tasks is offered as a goal. */
async function prepare({ output }: Session, project: Project, request: RunRequest): Promise<Setup> {
  try {
    return await prepareRun(project, request);
  } catch (error) {
    if (!(error instanceof NoTasks && output.terminal)) throw error;
    const { askYesOrNo } = await import('../terminal/ask');
    if (!(await askYesOrNo(output.terminal, 'This file lists no tasks. Plan from it as a goal?'))) throw error;
    return prepareRun(project, { ...request, from: undefined, goal: error.goal });
  }
}

/** Says where the run stopped, and what to type next. */
export async function conclude(session: Session, summary: Summary, tick = false): Promise<number> {
  const { output } = session;
  if (tick && summary.end) output.log(await tickFinished(summary));
  const advice = nextSteps(summary, session.suggest, tick ? ['--tick'] : []);
  if (!output.json) output.log([...(output.terminal ? [] : briefLines(summary)), '']);
  output.result(statusOf(summary), statusLines(summary));
  output.log(advice);
  return exitCodeOf(summary);
}
