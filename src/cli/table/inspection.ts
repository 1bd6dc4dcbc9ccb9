// The commands that look at runs and changes.
import { type Command, Option } from 'commander';
import type * as Inspect from '../commands/inspect';
import type { VerifyFlags } from '../commands/verify';
import { wholeNumber } from '../options';
import { type Choose, collect, define, type RunId } from './define';

const inspect = (): Promise<typeof Inspect> => import('../commands/inspect');

export function defineInspection(program: Command, choose: Choose): void {
  define(program, 'status [run]', 'show where a run stands, and what it waits for', 'status', 'status --json').action(
    (id: RunId) => choose(async (session) => (await inspect()).status(session, id)),
  );
  define(program, 'list', "list this repository's runs, newest first", 'list', 'list --limit 100')
    .option('--limit <n>', 'how many; 20 unless set, and all with --json', wholeNumber(1))
    .action(({ limit }: { limit?: number }) => choose(async (session) => (await inspect()).list(session, limit)));
  define(program, 'diff [run]', 'print the changes that a ship would deliver', 'diff', 'diff > change.patch').action(
    (id: RunId) => choose(async (session) => (await import('../commands/diff')).diff(session, id)),
  );
  define(program, 'log [run]', "print the agents' transcripts", 'log', 'log --follow')
    .option('--follow', 'go on printing until the run stops', false)
    .action((id: RunId, { follow }: { follow: boolean }) =>
      choose(async (session) => (await import('../commands/log')).log(session, id, follow)),
    );
  define(program, 'report [run]', "print a run's report", 'report', 'report --format sarif > belay.sarif')
    .addOption(new Option('--format <format>', 'md unless set').choices(['md', 'json', 'sarif']))
    .action((id: RunId, flags: Inspect.ReportFlags) =>
      choose(async (session) => (await inspect()).report(session, id, flags)),
    );
  define(
    program,
    'verify',
    'prove a change, whoever wrote it, with no agent',
    'verify',
    'verify --base main --allow "test/golden/**"',
  )
    .option('--base <ref>', 'everything since this branch or commit; what is uncommitted unless set')
    .option('--allow <glob>', 'exempt these paths from the guard; repeatable', collect)
    .option('--check <command>', "must pass, instead of the project's own; repeatable", collect)
    .option('--hook', 'answer as the Stop hook of Claude Code or Codex')
    .action((flags: VerifyFlags) =>
      choose(async (session) => (await import('../commands/verify')).verify(session, flags)),
    );
  define(program, 'audit [run]', "replay a run's record, and verify it", 'audit', 'audit --recheck')
    .option('--recheck', 'also run the checks again on the recorded tree', false)
    .action((id: RunId, flags: { recheck: boolean }) =>
      choose(async (session) => (await inspect()).audit(session, id, flags)),
    );
}
