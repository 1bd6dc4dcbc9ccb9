// From arguments to the action that they ask for.
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { required, UserError } from '../core/base/errors';
import { defineCommands } from './command-table';
import { EXIT } from './exit-codes';
import type { Action, SharedOptions } from './session';

const OVERVIEW = `
Examples:
  belay demo
  belay run "Export reports as CSV"
  belay run "Fix the date parser" --preset quick --check "npm test"
  belay run --preset review --base main
  belay more "Quote every field"
  belay verify

A run may be named by the start or end of its id. Left out, it is the latest.

Exit codes:
  0 succeeded, planned or fine   3 waiting or paused   5 exhausted
  1 failed audit, or a fault     4 blocked, or unmet   6 cancelled
  2 bad input, or refused`;

/** Known before the arguments are parsed, since a mistake in them is reported as JSON too. */
export function wantsJson(args: string[]): boolean {
  return args.find((arg) => arg === '--json' || arg === '--') === '--json';
}

export function parseCommandLine(args: string[]): { shared: SharedOptions; action: Action } {
  let printed = '';
  let action: Action | undefined;
  const program = new Command('belay')
    .description('Drives coding agents through plan, work, checks and review, and closes only on proof.')
    .version(version, '-V, --version', 'show the version')
    .helpOption('-h, --help', 'show help')
    .helpCommand(false)
    .addHelpText('after', OVERVIEW)
    // Otherwise a note that begins with "-C" would be taken for the option.
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: (text) => (printed += text), writeErr: () => undefined });
  defineCommands(program, (chosen) => (action = chosen));
  program.commandsGroup('Set up:').helpCommand('help [command]', "show a command's options and examples");
  const withSubcommands = (command: Command): Command[] => [command, ...command.commands.flatMap(withSubcommands)];
  const chosen = [program];
  for (const command of withSubcommands(program)) {
    addSharedOptions(command);
    command.hook('preSubcommand', (_, next) => void chosen.push(next));
  }
  try {
    program.parse(args.length > 0 ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw new UserError(usageFault(error, chosen));
    action = print(error.code === 'commander.version' ? 'version' : 'help', printed.trimEnd());
  }
  const shared = chosen.reduce<SharedOptions>((all, command) => ({ ...all, ...command.opts() }), {});
  return { shared, action: required(action, 'a command') };
}

function addSharedOptions(command: Command): void {
  command
    .optionsGroup('After any command:')
    .option('-C <dir>', 'work as if started in this folder')
    .option('--config <file>', 'read this instead of your own configuration')
    .option('--json', 'print one JSON value on stdout')
    .option('--debug', "keep a detailed log in the run's folder");
}

function usageFault({ code, message }: CommanderError, chosen: Command[]): string {
  const help = `See ${chosen.map((command) => command.name()).join(' ')} --help.`;
  if (code === 'commander.help') return `A known command is needed. ${help}`;
  const fault = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace(/(?<![.)])$/, '.');
  if (code === 'commander.excessArguments') return `${fault} Put quotes around text that has spaces. ${help}`;
  if (code === 'commander.unknownOption' && /'-[^']* /.test(message))
    return `${fault} Text that begins with a dash goes last, after "--".`;
  return `${fault.replace('\n', ' ')} ${help}`;
}

function print(name: string, text: string): Action {
  return ({ output }) => {
    output.result({ [name]: text }, [text]);
    return Promise.resolve(EXIT.ok);
  };
}
