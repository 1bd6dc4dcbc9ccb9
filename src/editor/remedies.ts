import { messageOf, type Remedy, UserError } from '../core/base/errors';

export const REMEDIES: Record<Remedy, string> = {
  'give-note': 'Choose the answer again, and type the note when you are asked.',
  'give-check': 'Add "checks" to .belay.yaml, or add one under Checks when you start a run.',
  'give-check-or-review': 'Add a check under Checks, or choose a reviewer under Agents.',
  'replace-check': "To use another check instead of the project's own, add it under Checks when you start the run.",
  'split-check': 'Add each command as a check of its own, or put them in a script and name that.',
  'give-base': 'To take a whole branch, choose "This branch".',
  'other-base': 'Name an earlier commit or another branch.',
  'plan-from-file': 'To plan from it, run "Belay: Start Loop" and read the goal from the file.',
  'start-linked-run': 'For different work, run "Belay: Run Task File" and name this run under Follows.',
  'start-run': 'Start one with "Belay: Start Loop".',
  'list-runs': 'Belay History shows them.',
  'use-worktree': 'Or choose a worktree under Isolation when you start the run.',
  'try-demo': 'To see Belay work without one, run "Belay: Try the Demo".',
  'skip-hooks': 'Mend that, or ship again and choose "Ship Without Hooks".',
  'apply-first': 'If the run had a worktree, choose Apply under "Belay: Ship" first.',
  'ship-all': 'To ship the verified files as they are, your own edits included, ship again and choose "Ship All".',
  'include-secret': 'If it holds no secret, ship again and choose to include it.',
  'ask-for-more': 'To go on from its result, run "Belay: Ask for More".',
  'give-request': 'Say what should change, or comment on a line of its changes first.',
  'name-run': 'Choose the run in Belay History.',
};

/** An error's message, with its remedy in the editor's terms. */
export function explain(error: unknown): string {
  const remedy = error instanceof UserError && error.remedy;
  return remedy ? `${messageOf(error)} ${REMEDIES[remedy]}` : messageOf(error);
}
