// Takes a change apart into its tests and the rest, and makes the project as it would be with the tests alone.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Originals, TreeId } from '../../core/model/steps';
import type { Dir } from '../git/git';
import { ignoredPaths } from '../git/repository';
import { changedFiles, withOriginals } from '../git/trees';
import { matcher, relativeTo } from '../guard/globs';
import { fileKindOf, type Definition } from '../guard/guarded-files';
import { roleOf } from '../source/conventions';
import { readEdits, type Edit } from '../source/edits';
import { upFrom } from '../toolchain/disk';
import { isTable, parseTable, TOML_FORMAT } from '../toolchain/tables';

/** A tree, and the files that are to be written over it. */
export interface Version {
  tree: TreeId;
  texts: ReadonlyMap<string, string>;
}

export interface Change {
  sourceChanged: boolean;
  /** To tests, their helpers and their data, and to source files whose own tests changed. */
  testEdits: Edit[];
  /** The old source with today's tests. */
  old: Version;
  /** The files that it has as they were, or lacks. */
  undone: string[];
}

const HELPER = /(?:^|[/._-])test[_-]?(?:util|helper|support|setup|lib)s?[/.]/i;
/** Only today's dependencies are installed, and the new tests may need one. */
const DEPENDENCY_LIST = /(?:^|\/)(?:go\.(?:mod|sum|work)|[^/]+\.lock|[^/]+-lock\.(?:json|yaml)|tsconfig[^/]*\.json)$/;

const BUILD_OUTPUT = /^(?:dist|build|out|lib|esm|cjs|.*\.tsbuildinfo)$/;

export async function takeApart(
  dir: Dir,
  { from, to, patterns }: { from: TreeId; to: TreeId; patterns: string[] },
  definition: Definition,
): Promise<Change> {
  const files = (await changedFiles(dir, from, to)).flatMap(({ path: file, oldPath }) => [file, oldPath ?? file]);
  const isGuarded = matcher(patterns, definition.folder);
  const kindOf = (file: string): string =>
    isGuarded(file) ? 'test' : (fileKindOf(file, definition)?.kind ?? (HELPER.test(file) ? 'test' : 'source'));
  const asOfOld = (some: string[]): Originals => Object.fromEntries(some.map((file) => [file, from]));
  const edits = await readEdits(dir, to, asOfOld(files.filter((file) => ['test', 'part'].includes(kindOf(file)))));

  const testEdits = edits.filter((edit) => kindOf(edit.path) === 'test' || edit.path.endsWith('.rs'));
  const texts = new Map<string, string>();
  const unchanged = new Set<string>();
  for (const { path: file, before, after } of edits) {
    const kind = fileKindOf(file, definition);
    if (kind?.kind !== 'part' || isGuarded(file) || after === null) continue;
    // A first manifest is what lets the tests run at all.
    if (before === null && !file.endsWith('.rs')) texts.set(file, after);
    if (before === null) continue;
    const text = kind.part.putBack(after, before);
    texts.set(file, path.posix.basename(file) === 'Cargo.toml' ? withTodaysCrates(text, after) : text);
    const bare = (whole: string): string => kind.part.putBack('', whole).replace(/\s/g, '');
    if (bare(before) === bare(after)) unchanged.add(file);
  }

  const undone = files.filter((file) => ['source', 'part'].includes(kindOf(file)) && !DEPENDENCY_LIST.test(file));
  return {
    sourceChanged: undone.some(
      (file) => !unchanged.has(file) && roleOf(relativeTo(definition.folder, file)) === 'source',
    ),
    testEdits: testEdits.filter(({ path: file, before }) => before === null || texts.get(file) !== before),
    old: { tree: await withOriginals(dir, to, asOfOld(undone)), texts },
    undone,
  };
}

/** A copy comes with the checkout's build output, in which today's source would pass for the old. */
export async function removeBuildsOf(copy: Dir, files: readonly string[]): Promise<void> {
  const scripts = files.filter((file) => /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(file));
  const stems = new Set(scripts.map((file) => file.replace(/\.\w+$/, '')));
  const folders = new Set(scripts.flatMap((file) => upFrom(path.posix.dirname(file))));
  for (const ignored of scripts.length > 0 ? await ignoredPaths(copy) : []) {
    const isAbove = BUILD_OUTPUT.test(path.posix.basename(ignored)) && folders.has(path.posix.dirname(ignored));
    if (isAbove || stems.has(ignored.replace(/\.(?:[cm]?js|d\.[cm]?ts)$/, '')))
      await rm(path.join(copy.path, ignored.replace(/\/$/, '')), { recursive: true, force: true });
  }
}

function withTodaysCrates(manifest: string, today: string): string {
  const [old, now] = [manifest, today].map((text) => parseTable(TOML_FORMAT, text));
  if (!old || !now) return manifest;
  for (const key of ['dependencies', 'dev-dependencies', 'features']) {
    const [had, has] = [old[key], now[key]];
    if (isTable(has)) old[key] = { ...has, ...(isTable(had) && key !== 'dev-dependencies' && had) };
  }
  return TOML_FORMAT.stringify(old);
}
