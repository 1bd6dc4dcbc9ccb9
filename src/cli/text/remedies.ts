import { messageOf, type Remedy, UserError } from '../../core/base/errors';

export const REMEDIES: Record<Remedy, string> = {
  'give-note': 'Give it with --note.',
  'give-check': 'Add "checks" to .belay.yaml, or give a command, such as --check "npm test".',
  'give-check-or-review': 'Give a check, such as --check "npm test", or leave out --no-review.',
  'replace-check': "To use another check instead of the project's own, give it with --check.",
  'split-check': 'Give each command a --check of its own, or put them in a script and name that.',
  'give-base': 'To take a whole branch, add --base REF.',
  'other-base': 'Give --base an earlier commit or another branch.',
  'plan-from-file': 'To plan from it as a goal, give it to --goal-file instead.',
  'start-linked-run': 'For different work, start a linked run: belay run --from FILE --follows RUN',
  'start-run': 'Start one with `belay run GOAL`.',
  'list-runs': '`belay list` shows them.',
  'use-worktree': 'Or start with --isolation worktree.',
  'try-demo': 'To see Belay work without one, try the demo: belay demo',
  'skip-hooks': 'Mend that, or ship with --no-verify.',
  'apply-first': 'If the run had a worktree, run "belay ship --apply" first.',
  'ship-all': 'To ship the verified files as they are, with your edits, add --all.',
  'include-secret': 'To commit one all the same, add --include PATH.',
  'ask-for-more': 'To go on from its result: belay more TEXT',
  'give-request':
    'Say what you want with `belay more TEXT`, or leave a comment first with `belay comment FILE:LINE TEXT`.',
  'name-run': 'Name the one that you mean first, by the start or end of its id.',
};

/** An error's message, with its remedy in the command line's terms. */
export function explain(error: unknown): string {
  const message = messageOf(error);
  if (!(error instanceof UserError) || error.remedy === null) return message;
  return `${message}${message.includes('\n') ? '\n' : ' '}${REMEDIES[error.remedy]}`;
}
