// Short ways for a story to say where a run should stop, and to read what came of it.
import { proofOf } from '../../../src/core/proof/proof';
import { summaryOf } from '../../../src/core/views/summary';
import type { Stage } from './stage';

/** For `play`: the next step calls this role, or is of this kind. */
export const at =
  (what: string) =>
  ({ work }) =>
    (work.call?.role ?? work.kind) === what;

export const turns = (stage: Stage) => stage.calls('worker').length;
export const codes = (stage: Stage) => stage.run.notices.map(({ code }) => code);
export const row = (stage: Stage, id: string) => proofOf(stage.run).find((each) => each.id === id);
export const statuses = (stage: Stage) => stage.run.tasks.map(({ spec, status }) => `${spec.id} ${status}`).join(', ');
export const stepsOf = (stage: Stage, kind: string) =>
  stage.journal.flatMap(({ type, work }) => (type === 'step-started' && work.kind === kind ? [work] : []));
export const summary = ({ run }: Stage, view = {}) =>
  summaryOf({ run, driven: false, dir: '/run', damage: null, ...view });
