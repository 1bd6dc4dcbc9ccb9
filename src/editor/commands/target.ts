// Which run a command is about.
import { UserError } from '../../core/base/errors';
import type { Action } from '../../core/views/summary';
import { can, type OpenRun, type Ref, targetOf } from '../runs/open-run';
import { refIn } from '../runs/ref-schema';
import type { RunStore } from '../runs/run-store';
import { label } from '../safe-text';
import { type Choice, choose } from '../start/ask';

export type Handler = (...args: unknown[]) => unknown;
type RunAction = (open: OpenRun, ref: Ref, ...more: unknown[]) => unknown;

/**
 * Makes a command of an action on a run. The run is the one that its argument names. From the palette it is the one in
 * view to which the action applies, and the person chooses if there are several.
 */
export function onRun(store: RunStore, needs: Action | null, action: RunAction): Handler {
  return async (argument, ...more) => {
    await store.ready();
    const ref = refIn(argument);
    const open = ref ? await store.read(ref) : await runInView(store, needs);
    // An old run that is about to change is followed, so that every view shows what comes of it.
    if (open && needs !== null) await store.follow(open.project, open.run.id);
    if (open) await action(open, ref ?? targetOf(open).ref, ...more);
  };
}

async function runInView(store: RunStore, needs: Action | null): Promise<OpenRun | undefined> {
  if (store.shown.length === 0) throw new UserError('There is no run yet. Start one with "Belay: Start Loop".');
  const able = store.shown.filter((open) => needs === null || can(open, needs));
  if (able.length === 0) throw new UserError('That does not apply to any run in view. Others are in Belay History.');
  return able.length === 1 ? able[0] : choose('Belay', able.map(runChoice), 'Which run?');
}

export function runChoice(open: OpenRun): Choice<OpenRun> {
  const started = new Date(open.run.startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return { label: label(open.run.goal, 80), description: started, detail: label(open.run.headline), value: open };
}
