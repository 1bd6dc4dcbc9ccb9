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
  define(program, 'doctor', 'check agents, logins, git and checks', 'doctor').action(() =>
    choose(async (session) => (await import('../commands/doctor')).doctor(session)),
  );
  define(program, 'validate <file>', 'check a contract, saved plan or task list', 'validate contract.yaml').action(
    (file: string) => choose(async (session) => (await import('../commands/validate')).validate(session, file)),
  );
}
