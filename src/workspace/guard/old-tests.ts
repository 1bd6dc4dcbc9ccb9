// Finds the old tests that hold a value, without reading a whole suite.
import type { TreeId } from '../../core/model/steps';
import { gitRecords, orNull, type Dir } from '../git/git';
import type { Examples } from '../signs/answers';
import { codeOf, dataOf, rustTestModules } from '../source/code';
import { isTest, isVendored } from '../source/conventions';
import { readFiles, textIn, type FileAt } from '../source/edits';
import { relativeTo } from './globs';

const MOST_FILES = 200;
/** Narrows git's search. `isTest` has the last word. */
const LIKELY_PATHS = ['test', 'spec', 'fixture', 'golden', 'expected', 'snap', 'e2e', '.cy.', '.rs'].map(
  (word) => `:(icase)*${word}*`,
);

export async function oldTestsWith(
  dir: Dir,
  folder: string,
  trees: readonly TreeId[],
  words: readonly string[],
): Promise<Examples[]> {
  const input = words.filter((word) => word.trim() !== '').join('\n');
  const search = [
    'grep',
    '-lIFiz',
    '--no-color',
    '--no-recurse-submodules',
    '-f',
    '-',
    ...trees,
    '--',
    ...LIKELY_PATHS,
  ];
  const records = input === '' ? [] : await orNull(gitRecords(dir, search, { input }));
  const files = (records ?? [])
    .map((record): FileAt => [record.slice(0, record.indexOf(':')), record.slice(record.indexOf(':') + 1)])
    .filter(([, file]) => !isVendored(file) && (isTest(relativeTo(folder, file)) || file.endsWith('.rs')))
    .slice(0, MOST_FILES);
  const contents = await readFiles(dir, files);
  const read = files.map(async ([, file], at) => {
    const whole = textIn(contents[at] ?? null) ?? '';
    const text = isTest(relativeTo(folder, file))
      ? whole
      : rustTestModules(whole)
          .map(({ start, end }) => whole.slice(start, end))
          .join('\n');
    return (await codeOf(file, text)) ?? (await dataOf(file, text)) ?? [];
  });
  return (await Promise.all(read)).flat();
}
