// Old tests need not satisfy a linter, nor type-check against a new signature that they pass under. Where one check
// chains those with the tests, its scratch copy goes on past them.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { Dir } from '../git/git';
import type { Definition } from '../guard/definition';
import { examinerOf } from '../source/examiners';
import { textOf } from '../toolchain/disk';
import { invocationsOf } from '../toolchain/invocations';
import { isTable, JSON_FORMAT, parseTable } from '../toolchain/tables';
import { replaceFile } from './moved-source';

export async function excuseScripts(copy: Dir, { commands }: Definition): Promise<void> {
  for (const { words, cwd, script } of commands) {
    if (script === undefined || examinerOf(words) === null || /^\.\.|^\//.test(cwd)) continue;
    const file = path.posix.join(cwd, 'package.json');
    const manifest = parseTable(JSON_FORMAT, (await textOf(path.join(copy.path, file))) ?? '');
    const line = isTable(manifest?.scripts) ? manifest.scripts[script] : null;
    if (!isTable(manifest?.scripts) || typeof line !== 'string') continue;
    manifest.scripts[script] = await excused(line, 'node -e 0');
    await replaceFile(copy, file, JSON_FORMAT.stringify(manifest));
  }
}

export async function excuseCommand(check: RunnableCheck): Promise<RunnableCheck> {
  const [shell = '', flag = '', line, ...rest] = check.command;
  return line !== undefined && /sh$/.test(shell) && /^-\w*c$/.test(flag)
    ? { ...check, command: [shell, flag, await excused(line, 'true'), ...rest] }
    : check;
}

/** They still run, since a compiler also writes what the tests load. */
async function excused(line: string, succeed: string): Promise<string> {
  const steps = line.split('&&').map(async (step) => {
    const run = await invocationsOf(['sh', '-c', step], '.', () => Promise.resolve(null));
    const onlyExamines =
      !/[|;()]/.test(step) && run.every(({ delegates, words }) => delegates === true || examinerOf(words) !== null);
    return onlyExamines ? ` (${step.trim()} || ${succeed}) ` : step;
  });
  return (await Promise.all(steps)).join('&&');
}
