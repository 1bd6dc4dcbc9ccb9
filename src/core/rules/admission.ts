// What comes before any agent reads the goal.
import { oneLine } from '../base/text';
import type { Run } from '../model/run';
import { ask, type Move, WAIT } from './common/moves';
import { fresh } from './execution/places';

/** Anyone can write an issue, and agents act as the person. */
export function admitIssue({ setup: { issue, goal }, answered, decisions }: Run): Move {
  if (!issue || issue.trusted) return undefined;
  if (answered.some(({ kind, option }) => kind === 'issue_approval' && option === 'approve')) return undefined;
  if (decisions.some(({ kind }) => kind === 'issue_approval')) return WAIT;
  const question = `Issue #${issue.number} is by ${oneLine(issue.author, 50)}, who has no write access. Give its text to the agents?`;
  return [ask('issue_approval', question, { detail: goal })];
}

/** A run that starts from a commit is planned on that commit, and not on what the checkout holds. */
export function openOrigin(run: Run): Move {
  const { origin } = run.setup.site;
  if (!origin || run.contract) return undefined;
  const { worktree } = run.places;
  if (!worktree) return [{ type: 'place-opened', place: 'worktree', tree: origin.tree }];
  return worktree.wanted ? fresh(run, 'worktree') : undefined;
}
