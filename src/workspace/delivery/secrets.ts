// New files that look like secrets, which are not committed unasked.
import { isNamedLikeSecret } from '../../core/base/file-names';
import { holdsPrivateKey } from '../../core/base/secrets';
import type { TreeId } from '../../core/model/steps';
import { diffEntries, editTree, isRegularFile } from '../git/entries';
import { type Dir, gitRecords, orNull } from '../git/git';
import { encodeRecords } from '../git/paths';
import { treeOfCommit } from '../git/repository';
import { readFileAt } from '../git/trees';

export async function newSecrets(dir: Dir, base: TreeId, tree: TreeId): Promise<string[]> {
  const added = (await diffEntries(dir, base, tree)).filter(({ from, to }) => !from && isRegularFile(to));
  if (added.length === 0) return [];
  const alone = await editTree(dir, await treeOfCommit(dir, null), added);
  const mentions = await orNull(gitRecords(dir, ['grep', '-z', '-l', '-I', '-F', '-e', 'PRIVATE KEY', alone]));
  const secrets = new Set(added.map(({ path }) => path).filter(isNamedLikeSecret));
  for (const file of (mentions ?? []).map((record) => record.slice(alone.length + 1)))
    if (holdsPrivateKey((await readFileAt(dir, alone, file))?.toString() ?? '')) secrets.add(file);
  return [...secrets];
}

export async function ignoredAmong(dir: Dir, files: readonly string[]): Promise<string[]> {
  return (await orNull(gitRecords(dir, ['check-ignore', '-z', '--stdin'], { input: encodeRecords(files) }))) ?? [];
}
