// Commands that record something in a run, and start nothing.
import path from 'node:path';
import type { Request } from '../../core/model/inputs';
import type { Outcome } from '../../core/model/run';
import { type RunView, statusOf } from '../../core/views/status';
import { amendRun } from '../../runtime/commands/amend';
import { send } from '../../runtime/driver/requests';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { nextSteps } from '../text/next-steps';
import { runToChange } from './locate';

export type Order = Extract<Request, { type: 'answer' | 'steer' | 'set-rope' | 'retry-now' | 'pause' | 'cancel' }>;

export async function ask(session: Session, run: string | undefined, order: Order): Promise<number> {
  const { project, id } = await runToChange(session, run);
  const view = await send(project, id, order);
  return confirm(session, view, confirmationOf(order, view.run.end?.outcome));
}

export async function amend(session: Session, run: string, file: string): Promise<number> {
  const { project, id } = await runToChange(session, run);
  const view = await amendRun(project, id, path.resolve(session.cwd, file));
  return confirm(session, view, 'Amended. Evidence from before no longer counts.');
}

function confirm(session: Session, view: RunView, confirmation: string): number {
  session.output.result(statusOf(view), [confirmation, ...nextSteps(view, session.suggest)]);
  return EXIT.ok;
}

function confirmationOf(order: Order, outcome: Outcome | undefined): string {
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
