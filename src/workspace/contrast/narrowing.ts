// Makes a check run only some test files, by taking the others out of the copy. Its own command then runs as ever, so
// its loaders and variables hold, and a file that it would not pick up is not run here either.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { textOf } from '../toolchain/disk';
import type { Invocation } from '../toolchain/invocations';
import { isTable, JSON_FORMAT, parseTable } from '../toolchain/tables';
import { purposeOf, rewriteLine, type Purpose } from './commands';
import { stemOf } from './names';
import { testsIn } from './subjects';

const SEPARABLE = /\.(?:[cm]?[jt]sx?|py)$|(?:^|\/)tests\/[^/]+\.rs$/;

/** The texts to write over a copy, where null removes a file. */
type Overlay = Map<string, string | null>;

/** Takes out the files of tests that are not `wanted`, and that nothing which stays imports. */
export async function withoutOtherTests(
  top: string,
  testFiles: readonly string[],
  wanted: ReadonlySet<string>,
  invocations: readonly Invocation[],
): Promise<Overlay> {
  const texts = new Map<string, string>();
  const others = new Set<string>();
  for (const file of testFiles.filter((one) => SEPARABLE.test(one))) {
    const text = (await textOf(path.join(top, file))) ?? '';
    texts.set(file, text);
    if (!wanted.has(file) && stemOf(file) !== '__init__' && (await testsIn(file, text)).length > 0) others.add(file);
  }
  // Tests that are declared in a helper run in the files that import it.
  for (const other of others) if ([...wanted].some(importsOf(other, texts.get(other) ?? ''))) others.delete(other);
  const staying = new Set([...texts.keys()].filter((file) => !others.has(file)));
  for (const file of staying) {
    const imports = importsOf(file, texts.get(file) ?? '');
    for (const other of others) if (imports(other) && others.delete(other)) staying.add(other);
  }
  // A runner that is given a file by name minds its absence, but not its being empty.
  const words = invocations.flatMap((one) => one.words).join(' ');
  const isNamed = (file: string): boolean =>
    file.endsWith('.rs') || words.includes(file.endsWith('.py') ? stemOf(file) : path.posix.basename(file));
  const needsTests = /\b(?:jest|vitest)\b/.test(words);
  return new Map([...others].map((file) => [file, isNamed(file) && !needsTests ? '' : null]));
}

function importsOf(file: string, text: string): (other: string) => boolean {
  const bare = (name: string): string => name.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, '');
  const paths = Array.from(text.matchAll(/["'`](\.\.?\/[^"'`\n]*)["'`]/g), ([, relative = '']) =>
    bare(path.posix.join(path.posix.dirname(file), relative)),
  );
  const modules = new Set(
    (text.match(/^\s*(?:from \S+ import \([^)]*|(?:from|import|mod) .*)/gm) ?? []).join(' ').split(/\W+/),
  );
  return (other) => (/\.(?:py|rs)$/.test(other) ? modules.has(stemOf(other)) : paths.includes(bare(other)));
}

/** The packages' scripts, rewritten. In a package that holds none of the `wanted` files, no runner is started. */
export async function withRewrittenScripts(
  top: string,
  invocations: readonly Invocation[],
  omitted: readonly Purpose[],
  wanted: ReadonlySet<string> | null,
): Promise<Overlay> {
  const overlay: Overlay = new Map();
  const holdsSome = (folder: string): boolean =>
    wanted === null || [...wanted].some((file) => !path.posix.relative(folder, file).startsWith('..'));
  const running = invocations.filter(({ words }) => purposeOf(words) === 'tests').map(({ cwd }) => cwd);
  // Where none holds them, a runner must be reaching outside its package.
  const isIdle = (folder: string): boolean => !holdsSome(folder) && running.some(holdsSome);
  for (const folder of new Set(invocations.map(({ cwd }) => cwd))) {
    const file = path.posix.join(folder, 'package.json');
    const manifest = file.startsWith('..') ? null : parseTable(JSON_FORMAT, (await textOf(path.join(top, file))) ?? '');
    if (!manifest || !isTable(manifest.scripts)) continue;
    const scripts = Object.entries(manifest.scripts).map(([name, line]): [string, string] => [
      name,
      rewriteLine(String(line), isIdle(folder) ? [...omitted, 'tests'] : omitted),
    ]);
    if (scripts.some(([name, line]) => isTable(manifest.scripts) && manifest.scripts[name] !== line))
      overlay.set(file, JSON_FORMAT.stringify({ ...manifest, scripts: Object.fromEntries(scripts) }));
  }
  return overlay;
}

/** Go compiles a package's test files together, so there the tests are chosen by name. */
export async function goFilter(top: string, wanted: ReadonlySet<string>): Promise<string[]> {
  const files = [...wanted].filter((file) => file.endsWith('.go'));
  const texts = await Promise.all(files.map((file) => textOf(path.join(top, file))));
  const tests = (await Promise.all(files.map((file, at) => testsIn(file, texts[at] ?? null)))).flat();
  // A method of a suite runs under the suite's name.
  if (tests.length === 0 || tests.some(({ text }) => text.startsWith('func ('))) return [];
  return [`-run=^(${tests.map(({ title }) => title).join('|')})$`];
}

export async function applyOverlay(top: string, overlay: Iterable<[string, string | null]>): Promise<void> {
  for (const [file, text] of overlay) {
    const target = path.join(top, file);
    // Removing it first keeps the write from following a link out of the copy.
    await rm(target, { force: true });
    if (text === null) continue;
    await mkdir(path.dirname(target), { recursive: true });
    await writeFile(target, text);
  }
}
