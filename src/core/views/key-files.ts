// The files that a plan is about: those that its scopes name, and those in its words that a scope covers.
import { isLockFile } from '../base/file-names';
import type { Draft } from '../model/plan';

const WILDCARD = /[*?[\]{}!]/;
/** A word with a folder and an extension, or any name with an extension between backticks. */
const PATH_IN_PROSE = /(?<![\w:/.@-])(?:[\w.@-]+\/)+[\w.-]+\.[a-z]\w*|(?<=`)[\w.-]+\.[a-z]\w{0,4}(?=`)/gi;

export function keyFilesOf({ contract: { tasks, scope }, sections }: Draft, folder: string): string[] {
  const globs = [...tasks.flatMap((task) => task.scope), ...scope.allowed];
  const isFile = (glob: string): boolean => !WILDCARD.test(glob) && !/\/$|^\.$/.test(glob);
  const prose = [
    ...tasks.map((task) => task.deliverable),
    ...sections.flatMap((it) => (it.row === 'scope' ? it.text : [])),
  ];
  // With no folder, a name such as `res.json` may as well be code.
  const isCovered = (file: string): boolean =>
    file.includes('/') && globs.length === 0 ? true : globs.some((glob) => mayCover(glob, file));
  const mentioned = prose.flatMap((text) => text.match(PATH_IN_PROSE) ?? []).filter(isCovered);
  return [...new Set([...mentioned, ...globs.filter(isFile)])]
    .filter((file) => !isLockFile(file))
    .map((file) => (folder === '' ? file : `${folder}/${file}`));
}

/** By the glob's literal start and its extension. */
function mayCover(glob: string, file: string): boolean {
  const [start = ''] = glob.split(WILDCARD);
  const extension = /\*(\.\w+)$/.exec(glob)?.[1];
  return (
    file.startsWith(start) && (extension === undefined ? file.includes('/') || file === glob : file.endsWith(extension))
  );
}
