// An ignored file is in no snapshot, so no reviewer sees it and nothing ships it, yet the checks run on it.
import path from 'node:path';
import { listOf } from '../../core/base/text';
import type { Violation } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { git, gitRecords, orNull, type Dir } from '../git/git';
import { coveredBy, encodeRecords, literalPathspec } from '../git/paths';
import { ignoredPaths } from '../git/repository';
import { listFiles } from '../git/trees';
import type { Edit } from './edits';

/** Keeps a command line within what Windows allows. */
const MOST_SUSPECTS = 200;
const BUILD_OUTPUT =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|bin\/(?:Debug|Release)|coverage|htmlcov|venv|test-results|playwright-report|__pycache__|[^/]+\.egg-info|\.(?:venv|tox|nox|next|nuxt|svelte-kit|turbo|vite|yarn|gradle|idea|nyc_output|hypothesis|[\w-]*cache))(?:\/|$)|\.(?:py[co]|o|class|log|tsbuildinfo|lcov|swp)$|(?:^|\/)(?:\.DS_Store|\.coverage|(?:coverage|junit)\.\w+)$/;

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
  const isKnown = (file: string): boolean => BUILD_OUTPUT.test(file) || isExcluded(file);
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
    const oldRules = new Set(before?.split('\n').map((line) => line.trim()));
    const caught = hidden.filter(({ source, rule }) => source === file && !oldRules.has(rule));
    const [first] = caught;
    if (first === undefined) return [];
    const claim = `A new ignore rule hides ${listOf(caught.map((one) => one.file))} from review and from the result`;
    return [{ source: 'scope', rule: 'hidden-by-ignore', file, line: first.line, quote: first.rule, claim }];
  });
}

async function rulesHiding(
  dir: Dir,
  files: string[],
): Promise<{ file: string; source: string; line: number; rule: string }[]> {
  if (files.length === 0) return [];
  // The ./ keeps a name that begins with a colon from being read as a pathspec.
  const input = encodeRecords(files.map((file) => `./${file}`));
  const answer = (await orNull(git(dir, ['check-ignore', '-z', '--verbose', '--stdin'], { input }))) ?? '';
  return Array.from(
    answer.matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0\.\/([^\0]*)\0/g),
    ([, source = '', line, rule = '', file = '']) => ({
      file,
      source,
      line: Number(line),
      rule: rule.trim(),
    }),
  );
}
