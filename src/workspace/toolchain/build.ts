// Finds the build that a project's checks depend on. It goes by ignore rules, so the output need not exist yet.
import path from 'node:path';
import { git, orNull } from '../git/git';
import { encodeRecords } from '../git/paths';
import { type Conduct, conductOf, downloads, publishes, watches } from './conduct';
import type { Invocation } from './invocations';
import { memberScripts, packageScripts } from './scripts';
import type { Survey } from './survey';
import { isTable } from './tables';
import type { Member } from './workspaces';

export interface Build {
  command: string[];
  conduct: Conduct;
}

const ENTRY_KEYS = ['main', 'module', 'exports', 'bin', 'types', 'typings'];
const TESTS = ['**/test/**', '**/tests/**', '**/__tests__/**', '**/spec/**', '**/*.test.*', '**/*.spec.*', '**/test.*'];
const LOADED_PATH = String.raw`(from|import|require) ?\(? ?['"]\.\.?/[^'"]*|['"](\.\.?/)+(dist|build|lib|out)[/'"][^'"]*`;
const NOT_BUILT = /(?:^|\/)(?:node_modules|coverage|te?mp|\.env[^/]*)(?:\/|$)|^\.\.|^\/|\.(?:log|xml|info)$/;

/** The `build` script, if the tests or an entry point load files that git ignores. */
export async function neededBuild(survey: Survey, tests: Conduct[]): Promise<Build | null> {
  const script = [...packageScripts(survey), ...(await memberScripts(survey))].find(({ name }) => name === 'build');
  if (!script) return null;
  const conduct = await conductOf(script.command, survey);
  if (watches(conduct) || publishes(conduct) || downloads(conduct)) return null;

  const entries = [survey.own, ...survey.members].flatMap(entryPointsOf);
  const named = tests
    .flatMap(({ leaves }) => leaves)
    .flatMap(({ words, cwd }) =>
      words.filter((word) => /^[\w.][^=]*\//.test(word)).map((word) => path.posix.join(cwd, word)),
    );
  const isNeeded =
    (await anyIgnored([...entries, ...named], survey)) || (await anyIgnored(await loadedBy(entries, survey), survey));
  return isNeeded ? { command: script.command, conduct } : null;
}

/** A check that calls any script of a package's to build it knows what it needs of that package. */
export function runsBuild({ steps }: Conduct, { conduct }: Build): boolean {
  const isRun = (leaf: Invocation): boolean =>
    steps.some(
      ({ words, cwd, script = '' }) =>
        cwd === leaf.cwd && (words.join() === leaf.words.join() || /^(?:build|compile)\b/.test(script)),
    );
  return conduct.leaves.filter(({ words }) => !/^(?:rm|rimraf|del|del-cli|premove)$/.test(words[0] ?? '')).every(isRun);
}

function entryPointsOf({ folder, manifest }: Member): string[] {
  const pathsIn = (value: unknown): string[] => {
    if (typeof value === 'string') return [path.posix.join(folder, value)];
    return Array.isArray(value) || isTable(value) ? Object.values(value).flatMap(pathsIn) : [];
  };
  return pathsIn(ENTRY_KEYS.map((key) => manifest[key]));
}

/** The relative paths that the tests and `entries` import, or that name a usual folder of output. */
async function loadedBy(entries: string[], { root, folder, env }: Survey): Promise<string[]> {
  const where = [
    ...TESTS.map((glob) => path.posix.join(folder, glob)),
    ...entries.filter((file) => !NOT_BUILT.test(file)),
  ];
  const pathspecs = [...where.map((glob) => `:(glob)${glob}`), ':(glob,exclude)**/*fixture*/**'];
  const search = ['grep', '-zoIE', '--untracked', '--no-line-number', '--no-column', '--no-color', LOADED_PATH];
  const output = (await orNull(git({ path: root, env }, [...search, '--', ...pathspecs]))) ?? '';
  return [...output.matchAll(/^(.*\.[cm]?[jt]sx?|(?:.*\/)?[^./\n]*)\0[^'"]*['"]([^'"\n]*)/gm)].map(
    ([, file = '', loaded = '']) => path.posix.join(file, '..', loaded),
  );
}

async function anyIgnored(paths: string[], { root, env }: Survey): Promise<boolean> {
  const files = [...new Set(paths.map((file) => file.replaceAll('*', 'any').replace(/\/$/, '')))].filter(
    (file) => !NOT_BUILT.test(file),
  );
  // A rule such as `dist/` covers a folder that is not there only by what would be in it.
  const inside = files.filter((file) => path.posix.extname(file) === '').map((file) => `${file}/index`);
  const input = encodeRecords([...files, ...inside].map((file) => `./${file}`));
  return (
    files.length > 0 && (await orNull(git({ path: root, env }, ['check-ignore', '-z', '--stdin'], { input }))) !== null
  );
}
