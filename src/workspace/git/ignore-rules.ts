// Which rule ignores a file.
import { type Dir, git, orNull } from './git';
import { encodeRecords } from './paths';

export interface IgnoreRule {
  file: string;
  /** The file that holds the rule. */
  source: string;
  line: number;
  rule: string;
}

export async function rulesHiding(dir: Dir, files: readonly string[]): Promise<IgnoreRule[]> {
  if (files.length === 0) return [];
  // The ./ keeps a name that begins with a colon from being read as a pathspec.
  const input = encodeRecords(files.map((file) => `./${file}`));
  const answer = (await orNull(git(dir, ['check-ignore', '-z', '--verbose', '--stdin'], { input }))) ?? '';
  return Array.from(
    answer.matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0\.\/([^\0]*)\0/g),
    ([, source = '', line, rule = '', file = '']) => ({ file, source, line: Number(line), rule: rule.trim() }),
  );
}

/** `text` is an ignore file's, or null for one that is not there. */
export function isAmongRules(text: string | null, rule: string): boolean {
  return text?.split('\n').some((line) => line.trim() === rule) ?? false;
}
