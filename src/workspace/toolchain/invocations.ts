// What a check really runs: its command, and the commands in the package scripts and make targets that it calls.
import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parseArgsStringToArgv } from 'string-argv';
import type { Files } from './disk';
import { MAKEFILES, rulesOf } from './makefile';
import { readArguments, type ScriptCall, scriptCallOf } from './script-calls';
import { isTable, valueAt } from './tables';
import { type Member, packageIn, selectMembers, workspaceOf } from './workspaces';

export { splitFlags } from './script-calls';

export interface Invocation {
  words: string[];
  /** With forward slashes, from wherever `read` starts. */
  cwd: string;
  /** It only starts other commands, and all of those are listed too. */
  delegates?: boolean;
  /** The package script or make target that it is a part of. */
  script?: string;
}

interface Calls {
  called: Invocation[];
  /** It runs, or may run, something besides. */
  isOpaque?: boolean;
}

const MOST_INVOCATIONS = 2000;
const SHELL_KEYWORDS = /^\s*(?:(?:if|then|elif|else|fi|while|do|done|[!{}])(?:\s+|$))+/;
/** Programs that start the command that follows them, and those of their flags that take a value. */
const LAUNCHERS: [head: RegExp, options: string[]][] = [
  [/^(?:env|cross-env|time|exec|nice|xvfb-run|bundle exec|go tool)$/, ['-u', '-n']],
  [/^(?:npx|pnpx|bunx|bun x|(?:pnpm|yarn) dlx)$/, ['-p', '--package']],
  [
    /^(?:c8|nyc)$/,
    ['-r', '--reporter', '-x', '--exclude', '--include', '--lines', '--branches', '--functions', '--statements'],
  ],
  [
    /^(?:uvx|(?:uv|poetry|pipenv|pdm|pipx|hatch) run)$/,
    ['--with', '--from', '--spec', '--group', '--only-group', '--extra', '--package', '--python', '-p'],
  ],
  [/^dotenv$/, ['-e', '-v']],
];

/** Without `list`, the members of a workspace that a wildcard names are not found. */
export function invocationsOf(
  command: readonly string[],
  cwd: string,
  read: Files['read'],
  list: Files['list'] = () => Promise.resolve([]),
): Promise<Invocation[]> {
  return invocationsIn(command, cwd, { read, list });
}

export async function invocationsIn(command: readonly string[], cwd: string, files: Files): Promise<Invocation[]> {
  const keyOf = (one: Invocation): string => JSON.stringify([one.words, one.cwd]);
  const found = new Map<string, Invocation>();
  const visit = async (invocation: Invocation, callers: string[]): Promise<void> => {
    const chain = [...callers, keyOf(invocation)];
    found.set(keyOf(invocation), invocation);
    const { called, isOpaque = false } =
      found.size < MOST_INVOCATIONS ? await calledBy(invocation, files) : { called: [] };
    // A script that seems to call itself has been misread.
    invocation.delegates = called.length > 0 && !isOpaque && !called.some((one) => chain.includes(keyOf(one)));
    for (const one of called) if (!found.has(keyOf(one))) await visit(one, chain);
  };
  await visit({ words: [...command], cwd }, []);
  return [...found.values()];
}

