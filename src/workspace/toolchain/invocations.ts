// What a check really runs: its command, and the commands in the package scripts and make targets that it calls.
import path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { MAKEFILES, rulesOf } from './makefile';
import { PACKAGE_MANAGERS, parsePackage } from './toolchains';

export interface Invocation {
  words: string[];
  /** With forward slashes, from wherever `read` starts. */
  cwd: string;
  /** It only starts other commands, which are listed too. */
  delegates?: boolean;
}

type Read = (file: string) => Promise<string | null>;

/** Scripts may call each other in a circle. */
const MOST_INVOCATIONS = 200;
const LAUNCHERS = /^(?:env|cross-env|time|exec|npx|bunx|c8|nyc|xvfb-run)$/;
const RUN_LAUNCHERS = /^(?:(?:uv|poetry|pipenv) run|(?:bundle|npm|pnpm|yarn) exec)$/;

export async function invocationsOf(command: readonly string[], cwd: string, read: Read): Promise<Invocation[]> {
  const found = new Map<string, Invocation>();
  const add = (one: Invocation): void => {
    const key = JSON.stringify([one.words, one.cwd]);
    if (!found.has(key)) found.set(key, one);
  };
  add({ words: [...command], cwd });
  // A map's iterator also visits what is added on the way.
  for (const invocation of found.values()) {
    const called = found.size < MOST_INVOCATIONS ? await calledBy(invocation, read) : [];
    invocation.delegates = called.length > 0;
    called.forEach(add);
  }
  return [...found.values()];
}

/** "node" for /usr/bin/node and node.exe. */
export function programOf(words: readonly string[]): string {
  return path.win32.basename(words[0] ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
}

async function calledBy({ words, cwd }: Invocation, read: Read): Promise<Invocation[]> {
  const program = programOf(words);
  const args = words.slice(1);
  if (/^\w+=/.test(words[0] ?? '')) return [{ words: args, cwd }];
  if (LAUNCHERS.test(program)) return [{ words: withoutLeadingFlags(args), cwd }];
  if (RUN_LAUNCHERS.test(`${program} ${args[0] ?? ''}`)) return [{ words: withoutLeadingFlags(args.slice(1)), cwd }];
  if (/^(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? '')) return commandsIn(args[1] ?? '', cwd);
  if (program === 'make') return recipesOf(args, cwd, read);
  const runsScripts = [...PACKAGE_MANAGERS, 'run-s', 'run-p', 'npm-run-all'].includes(program);
  return runsScripts || (program === 'node' && args[0] === '--run') ? scriptsOf(args, cwd, read) : [];
}

async function scriptsOf(args: string[], from: string, read: Read): Promise<Invocation[]> {
  const cwd = path.posix.join(from, valueOf(args, ['--prefix', '--cwd', '--dir', '-C', '--workspace', '-w']) ?? '.');
  const { scripts } = parsePackage(await read(path.posix.join(cwd, 'package.json')));
  const names = args
    .map((word) => (word === 't' ? 'test' : word))
    .flatMap((name) => [`pre${name}`, name, `post${name}`]);
  return Object.entries(scripts).flatMap(([name, script]) => (names.includes(name) ? commandsIn(script, cwd) : []));
}

async function recipesOf(args: string[], from: string, read: Read): Promise<Invocation[]> {
  const cwd = path.posix.join(from, valueOf(args, ['-C']) ?? '.');
  const file = valueOf(args, ['-f']);
  const texts = await Promise.all((file ? [file] : MAKEFILES).map((name) => read(path.posix.join(cwd, name))));
  const rules = rulesOf(texts.find((text) => text !== null) ?? '');
  const named = args.filter((word) => rules.has(word));
  const targets = new Set(
    named.length > 0 ? named : [...rules.keys()].filter((name) => !name.startsWith('.')).slice(0, 1),
  );
  for (const target of targets) for (const next of rules.get(target)?.prerequisites ?? []) targets.add(next);
  return [...targets].flatMap((target) => rules.get(target)?.recipe ?? []).flatMap((line) => commandsIn(line, cwd));
}

/** The simple commands in a line of shell. This only reads: nothing here is ever run. */
function commandsIn(line: string, from: string): Invocation[] {
  let cwd = from;
  return (line.match(/(?:"[^"]*"|'[^']*'|[^;&|\n()])+/g) ?? []).flatMap((part) => {
    const words = parseArgsStringToArgv(part);
    if (words[0] === 'cd') cwd = path.posix.join(cwd, words[1] ?? '.');
    return words.length === 0 || words[0] === 'cd' ? [] : [{ words, cwd }];
  });
}

function withoutLeadingFlags(args: string[]): string[] {
  return args.slice(
    Math.max(
      0,
      args.findIndex((word) => !word.startsWith('-')),
    ),
  );
}

/** The value of the first of `flags`, written as `--flag value` or `--flag=value`. */
function valueOf(args: string[], flags: string[]): string | undefined {
  const words = splitFlags(args);
  const at = words.findIndex((word) => flags.includes(word));
  return at === -1 ? undefined : words[at + 1];
}

export function splitFlags(args: readonly string[]): string[] {
  return args.flatMap((word) => /^(--?[\w.-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]);
}
