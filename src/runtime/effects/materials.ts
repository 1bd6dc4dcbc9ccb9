// What a packet is given of the repository.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Materials } from '../../agents/packets/compose';
import type { Dir } from '../../workspace/git/git';
import { patchText } from '../../workspace/git/patch';
import { ifPresent, statAt } from '../../workspace/git/paths';
import { changedFiles } from '../../workspace/git/trees';
import { netChange } from '../../workspace/snapshots/history';
import type { StepContext } from './context';

export function materials({ project: { host, root }, run }: StepContext, dir: Dir, scratchDir: string): Materials {
  // A worktree lacks a rule file that is ignored or not committed, so its agent gets a copy.
  const reach = async (file: string): Promise<string[]> => {
    if (await statAt(dir.path, file)) return [file];
    const copy = path.join(scratchDir, file);
    const isCopied = (await ifPresent(fs.cp(path.join(root, file), copy, { dereference: true }))) !== null;
    return isCopied ? [copy] : [];
  };
  return {
    installDir: host.installDir,
    env: host.env,
    async changes(from, to, paths) {
      const wanted = paths && new Set(paths);
      const files = (await changedFiles(dir, from, to)).filter((file) => wanted?.has(file.path) ?? true);
      return { files, patch: patchText(dir, from, to, paths) };
    },
    withoutRun: async (tree) => (await netChange(dir, run.changes, tree))?.from ?? tree,
    ruleFiles: async () => (await Promise.all((run.setup.site.ruleFiles ?? []).map(reach))).flat(),
    async attach(name, text) {
      const file = path.join(scratchDir, path.basename(name));
      await fs.appendFile(file, text, { mode: 0o600 });
      return file;
    },
  };
}
