import path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { type Remedy, UserError } from '../../core/base/errors';
import { commandLine } from '../../core/base/text';
import { commandCheck, type CommandCheck, type Contract, isRunnable } from '../../core/contract/contract';
import type { Setup } from '../../core/model/setup';
import { type MayBeWritten, whyCannotStart } from '../../workspace/checks/startable';
import { matcher } from '../../workspace/guard/globs';
import { isOutput } from '../../workspace/snapshots/artifacts';
import type { Project } from '../store/project';

const QUOTED = /"[^"]*"|'[^']*'/g;
/** In the middle of a word these signs may be meant literally, as in `--grep a|b`. */
const SHELL_OPERATOR = /&&|\|\||\$\(|`|[;|&](?=\s|$)|(?<=^|\s)(?:[;|&]|\d?[<>]+)/;
const ASSIGNMENT = /^\s*[A-Za-z_]\w*=/;

/** The checks given with --check. */
export function parseChecks(lines: string[]): CommandCheck[] {
  return lines.map((line, index) => commandCheck(`check-${index + 1}`, wordsOf(line)));
}

function wordsOf(line: string): string[] {
  const unquoted = line.replace(QUOTED, '_');
  const operator = SHELL_OPERATOR.exec(unquoted)?.[0];
  const refusal = (fault: string, remedy?: Remedy): UserError => new UserError(`The check "${line}" ${fault}`, remedy);
  if (/["']/.test(unquoted)) throw refusal('has a quote that is never closed. Close it.');
  if (operator) throw refusal(`uses ${operator}, but checks never run through a shell.`, 'split-check');
  if (ASSIGNMENT.test(unquoted))
    throw refusal(`sets a variable, but checks never run through a shell. Put env in front: "env ${line.trim()}".`);
  const words = parseArgsStringToArgv(line);
  if (!words[0]) throw new UserError('A check is empty.', 'give-check');
  return words;
}

/** Gives the contract, and each of its tasks that writes, more checks. A saved plan may already use their ids. */
export function addChecks(contract: Contract, more: CommandCheck[]): Contract {
  const taken = new Set(contract.checks.map((check) => check.id));
  const added = more.map((check) => {
    let { id } = check;
    for (let number = 1; taken.has(id); number++) id = `check-${number}`;
    taken.add(id);
    return { ...check, id };
  });
  const ids = added.map((check) => check.id);
  return {
    ...contract,
    checks: [...contract.checks, ...added],
    tasks: contract.tasks.map((task) =>
      task.investigate ? task : { ...task, check_ids: [...task.check_ids, ...ids] },
    ),
  };
}

/** Beside the person's own checks, the project's are only offered to a planner, and so need not start. */
export async function requireStartable(setup: Setup, project: Project): Promise<void> {
  const { givenChecks, projectChecks } = setup;
  const given = givenChecks.length > 0;
  const folder = path.join(project.root, project.folder);
  const faults = await Promise.all(
    (given ? givenChecks : projectChecks).filter(isRunnable).map(async (check) => {
      const why = await whyCannotStart(check, folder, project.host.env, writableIn(setup));
      return why === null ? [] : [`The check ${check.id} (${commandLine(check.command)}) cannot start: ${why}`];
    }),
  );
  const lines = faults.flat();
  if (lines.length === 0) return;
  throw new UserError(lines.join('\n'), given ? null : 'replace-check');
}

/** A missing program may be any task's work, within its scope. A missing folder is a slip, unless a scope names it. */
function writableIn({ contract, policy }: Setup): MayBeWritten {
  if (policy.offerFix) return () => false;
  if (contract === null) return () => true;
  const { allowed, prohibited } = contract.scope;
  const scopes = contract.tasks.flatMap(({ investigate, scope }) =>
    investigate ? [] : [scope.length > 0 ? scope : allowed],
  );
  const covers = (globs: string[], file: string): boolean =>
    file.endsWith('/')
      ? globs.some((glob) => reachesInto(path.posix.normalize(glob), file))
      : globs.length === 0 || matcher(globs, '')(file);
  // An earlier check may build it, as cmake does for ctest.
  const mayBeBuilt = (file: string): boolean => contract.checks.length > 1 && isOutput(file);
  return (file) => mayBeBuilt(file) || (!matcher(prohibited, '')(file) && scopes.some((globs) => covers(globs, file)));
}

function reachesInto(glob: string, folder: string): boolean {
  return glob.startsWith(folder) || matcher([glob.replace(/\*\*\/.*/, '**')], '')(`${folder}any`);
}
