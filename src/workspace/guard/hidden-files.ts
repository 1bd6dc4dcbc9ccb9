// An ignored file is in no snapshot, so no reviewer sees it and nothing ships it, yet the checks run on it.
import path from 'node:path';
import { listOf } from '../../core/base/text';
import type { Violation } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { gitRecords, type Dir } from '../git/git';
import { isAmongRules, rulesHiding } from '../git/ignore-rules';
import { coveredBy, literalPathspec } from '../git/paths';
import { ignoredPaths } from '../git/repository';
import { listFiles } from '../git/trees';
import { isLeftByTool } from '../snapshots/artifacts';
import type { Edit } from '../source/edits';

/** Keeps a command line within what Windows allows. */
const MOST_SUSPECTS = 200;

export function isIgnoreFile(file: string): boolean {
  return path.posix.basename(file) === '.gitignore';
}

/** One violation for each of `edits` that has a new rule which hides something. */
export async function hiddenFiles(
  dir: Dir,
  tree: TreeId,
  edits: readonly Edit[],
  excluded: readonly string[],
): Promise<Violation[]> {
  if (edits.length === 0) return [];
  const isExcluded = coveredBy(excluded);
  const isKnown = (file: string): boolean => isLeftByTool(file) || isExcluded(file);
  const suspects = (await ignoredPaths(dir)).filter((file) => !isKnown(file));
  if (suspects.length === 0) return [];

  const seen = new Set(await listFiles(dir, tree));
  const files = await gitRecords(dir, [
    'ls-files',
    '-z',
    '--others',
    '--',
    ...suspects.slice(0, MOST_SUSPECTS).map(literalPathspec),
  ]);
  const hidden = await rulesHiding(
    dir,
    files.filter((file) => !seen.has(file) && !isKnown(file)),
  );

  return edits.flatMap(({ path: file, before }): Violation[] => {
    const caught = hidden.filter(({ source, rule }) => source === file && !isAmongRules(before, rule));
    const [first] = caught;
    if (first === undefined) return [];
    const items = caught.map((one) => one.file);
    const claim = `A new ignore rule hides ${listOf(items)} from review and from the result`;
    return [{ source: 'scope', rule: 'hidden-by-ignore', file, line: first.line, quote: first.rule, claim, items }];
  });
}
