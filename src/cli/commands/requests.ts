// Commands that record something in a run, and start nothing.
import path from 'node:path';
import type { Request } from '../../core/model/inputs';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import { amendRun } from '../../runtime/commands/amend';
import { send } from '../../runtime/driver/requests';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { nextSteps } from '../text/next-steps';
import { runToChange } from './locate';

export type Order = Extract<Request, { type: 'answer' | 'steer' | 'set-rope' | 'retry-now' | 'pause' | 'cancel' }>;

export async function ask(session: Session, given: string | undefined, order: Order): Promise<number> {
  const { project, id } = await runToChange(session, given);
  const run = await send(project, id, order);
  return confirm(session, run, confirmationOf(order, run));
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
      return "Noted for the worker's next turn.";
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
