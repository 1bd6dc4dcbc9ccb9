// The commands that a worker is granted. Its packet and its agent's permissions are made from this one list.
import { commandLine } from '../core/base/text';
import { type Check, isRunnable } from '../core/contract/contract';
import type { Run } from '../core/model/run';

/** No file tool can set the bit, and a new script is useless without it. */
const MAKE_EXECUTABLE = ['chmod', '+x'];

export function workerCommands({ contract, setup }: Run, checks: Check[] = contract?.checks ?? []): string[][] {
  const checking = checks.filter(isRunnable).map(({ command }) => command);
  const commands = [...checking, ...setup.settings.prepare, MAKE_EXECUTABLE, ...setup.toolchain.grants];
  return [...new Map(commands.map((command) => [commandLine(command), command])).values()];
}