/** "node" for /usr/bin/node and node.exe. */
export function programOf(words: readonly string[]): string {
  return path.win32.basename(words[0] ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
}

async function calledBy({ words, cwd }: Invocation, files: Files): Promise<Calls> {
  const program = programOf(words);
  const args = words.slice(1);
  const launches = (rest: string[]): Calls => ({ called: rest.length > 0 ? [{ words: rest, cwd }] : [] });
  if (/^\w+=/.test(words[0] ?? '')) return launches(args);
  for (const [head, options] of LAUNCHERS) {
    const rest = head.test(program) ? args : head.test(`${program} ${args[0] ?? ''}`) ? args.slice(1) : null;
    if (rest) return launches(readArguments(rest, options).from(0));
  }
  if (program === 'timeout') return launches(readArguments(args, ['-k', '-s']).from(1));
  if (/^(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? ''))
    return { called: commandsIn(args[1] ?? '', cwd) };
  if (program === 'concurrently') {
    const { operands } = readArguments(args, ['-n', '--names', '-c', '--prefix-colors', '-p', '--prefix', '-m', '-s']);
    return { called: operands.flatMap((line) => commandsIn(line.replace(/^(\w+):/, '$1 run '), cwd)) };
  }
  if (program === 'make') return recipesOf(args, cwd, files);
  const call = scriptCallOf(program, args);
  return call ? scriptsOf(program, call, path.posix.join(cwd, call.folder), files) : { called: [] };
}

async function scriptsOf(program: string, call: ScriptCall, cwd: string, files: Files): Promise<Calls> {
  const workspace = call.selectors && (await workspaceOf(cwd, files));
  const packages = call.selectors
    ? workspace
      ? selectMembers(workspace, call.selectors)
      : []
    : [await packageIn(cwd, files)];
  const wanted = program === 'turbo' ? await withTurboTasks(call.scripts, workspace?.home ?? cwd, files) : call.scripts;
  const each = packages.map((member): Invocation[] => {
    const names = Object.keys(member.manifest.scripts).filter((name) => wanted.some((one) => isNamedBy(one, name)));
    if (names.length > 0) return names.flatMap((name) => commandsOfScript(member, name));
    return call.otherwise.length > 0 ? [{ words: call.otherwise, cwd: member.folder }] : [];
  });
  const isFound = (one: string): boolean =>
    packages.some(({ manifest }) => Object.keys(manifest.scripts).some((name) => isNamedBy(one, name)));
  // Nx also has targets that no script stands for.
  const isOpaque =
    (call.otherwise.length === 0 && !call.scripts.every(isFound)) ||
    (program === 'nx' && each.some((called) => called.length === 0));
  return { called: each.flat(), isOpaque };
}

function commandsOfScript({ folder, manifest }: Member, name: string): Invocation[] {
  return [`pre${name}`, name, `post${name}`].flatMap((script) =>
    commandsIn(Object.hasOwn(manifest.scripts, script) ? (manifest.scripts[script] ?? '') : '', folder, script),
  );
}

/** By `test:*` as npm-run-all has it, or by `/^test:/` as pnpm does. */
function isNamedBy(pattern: string, name: string): boolean {
  const [, start, literal] = /^\/(\^?)([\w:-]+)(?:\.[*+]\$?)?\/$/.exec(pattern) ?? [];
  if (literal !== undefined) return start ? name.startsWith(literal) : name.includes(literal);
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`).test(name);
}

/** The tasks, and those that turbo.json runs before them. */
async function withTurboTasks(names: string[], home: string, { read }: Files): Promise<string[]> {
  const file: unknown = parseJsonc((await read(path.posix.join(home, 'turbo.json'))) ?? '');
  const tasks = isTable(file) ? (file.tasks ?? file.pipeline) : null;
  const all = new Set(names);
  for (const name of all) {
    const needed = isTable(tasks) ? valueAt(tasks, `${name}.dependsOn`) : null;
    for (const task of Array.isArray(needed) ? needed : []) all.add(String(task).replace(/^\^|.*#/, ''));
  }
  return [...all];
}

async function recipesOf(args: string[], from: string, { read }: Files): Promise<Calls> {
  const line = readArguments(args, ['-C', '-f']);
  const cwd = path.posix.join(from, line.values('-C')[0] ?? '.');
  const names = line.has('-f') ? line.values('-f') : MAKEFILES;
  const texts = await Promise.all(names.map((name) => read(path.posix.join(cwd, name))));
  const text = texts.find((one) => one !== null) ?? '';
  const rules = rulesOf(text);
  const named = line.operands.filter((word) => !/=|^\d+$/.test(word));
  const targets = new Set(
    named.length > 0 ? named : [...rules.keys()].filter((name) => !name.startsWith('.')).slice(0, 1),
  );
  for (const target of targets) for (const next of rules.get(target)?.prerequisites ?? []) targets.add(next);
  const unknown = [...targets].filter((target) => !rules.has(target));
  return {
    called: [...targets].flatMap((target) =>
      (rules.get(target)?.recipe ?? []).flatMap((recipe) => commandsIn(recipe, cwd, target)),
    ),
    // A prerequisite with no rule is a plain file, unless an included Makefile has its rule.
    isOpaque: unknown.some((target) => named.includes(target) || /^-?include /m.test(text)),
  };
}

/** The simple commands in a line of shell. This only reads: nothing here is ever run. */
export function commandsIn(line: string, from: string, script?: string): Invocation[] {
  let cwd = from;
  return (line.match(/(?:"[^"]*"|'[^']*'|>&|[^;&|\n()])+/g) ?? []).flatMap((part) => {
    const words = parseArgsStringToArgv(part.replace(SHELL_KEYWORDS, '')).map((word) =>
      word.replace(/^(-[\w-]+=)(["'])(.*)\2$/s, '$1$3'),
    );
    if (words[0] === 'cd') cwd = path.posix.join(cwd, words[1] ?? '.');
    return words.length === 0 || words[0] === 'cd' ? [] : [{ words, cwd, ...(script !== undefined && { script }) }];
  });
}
