// The commands that set Belay up.
import type { Command } from 'commander';
import { type Choose, define } from './define';

export function defineSetup(program: Command, choose: Choose): void {
  define(program, 'demo', 'watch a run on a sample project, with scripted agents', 'demo').action(() =>
    choose(async (session) => (await import('../commands/demo')).demo(session)),
  );
  define(program, 'init', "try the project's commands once, and write .belay.yaml", 'init').action(() =>
    choose(async (session) => (await import('../commands/init')).init(session)),
  );
  define(program, 'doctor', 'check agents, logins, git and checks', 'doctor')
    .option('--notify', 'also send a test to your phone, through ntfy')
    .action((flags: { notify?: boolean }) =>
      choose(async (session) => (await import('../commands/doctor')).doctor(session, flags)),
    );
  define(
    program,
    'validate <file>',
    'check a contract, plan, task list or .belay.yaml',
    'validate contract.yaml',
  ).action((file: string) => choose(async (session) => (await import('../commands/validate')).validate(session, file)));
}
