// Lists the files that a snapshot's index does not hold yet.
import { writeFileSync } from 'node:fs';
import { type Dir, gitRecords, orNull, resolveRevision } from '../git/git';
import { coveredBy } from '../git/paths';
import { submoduleAt } from '../git/submodule';
import { DEPENDENCY_FOLDERS } from './artifacts';
import type { PrivateIndex } from './private-index';

export interface Untracked {
  /** A nested repository that has a commit is one entry, ending in a slash. */
  files: string[];
  /** The outermost folders in which the index holds nothing. It costs a process. */
  newFolders(): Promise<string[]>;
}

export async function listUntracked(dir: Dir, index: PrivateIndex, excluded: readonly string[]): Promise<Untracked> {
  // These patterns only save git a walk. An ignore file can overrule them, so the list is filtered as well.
  const patterns = [
    ...DEPENDENCY_FOLDERS.map((name) => `${name}/`),
    ...index.trackedCaches.map((folder) => `!${patternFor(folder)}`),
    ...excluded.filter((file) => file.endsWith('/')).map(patternFor),
  ];
  writeFileSync(index.spareFile, patterns.join('\n'));
  // An ignore file that ignores itself is listed all the same, or it could hide work from the guard.
  const rules = [`--exclude-from=${index.spareFile}`, '--exclude-standard', '--exclude=!.gitignore'];
  const others = ['ls-files', '--others', '-z', ...rules];
  const listed = await gitRecords(dir, others, { env: index.env });
  const isExcluded = coveredBy(excluded);
  const files = await openUnbornRepositories(
    dir,
    listed.filter((file) => !isExcluded(file)),
  );
  return {
    files: files.filter((file) => !isExcluded(file)),
    newFolders: () => gitRecords(dir, [...others, '--directory'], { env: index.env }),
  };
}

function patternFor(folder: string): string {
  return `/${folder.replace(/[\\*?[]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** A nested repository with no commit cannot be linked to, so its files are taken as those of any other folder. */
async function openUnbornRepositories(dir: Dir, listed: string[]): Promise<string[]> {
  let files = listed;
  for (const folder of listed.filter((file) => file.endsWith('/'))) {
    const nested = submoduleAt(dir, folder);
    if (!nested || (await resolveRevision(nested, 'HEAD')) !== null) continue;
    // One that git will not open, such as another user's, is left out.
    const inside = (await orNull(gitRecords(nested, ['ls-files', '-z', '-co', '--exclude-standard']))) ?? [];
    const opened = (await openUnbornRepositories(nested, inside)).map((file) => folder + file);
    files = files.filter((file) => file !== folder).concat(opened);
  }
  return files;
}
