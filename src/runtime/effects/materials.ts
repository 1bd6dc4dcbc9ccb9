// What a packet is given of the repository.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Materials } from '../../agents/packets/compose';
import type { Dir } from '../../workspace/git/git';
import { changedFiles, diffText } from '../../workspace/git/trees';
import type { StepContext } from './context';

export function materials({ project: { host } }: StepContext, dir: Dir, scratchDir: string): Materials {
  return {
    installDir: host.installDir,
    env: host.env,
    async changes(from, to) {
      const [files, patch] = await Promise.all([changedFiles(dir, from, to), diffText(dir, from, to)]);
      return { files, patch };
    },
    async attach(name, text) {
      const file = path.join(scratchDir, path.basename(name));
      await fs.writeFile(file, text, { mode: 0o600 });
      return file;
    },
  };
}
