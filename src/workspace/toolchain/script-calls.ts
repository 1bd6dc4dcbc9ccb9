// Reads the command line of a package manager or a task runner: which scripts it asks for, and of which packages.

export interface ScriptCall {
  /** Names of scripts, which may hold wildcards. */
  scripts: string[];
  /** What runs where there is no such script, as in `yarn jest` and `pnpm exec tsc`. */
  otherwise: string[];
  /** From where the command was started. */
  folder: string;
  /** Which members of the workspace it goes into: empty for all, and null when it stays in one package. */
  selectors: string[] | null;
}

interface Arguments {
  /** The words that are neither a flag nor a flag's value. */
  operands: string[];
  has(...flags: string[]): boolean;
  values(...flags: string[]): string[];
  /** Everything from the operand at `index` on. */
  from(index: number): string[];
}

const MANAGER_OPTIONS = [
  ...['--prefix', '--cwd', '--dir', '-C', '--filter', '--filter-prod', '-F', '--loglevel', '--reporter'],
  ...['--workspace-concurrency', '--jobs', '-j', '--include', '--exclude', '--from'],
];
const RUN = /^(?:run|run-script)$/;
/** The managers' own commands, which are neither a script nor an installed program. */
const BUILT_IN =
  /^(?:i|install|ci|add|remove|up|update|upgrade|link|pack|publish|deploy|version|audit|dedupe|dlx|x|create|init|npm|config|why|outdated|rebuild|prune|store)$/;

const READERS: Record<string, (args: string[]) => ScriptCall> = {
  npm,
  pnpm: (args) => manager('pnpm', args),
  yarn: (args) => manager('yarn', args),
  bun: (args) => manager('bun', args),
  'run-s': runAll,
  'run-p': runAll,
  'npm-run-all': runAll,
  'npm-run-all2': runAll,
  turbo,
  lerna,
  nx,
};

export function scriptCallOf(program: string, args: string[]): ScriptCall | null {
  if (program === 'node' && args[0] === '--run') return call({ scripts: args.slice(1, 2) });
  return Object.hasOwn(READERS, program) ? (READERS[program]?.(args) ?? null) : null;
}

export function isBuiltIn(manager: string, verb: string): boolean {
  return (
    BUILT_IN.test(verb) || (manager === 'bun' && /^(?:test|build)$/.test(verb)) || `${manager} ${verb}` === 'yarn check'
  );
}

export function splitFlags(args: readonly string[]): string[] {
  return args.flatMap((word) => /^(--?[\w.-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]);
}

/** `options` are the flags that take a value. Nothing after `--` is a flag or an operand. */
export function readArguments(args: readonly string[], options: readonly string[]): Arguments {
  const flags: [name: string, value: string | undefined][] = [];
  const places: number[] = [];
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const [name = '', value] = splitFlags(args.slice(at, at + 1));
    if (name.startsWith('-')) flags.push([name, value ?? (options.includes(name) ? args[++at] : undefined)]);
    else places.push(at);
  }
  const named = (names: string[]): typeof flags => flags.filter(([name]) => names.includes(name));
  return {
    operands: places.map((at) => args[at] ?? ''),
    has: (...names) => named(names).length > 0,
    values: (...names) => named(names).flatMap(([, value]) => value ?? []),
    from: (index) => args.slice(places[index] ?? (args.includes('--') ? args.indexOf('--') + 1 : args.length)),
  };
}

function call(parts: Partial<ScriptCall>): ScriptCall {
  return { scripts: [], otherwise: [], folder: '.', selectors: null, ...parts };
}

/** npm alone takes its flags after the script's name too. */
function npm(args: string[]): ScriptCall {
  const line = readArguments(args, [...MANAGER_OPTIONS, '--workspace', '-w']);
  const [verb = '', name = ''] = line.operands;
  const selectors = line.values('--workspace', '-w');
  const inAll = line.has('--workspaces', '-ws', '--ws') && !line.values('--workspaces').includes('false');
  return call({
    scripts: RUN.test(verb) ? [name] : /^(?:t|tst|test)$/.test(verb) ? ['test'] : verb === 'start' ? [verb] : [],
    otherwise: verb === 'exec' ? line.from(1) : [],
    folder: line.values('--prefix', '-C')[0] ?? '.',
    selectors: inAll || selectors.length > 0 ? selectors : null,
  });
}

function manager(name: 'pnpm' | 'yarn' | 'bun', args: string[]): ScriptCall {
  const line = readArguments(args, MANAGER_OPTIONS);
  const [first = '', second = ''] = line.operands;
  const entersMembers = /^(?:workspaces?|recursive)$/.test(first);
  const start = first === 'workspace' || second === 'foreach' ? 2 : Number(entersMembers);
  const verb = line.operands[start] ?? '';
  const command = line.from(start + Number(RUN.test(verb) || verb === 'exec'));
  const own = readArguments(args.slice(0, args.length - command.length), MANAGER_OPTIONS);
  const selectors = [
    ...(first === 'workspace' ? [second] : own.values('--filter', '--filter-prod', '-F', '--include')),
    ...own.values('--exclude').map((selector) => `!${selector}`),
  ];
  const recurses = entersMembers || selectors.length > 0 || own.has('-r', '--recursive', '--workspaces');
  return call({
    scripts: isBuiltIn(name, verb) || verb === 'exec' ? [] : verb === 't' ? ['test'] : command.slice(0, 1),
    otherwise: isBuiltIn(name, verb) || (recurses && verb !== 'exec' && first !== 'workspace') ? [] : command,
    folder: own.values('--prefix', '--cwd', '--dir', '-C')[0] ?? '.',
    selectors: recurses ? selectors : null,
  });
}

function runAll(args: string[]): ScriptCall {
  const { operands } = readArguments(args, ['--max-parallel', '--npm-path']);
  return call({ scripts: operands.map((operand) => operand.replace(/ .*/s, '')) });
}

function turbo(args: string[]): ScriptCall {
  const line = readArguments(args, ['--filter', '-F', '--concurrency', '--cache-dir', '--output-logs', '--log-order']);
  const tasks = line.operands.slice(Number(line.operands[0] === 'run'));
  return call({ scripts: tasks.map((task) => task.replace(/.*#/, '')), selectors: line.values('--filter', '-F') });
}

function lerna(args: string[]): ScriptCall {
  const line = readArguments(args, ['--scope', '--ignore', '--concurrency']);
  const [verb, names = ''] = line.operands;
  return call({
    scripts: verb === 'run' ? names.split(',') : [],
    otherwise: verb === 'exec' ? line.from(1) : [],
    selectors: [...line.values('--scope'), ...line.values('--ignore').map((selector) => `!${selector}`)],
  });
}

function nx(args: string[]): ScriptCall {
  const line = readArguments(args, ['-p', '--projects', '--exclude', '--base', '--head', '-c', '--configuration']);
  const [verb = '', ...rest] = line.operands;
  if (verb === 'run') {
    const [project = '', ...target] = (rest[0] ?? '').split(':');
    return call({ scripts: [target.join(':')], selectors: [project] });
  }
  if (verb !== 'run-many' && verb !== 'affected') return call({ scripts: [verb], selectors: rest.slice(0, 1) });
  const split = (lists: string[]): string[] => lists.flatMap((list) => list.split(','));
  return call({ scripts: split([...line.values('-t', '--target', '--targets'), ...rest]), selectors: [] });
}
