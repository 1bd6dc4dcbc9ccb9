// Parts of a run by id. Each is expected to exist: ids reach the core only through its own events.
import { isDraft, original } from 'immer';
import { required } from '../base/errors';
import { type Check, isAmong, isRunnable, type RunnableCheck, type Contract } from '../contract/contract';
import type { Finding } from './finding';
import type { Planning } from './plan';
import type { Attempt, Run } from './run';
import type { Loss, Step, Work, Place, TreeId } from './steps';
import type { PlaceState, TaskState } from './work-state';

/** Searches a draft's plain original, since visiting a draft's items makes a proxy of each. */
function find<T>(items: T[], matches: (item: T) => boolean, what: string): T {
  const plain = isDraft(items) ? (original<unknown>(items) as T[]) : items;
  return required(items[plain.findLastIndex(matches)], what);
}

export const taskOf = (run: Run, id: string): TaskState => find(run.tasks, (task) => task.spec.id === id, `task ${id}`);
export const findingOf = (run: Run, id: string): Finding =>
  find(run.findings, (each) => each.id === id, `finding ${id}`);
export const attemptOf = (run: Run, stepId: string): Attempt =>
  find(run.attempts, (each) => each.stepId === stepId, `step ${stepId}`);
export const contractOf = (run: Run): Contract => required(run.contract, 'a contract');
export const planningOf = (run: Run): Planning => required(run.planning, 'a run with planning');
export const placeOf = (run: Run, place: Place): PlaceState => required(run.places[place], `the ${place} to be open`);
export const treeOf = (run: Run, place: Place): TreeId =>
  required(placeOf(run, place).tree, `a snapshot of the ${place}`);

export function checkNamed(run: Run, id: string): RunnableCheck {
  const runnable = contractOf(run).checks.filter(isRunnable);
  return required(
    runnable.find((check) => check.id === id),
    `check ${id}`,
  );
}

export function placeOfFinding(run: Run, { guard }: Finding): Place {
  return guard && !guard.replayed ? taskOf(run, guard.task).place : run.home;
}

/** The guard's and the scope's open findings about the files in a place. */
export function guardFindingsIn(run: Run, place: Place): Finding[] {
  return run.findings.filter((each) => each.guard && each.state === 'open' && placeOfFinding(run, each) === place);
}

export function vendorOf(run: Run, agent: string): string {
  return required(run.setup.settings.agents[agent], `an agent named ${agent}`).vendor;
}

export function isFinished(task: TaskState): boolean {
  return task.status === 'done' || task.status === 'skipped';
}

/** Succeeded, planned, cancelled or continued by another: nothing reopens such a run. */
export function isFinal({ end, next }: Run): boolean {
  return end !== null && (next !== null || (end.outcome !== 'blocked' && end.outcome !== 'exhausted'));
}

export function placeOfWork(work: Work): Place | undefined {
  if (work.kind === 'agent') return work.call.place;
  return 'place' in work ? work.place : undefined;
}

export function stepsIn(run: Run, place: Place): Step[] {
  return run.steps.filter(({ work }) => placeOfWork(work) === place);
}

/** Whether Belay may approve a plan that needs no eyes. */
export function isUnattended({ setup }: Run): boolean {
  return setup.autopilot || setup.queued === true;
}

/** Whether the rules that came after the first edition hold for this run. */
export function hasFullProof({ setup }: Run): boolean {
  return setup.edition > 1;
}

/** For a review, a verification or a chain, the tree from before the change that the guard examines as a whole. */
export function examinedBase(run: Run): TreeId | null {
  return hasFullProof(run) ? run.setup.site.reviewBase : null;
}

/** One of the project's type checks, linters and format checks, which the person did not ask for. */
export function isExtra({ setup }: Run, check: Check): boolean {
  const extras = setup.projectChecks.filter(({ id }) => setup.toolchain.extras.includes(id));
  return isRunnable(check) && isAmong(check, extras) && !isAmong(check, setup.givenChecks);
}

/** Tells one loss from another. */
export function nameOfLoss(loss: Loss): string {
  return loss.kind === 'file' ? `${loss.id} ${loss.path}` : loss.id;
}

export const UNDO_CUT_SHORT = 'An undo of this run was cut short. Undo again to finish it.';

/** Null when a next link can start from this run. */
export function whyNoMore(run: Run): string | null {
  if (run.end === null) return `Run ${run.setup.id} has not ended. Leave its worker a note, or cancel it first.`;
  if (run.unfinished?.kind === 'undo') return UNDO_CUT_SHORT;
  const hasWorked = (run.baseline !== null || run.setup.carried !== undefined) && !run.policy.verdictOnly;
  return hasWorked ? null : `Run ${run.setup.id} did no work to go on from. Start a new run.`;
}
