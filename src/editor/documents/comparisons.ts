// Which two snapshots a diff compares, for each part of a run that has one.
import { UserError } from '../../core/base/errors';
import type { Run } from '../../core/model/run';
import type { TreeId } from '../../core/model/steps';
import { resultTree } from '../../core/views/status';
import type { Ref } from '../runs/open-run';

export interface Comparison {
  title: string;
  from: TreeId;
  to: TreeId;
  /** The only paths to show, where the two trees also differ by other people's work. */
  only?: string[];
}

export function comparisonOf(run: Run, ref: Ref): Comparison {
  const { title, from, to, only } = endsOf(run, ref);
  if (!from || !to) throw new UserError('There are no changes to show yet.');
  return { title, from, to, only };
}

type Ends = Omit<Comparison, 'from' | 'to'> & Record<'from' | 'to', TreeId | null | undefined>;

function endsOf(run: Run, ref: Ref): Ends {
  const start = run.checkpoints[0]?.tree;
  if (ref.finding !== undefined) {
    const finding = run.findings.find(({ id }) => id === ref.finding);
    return { title: `The fix for ${ref.finding}`, from: finding?.tree, to: finding?.fixedIn };
  }
  if (ref.task !== undefined) {
    const task = run.tasks.find(({ spec }) => spec.id === ref.task);
    const saved = task?.status === 'done' ? run.checkpoints.findLast((it) => it.task === ref.task) : undefined;
    const to = saved?.tree ?? (task && run.places[task.place]?.tree);
    return { title: `Changes of ${ref.task}`, from: task?.base, to, only: Object.keys(task?.touched ?? {}) };
  }
  if (ref.round !== undefined) {
    const rounds = run.rounds.filter(({ phase }) => phase === 'code');
    const index = rounds.findIndex(({ number }) => number === ref.round);
    const from = rounds[index - 1]?.subject ?? run.setup.site.reviewBase ?? start;
    return { title: `Changes reviewed in round ${ref.round}`, from, to: rounds[index]?.subject };
  }
  if (ref.checkpoint !== undefined) {
    const from = run.checkpoints.find(({ name }) => name === ref.checkpoint)?.tree;
    return { title: `Changes since checkpoint ${ref.checkpoint}`, from, to: resultTree(run) };
  }
  const reviewed = run.changes.length === 0 ? run.setup.site.reviewBase : null;
  return { title: `Changes: ${run.setup.goal}`, from: reviewed ?? start, to: resultTree(run) };
}
