// What the panel adds to a run once there is a result to judge.
import { duration, listOf, plural } from '../../core/base/text';
import { isOpen } from '../../core/model/finding';
import type { Run } from '../../core/model/run';
import type { Role } from '../../core/model/setup';
import { usageBy } from '../../core/model/usage';
import { roleName } from '../../core/rules/common/calls';
import { checkViews } from '../../core/views/progress';
import { assuranceOf, resultTree, type RunView, workdirOf } from '../../core/views/status';
import type { FileChange } from '../../runtime/store/changes';
import { usageRowOf } from './figures';
import type { PanelReport } from './messages';

type Proof = PanelReport['proof'][number];

const SHIPPED = { apply: 'Applied to', commit: 'Committed as', branch: 'Put on the branch', pr: 'Draft pull request:' };

export function reportOf({ run, dir }: RunView, files: FileChange[]): PanelReport {
  const lastReview = run.rounds.findLast(({ result }) => result)?.result;
  const { attested } = run.closing;
  return {
    proof: [
      ...(run.contract ? [checksProof(run), reviewProof(run)] : []),
      ...(attested ? [{ holds: true, text: `Attested by ${attested.by}` }] : []),
    ],
    took: duration((run.end?.at ?? run.updatedAt) - run.startedAt),
    files,
    reviews: (lastReview?.reviewers ?? []).map(({ role, agent, summary }) => ({
      reviewer: `${roleName(role)} (${agent})`,
      summary,
    })),
    usageByRole: usageBy(run, 'role').map((totals) => usageRowOf({ ...totals, name: roleName(totals.name as Role) })),
    usageByTask: usageBy(run, 'task').map(usageRowOf),
    artifacts: run.artifacts,
    shipped: run.shipped.map(({ how, where }) => `${SHIPPED[how]} ${where}`),
    workdir: workdirOf(run),
    stateDir: dir,
  };
}

/** A pass on an earlier tree proves nothing about this one. */
function checksProof(run: Run): Proof {
  if (!assuranceOf(run).checks) return { holds: false, text: 'No command checked the result' };
  const checks = checkViews(run);
  const unproved = checks.filter(({ result, tree }) => result !== 'pass' || tree !== resultTree(run));
  if (unproved.length > 0) {
    return { holds: false, text: `No pass on the final code for ${listOf(unproved.map(({ id }) => id))}` };
  }
  return {
    holds: true,
    text: `${checks.length === 1 ? 'The check' : `All ${checks.length} checks`} passed on the final code`,
  };
}

function reviewProof(run: Run): Proof {
  const { review } = assuranceOf(run);
  const round = run.rounds.findLast(({ phase, result }) => phase === 'code' && result);
  const reviewer = round?.result?.reviewers[0]?.agent;
  if (review === 'none' || reviewer === undefined || round?.subject !== resultTree(run)) {
    return { holds: false, text: 'The final code was not reviewed' };
  }
  const open = run.findings.filter(isOpen).length;
  if (open > 0) return { holds: false, text: `Reviewed by ${reviewer}, with ${plural(open, 'finding')} still open` };
  const isIndependent = review === 'cross-vendor';
  return {
    holds: isIndependent,
    text: `Reviewed by ${reviewer}, ${isIndependent ? 'a different' : 'the worker’s own'} vendor`,
  };
}
