// The commands that use a run's result.
import type { Command } from 'commander';
import type * as Aftermath from '../commands/aftermath';
import { type Choose, define, type RunId } from './define';

const aftermath = (): Promise<typeof Aftermath> => import('../commands/aftermath');

export function defineAftermath(program: Command, choose: Choose): void {
  define(program, 'ship [run]', "deliver a run's changes, and only those", 'ship --commit', 'ship --branch csv-export')
    .option('--apply', "copy a worktree run's result into the checkout")
    .option('--commit', 'commit on the current branch')
    .option('--branch <name>', 'commit on a new branch')
    .option('--pr', 'open a draft pull request through gh')
    .option('--title <text>', "the commit's subject; the goal unless set")
    .option('--no-verify', "do not run the repository's git hooks")
    .action((id: RunId, flags: Aftermath.ShipFlags) =>
      choose(async (session) => (await aftermath()).ship(session, id, flags)),
    );
  define(program, 'undo [run]', 'take back what a run changed, and keep your own edits', 'undo', 'undo --to T2')
    .option('--to <checkpoint>', "a task's id; the start unless set")
    .option('--dry-run', 'list the paths, and change nothing')
    .action((id: RunId, flags: Aftermath.UndoFlags) =>
      choose(async (session) => (await aftermath()).undo(session, id, flags)),
    );
  define(program, 'clean', 'remove worktrees that hold nothing unshipped', 'clean').action(() =>
    choose(async (session) => (await aftermath()).tidy(session)),
  );
}
