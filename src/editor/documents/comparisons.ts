// Which two snapshots a diff compares, for each part of a run that has one.
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { TreeId } from '../../core/model/steps';
import type { Summary } from '../../core/views/summary';
import type { Ref } from '../runs/open-run';

export interface Comparison {
  title: string;
  from: TreeId;
  to: TreeId;
  /** The only paths to show, where the two trees also differ by other people's work. */
  only?: string[];
}

/** The files that a guard's decision would restore. They may go back to different trees. */
export function guardedChanges(run: Summary, decision: string): Comparison[] {
  const findings = run.findings.filter((finding) => finding.decision === decision);
  const title = `Changes of ${listOf(
    findings.map(({ id }) => id),
    3,
  )}`;
  const to = findings[0]?.treeNow;
  if (!to) throw new UserError('That decision has been answered already.');
  const originals = findings.flatMap(({ guard }) => Object.entries(guard?.originals ?? {}));
  return [...new Set(originals.map(([, tree]) => tree))].map((from) => {
    return { title, from, to, only: originals.flatMap(([file, tree]) => (tree === from ? file : [])) };
  });
}

export function comparisonOf(run: Summary, ref: Ref): Comparison {
  const { title, from, to, only } = endsOf(run, ref);
  if (!from || !to) throw new UserError('There are no changes to show yet.');
  return { title, from, to, only };
}

type Ends = Omit<Comparison, 'from' | 'to'> & Record<'from' | 'to', TreeId | null | undefined>;

function endsOf(run: Summary, ref: Ref): Ends {
  if (ref.finding !== undefined) {
    const finding = run.findings.find(({ id }) => id === ref.finding);
    return { title: `The fix for ${ref.finding}`, from: finding?.tree, to: finding?.fixedIn };
  }
  if (ref.task !== undefined) {
    const change = run.tasks.find(({ id }) => id === ref.task)?.change;
    return { title: `Changes of ${ref.task}`, from: change?.from, to: change?.to, only: change?.paths };
  }
  if (ref.round !== undefined) {
    const round = run.rounds.find(({ number }) => number === ref.round);
    return { title: `Changes reviewed in round ${ref.round}`, from: round?.since, to: round?.subject };
  }
  if (ref.checkpoint !== undefined) {
    const from = run.checkpoints.find(({ name }) => name === ref.checkpoint)?.tree;
    return { title: `Changes since checkpoint ${ref.checkpoint}`, from, to: run.tree };
  }
  return { title: `Changes: ${run.goal}`, from: run.base, to: run.tree };
}
