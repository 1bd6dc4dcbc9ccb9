// Commands that record something in a run, and start nothing.
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Request } from '../../core/model/inputs';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import { amendRun } from '../../runtime/commands/amend';
import { send } from '../../runtime/driver/requests';
import { stopQueueIfMeant } from '../../runtime/queue/control';
import type { Project } from '../../runtime/store/project';
import { readSummary, runIds } from '../../runtime/store/summaries';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { nextSteps } from '../text/next-steps';
import { projectToChange, runToChange } from './locate';

export type Order = Extract<Request, { type: 'answer' | 'steer' | 'set-rope' | 'retry-now' | 'pause' | 'cancel' }>;

export async function ask(session: Session, given: string | undefined, order: Order): Promise<number> {
  const stops = given === undefined && (order.type === 'pause' || order.type === 'cancel') ? order.type : null;
  const meant = stops ? await stopQueueIfMeant(await projectToChange(session), stops) : given;
  const { project, id } = await runToChange(session, meant);
  const run = await send(project, id, order);
  return confirm(session, run, confirmationOf(order, run));
}

/** For a command whose first word, the run, may be left out where only one run could be meant. */
export async function direct(
  session: Session,
  words: string[],
  needed: string[],
  orderOf: (...words: string[]) => Order,
): Promise<number> {
  const project = await projectToChange(session);
  const [first] = words;
  const isNamed = words.length > needed.length;
  const isOnlyRun =
    !isNamed &&
    first !== undefined &&
    first.length > 3 &&
    (await runIds(project)).some((id) => id.startsWith(first) || id.endsWith(first));
  if (words.length < needed.length || isOnlyRun)
    throw new UserError(
      `Missing required argument '${needed.at(-1) ?? ''}'. Give ${needed.join(' and ')}, after the run if you name one.`,
    );
  const order = orderOf(...words.slice(-needed.length));
  return ask(session, isNamed ? first : await onlyRunFor(project, order), order);
}

/** Undefined when none is open to it, so that the latest can say why. */
async function onlyRunFor(project: Project, order: Order): Promise<string | undefined> {
  const runs: Summary[] = [];
  for (const id of await runIds(project))
    runs.push(
      ...(await readSummary(project, id).then(
        (run) => [run],
        () => [],
      )),
    );
  const open = runs.filter(({ actions, decisions }) =>
    order.type === 'answer'
      ? actions.includes('decide') && decisions.some(({ id }) => id === order.decision)
      : actions.includes('steer'),
  );
  if (open.length > 1) throw new UserError(`That could be meant for ${listOf(open.map(({ id }) => id))}.`, 'name-run');
  return open[0]?.id;
}

export async function amend(session: Session, given: string, file: string): Promise<number> {
  const { project, id } = await runToChange(session, given);
  const run = await amendRun(project, id, path.resolve(session.cwd, file));
  return confirm(session, run, 'Amended. Evidence from before no longer counts.');
}

function confirm(session: Session, run: Summary, confirmation: string): number {
  session.output.result(statusOf(run), [confirmation, ...nextSteps(run, session.suggest)]);
  return EXIT.ok;
}

function confirmationOf(order: Order, { end }: Summary): string {
  const outcome = end?.outcome;
  switch (order.type) {
    case 'answer':
      return `Recorded "${order.option}" for ${order.decision}.`;
    case 'steer':
      return 'Noted. The worker gets it before the run can succeed, if a turn is left.';
    case 'set-rope':
      return `The rope is now ${order.rope}.`;
    case 'retry-now':
      return 'The wait is over.';
    case 'pause':
      return outcome ? `The run has already ended as ${outcome}.` : 'Paused.';
    case 'cancel':
      return outcome && outcome !== 'cancelled'
        ? `The run has already ended as ${outcome}.`
        : 'Cancelled. The edits made so far are kept.';
  }
}
