// Takes a change apart into its tests and the rest, and makes the project as it would be with the tests alone.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Originals, TreeId } from '../../core/model/steps';
import { diffEntries } from '../git/entries';
import type { Dir } from '../git/git';
import { ignoredPaths } from '../git/repository';
import { withOriginals } from '../git/trees';
import type { Definition } from '../guard/definition';
import { matcher, relativeTo } from '../guard/globs';
import { fileKindOf } from '../guard/guarded-files';
import type { Part } from '../guard/parts';
import { codeOf } from '../source/code';
import { roleOf, type FileRole } from '../source/conventions';
import { readEdits, type Edit } from '../source/edits';
import { languageOf } from '../source/languages';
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
  /** The files that the old source with today's tests has as they were, or lacks. */
  undone: string[];
  /** Those of its files that are part old and part today's. */
  texts: Version['texts'];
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
  const files = (await diffEntries(dir, from, to)).map((entry) => entry.path);
  const isGuarded = matcher(patterns, definition.folder);
  const roleAt = (file: string): FileRole => {
    const local = relativeTo(definition.folder, file);
    return isGuarded(file) || HELPER.test(local) ? 'test' : roleOf(local);
  };
  const partAt = (file: string): Part | null => {
    const kind = fileKindOf(file, definition);
    return kind?.kind === 'part' && !isGuarded(file) ? kind.part : null;
  };
  const staysAsToday = (file: string): boolean =>
    partAt(file) === null &&
    (roleAt(file) === 'test' || fileKindOf(file, definition) !== null || DEPENDENCY_LIST.test(file));
  const asOfOld = (some: string[]): Originals => Object.fromEntries(some.map((file) => [file, from]));
  const undone = files.filter((file) => !staysAsToday(file));
  const worthReading = files.filter((file) => roleAt(file) === 'test' || (partAt(file) ?? languageOf(file)) !== null);
  const edits = await readEdits(dir, to, asOfOld(worthReading));

  const texts = new Map(edits.flatMap((edit) => withTodaysPart(edit, partAt(edit.path))));
  const hasOwnTestsChanged = ({ path: file, before, after }: Edit): boolean =>
    file.endsWith('.rs') && after !== null && (texts.get(file) ?? partAt(file)?.putBack(after, '')) !== (before ?? '');
  const sources = undone.filter((file) => roleAt(file) === 'source');
  return {
    sourceChanged: await hasChangedCode(sources, edits, partAt),
    testEdits: edits.filter((edit) => roleAt(edit.path) === 'test' || hasOwnTestsChanged(edit)),
    undone,
    texts,
  };
}

/** The old source with today's tests. */
export async function oldVersionOf(
  dir: Dir,
  { from, to }: { from: TreeId; to: TreeId },
  { undone, texts }: Change,
): Promise<Version> {
  return { tree: await withOriginals(dir, to, Object.fromEntries(undone.map((file) => [file, from]))), texts };
}

/** The old text of a manifest with today's scripts and settings, or of a Rust file with today's tests. */
function withTodaysPart({ path: file, before, after }: Edit, part: Part | null): [string, string][] {
  if (part === null || after === null) return [];
  // A first manifest is what lets the tests run at all.
  if (before === null) return file.endsWith('.rs') ? [] : [[file, after]];
  const text = part.putBack(after, before);
  return [[file, path.posix.basename(file) === 'Cargo.toml' ? withTodaysCrates(text, after) : text]];
}

/** No test can tell a change of comments, blank lines or, outside Python, indentation. */
async function hasChangedCode(files: string[], edits: Edit[], partAt: (file: string) => Part | null): Promise<boolean> {
  for (const file of files) {
    const edit = edits.find((one) => one.path === file);
    const essence = async (text: string | null | undefined): Promise<string | null> => {
      const code = typeof text === 'string' ? await codeOf(file, partAt(file)?.putBack('', text) ?? text) : null;
      if (code === null) return null;
      const bare = code.uncommented.split('\n').map((line) => (file.endsWith('.py') ? line.trimEnd() : line.trim()));
      return [...bare.filter(Boolean), ...code.strings.map(({ value }) => value)].join('\n');
    };
    const before = await essence(edit?.before);
    if (before === null || before !== (await essence(edit?.after))) return true;
  }
  return false;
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
