// The scripts that a check's script calls in its turn. It calls the product too, which is the work and is not guarded.
import path from 'node:path';
import { isTest, isVendored } from '../source/conventions';
import type { Files } from '../toolchain/disk';
import { invocationsOf, type Invocation } from '../toolchain/invocations';
import { scriptsIn } from './named-scripts';

const TOOLING_FOLDER = /(?:^|\/)\.?(?:scripts?|tools?|tooling|ci|hack|checks?|qa|github)\//;
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|app|bin|cmd|dist|pkg|internal)\//;
const JUDGES_BY_NAME = /(?<![a-z])(?:checks?|verify|tests?|assert(?:ions|s)?|expected|coverage|smoke)(?![a-z])[^/]*$/;
const COMPARES = /\bassert\W{0,2}\.\w*[eE]qual\(/;
const ENDINGS = ['', '.js', '.ts', '.py', '/index.js'];
const MOST_SCRIPTS = 50;

interface Called {
  files: string[];
  /** What the shell scripts among them run. */
  commands: Invocation[];
}

/** `cwd` is where the checks start. */
export async function calledByScripts(scripts: readonly string[], cwd: string, { read, list }: Files): Promise<Called> {
  const found = new Set(
    scripts.filter((file) => !path.isAbsolute(file) && !isVendored(file) && (!isTest(file) || file.endsWith('.sh'))),
  );
  const called: Called = { files: [], commands: [] };
  for (const script of found) {
    const text = found.size <= MOST_SCRIPTS ? await read(script) : null;
    if (text === null) continue;
    const isShell = /\.(?:ba)?sh$/.test(script) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text);
    const commands = isShell ? await invocationsOf(['sh', '-c', verdictsIn(text, script, cwd)], cwd, read, list) : [];
    called.commands.push(...commands.slice(1));
    const run = commands.flatMap(scriptsIn);
    for (const file of [...run, ...namedIn(text, script, cwd)]) {
      const isKnown = found.has(file) || isVendored(file) || /^\.\.|^\//.test(file);
      const content = isKnown || (PRODUCT_FOLDER.test(file) && !TOOLING_FOLDER.test(file)) ? null : await read(file);
      if (content === null || !(judges(file, content) || (run.includes(file) && /\.(?:ba)?sh$/.test(file)))) continue;
      called.files.push(file);
      found.add(file);
    }
  }
  return called;
}

/** The lines of a shell script whose exit code counts. A command whose output is caught is the one on trial. */
function verdictsIn(text: string, script: string, cwd: string): string {
  const home = path.posix.relative(`/${cwd}`, `/${path.posix.dirname(script)}`) || '.';
  return text
    .replace(/\$\(dirname [^)]*\)/g, () => home)
    .replace(/^[ \t]*#.*|^.*(?:\$\(|`|[^|]\|[^|]| > *[^ /&]).*/gm, '')
    .replaceAll('"', '');
}

/** By its place, by its name, or because it compares as a test does, or asserts and offers nothing. */
function judges(file: string, text: string): boolean {
  const onlyAsserts =
    /\bassert\b|\bprocess\.exitCode\b/.test(text) && !/\bexports?\b|^(?:def|class) |\bargv\b/m.test(text);
  return TOOLING_FOLDER.test(file) || JUDGES_BY_NAME.test(file) || COMPARES.test(text) || onlyAsserts;
}

/** Each file that a path or a Python import in `text` could mean. */
function namedIn(text: string, script: string, cwd: string): string[] {
  const paths = text.match(/\.\.?\/[\w./-]+|[\w./-]+\.(?:[cm]?[jt]s|py|(?:ba)?sh|rb|pl|json|txt)\b/g) ?? [];
  const modules = script.endsWith('.py')
    ? Array.from(text.matchAll(/^\s*(?:from|import) +\.?([\w.]+)/gm), ([, name = '']) => name.replaceAll('.', '/'))
    : [];
  return [...new Set([...paths, ...modules])].flatMap((name) =>
    [path.posix.dirname(script), cwd].flatMap((base) =>
      (/\.\w+$/.test(name) ? [''] : ENDINGS).map((ending) => path.posix.join(base || '.', name + ending)),
    ),
  );
}
