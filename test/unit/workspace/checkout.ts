// A scratch repository with what the workspace's functions need to work on it.
import fs from 'node:fs';
import path from 'node:path';
import type { Observation, TreeId } from '../../../src/core/model/steps';
import { HUGE_FILE_BYTES } from '../../../src/workspace/git/fingerprint';
import type { Dir } from '../../../src/workspace/git/git';
import { snapshot, snapshotAfterCheck } from '../../../src/workspace/snapshots/snapshot';
import { type ScratchRepo, scratchRepo } from '../../support/scratch';

export const FILES = { '.gitignore': '*.log\n', 'a.txt': 'one\n', 'src/b.txt': 'two\n' };
export const TEN_LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n';

export interface Checkout extends ScratchRepo {
  dir: Dir;
  indexFile: string;
  excluded: string[];
  at(file: string): string;
  remove(file: string): void;
  /** Writes each file, or removes it when its content is null. */
  edit(files: Record<string, string | null>): void;
  /** A sparse file that is too large to store. */
  writeHuge(file: string, extraBytes?: number): void;
  /** The next snapshot, which follows the last. */
  observe(): Promise<Observation>;
  tree(): Promise<TreeId>;
  afterCheck(): Promise<{ after: Observation; artifacts: string[] }>;
  filesIn(tree: TreeId): string[];
  /** The person's index, refs, stash and configuration. */
  gitState(): string[];
  addSubmodule(folder: string, files: Record<string, string>): void;
}

export function checkout(files: Record<string, string> = FILES, options?: { commit?: boolean }): Checkout {
  const repo = scratchRepo(files, options);
  const dir = { path: repo.root, env: repo.env };
  const indexFile = path.join(repo.base, 'cache', 'index');
  const excluded: string[] = [];
  let previous: TreeId | null = null;
  const at = (file: string): string => path.join(repo.root, file);
  const remove = (file: string): void => fs.rmSync(at(file), { recursive: true });
  const observe = async (): Promise<Observation> => {
    const observation = await snapshot(dir, { indexFile, previous, excluded });
    previous = observation.tree;
    return observation;
  };
  return {
    ...repo,
    dir,
    indexFile,
    excluded,
    at,
    remove,
    observe,
    edit(edits) {
      for (const [file, content] of Object.entries(edits)) {
        if (content === null) remove(file);
        else repo.write(file, content);
      }
    },
    writeHuge: (file, extraBytes = 1) => fs.truncateSync(repo.write(file, 'huge'), HUGE_FILE_BYTES + extraBytes),
    tree: async () => (await observe()).tree,
    async afterCheck() {
      const result = await snapshotAfterCheck(dir, { indexFile, previous: previous ?? '', excluded });
      previous = result.after.tree;
      excluded.push(...result.artifacts);
      return result;
    },
    filesIn: (tree) => repo.git('ls-tree', '-r', '-z', '--name-only', tree).split('\0').slice(0, -1),
    gitState: () => [
      ...['index', 'HEAD', 'config'].map((file) => fs.readFileSync(at(`.git/${file}`), 'hex')),
      repo.git('for-each-ref', 'refs/heads', 'refs/tags', 'refs/stash'),
    ],
    addSubmodule(folder, inner) {
      repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', scratchRepo(inner).root, folder);
      repo.git('commit', '-qm', 'Add a submodule');
    },
  };
}
