// The files that a check's command executes. Those that it only examines, as in `eslint src/a.js`, are the work itself.
import path from 'node:path';
import { examinerOf } from '../source/examiners';
import { programOf, splitFlags, type Invocation } from '../toolchain/invocations';

const INTERPRETER =
  /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|py|(?:ba|z|da)?sh|ruby|perl|php|pwsh|powershell|java|source|\.)$/;
const TEST_RUNNER = /^(?:_?mocha|jest|vitest|ava|tape?|jasmine|pytest|rspec|bats|prove)$/;
const LOADS_A_FILE = ['-r', '--require', '--import', '--loader', '--config', '--file', '--env-file'];
const TAKES_A_VALUE = [...LOADS_A_FILE, '-W', '-X', '-I', '-o', '--conditions'];
const NAMES_SETTINGS = [
  '-c',
  '-p',
  '--project',
  '--config',
  '--config-file',
  '--rcfile',
  '--ignore-path',
  '--tsconfig',
];
const HAS_NO_SCRIPT = ['-e', '--eval', '-p', '--print', '-c', '--check', '-n'];

export function scriptsIn({ words, cwd }: Invocation): string[] {
  const program = programOf(words);
  const args = splitFlags(words.slice(1));
  const isRunner = TEST_RUNNER.test(program);
  const loaders = isRunner
    ? [...LOADS_A_FILE, '-c']
    : INTERPRETER.test(program)
      ? LOADS_A_FILE
      : program === 'make'
        ? ['-f']
        : ['--config'];
  const files = [
    ...words.slice(0, 1).filter((word) => /[/\\]/.test(word)),
    ...args.filter((_, at) => loaders.includes(args[at - 1] ?? '')),
    ...(examinerOf(words)
      ? args.filter((_, at) => NAMES_SETTINGS.includes(args[at - 1] ?? ''))
      : executedBy(program, args)),
  ];
  return files.map((file) => {
    const named = file.replaceAll('\\', '/').replace(/::.*/, '');
    return path.isAbsolute(named) ? named : path.posix.join(cwd, named);
  });
}

function executedBy(program: string, args: string[]): string[] {
  const operands = args.filter((word, at) => !word.startsWith('-') && !TAKES_A_VALUE.includes(args[at - 1] ?? ''));
  if (TEST_RUNNER.test(program)) return operands;
  if (program === 'go' && args[0] === 'run') return operands.filter((word) => word.endsWith('.go'));
  if (!INTERPRETER.test(program)) return [];

  const [script, ...rest] = operands[0] === 'run' ? operands.slice(1) : operands;
  if (script === undefined) return [];
  const flags = args.slice(0, args.indexOf(script));
  if (flags.some((flag) => HAS_NO_SCRIPT.includes(flag))) return [];
  if (flags.includes('-m')) return moduleFiles(script, rest);
  if (flags.includes('--test') || script === 'test') return [script, ...rest];
  // Node adds the extension itself.
  return program === 'node' && path.posix.extname(script) === '' ? [`${script}.js`] : [script];
}

function moduleFiles(module: string, operands: string[]): string[] {
  const filesOf = (name: string): string[] => ['.py', '/__main__.py'].map((end) => name.replaceAll('.', '/') + end);
  const runsTests = module === 'pytest' || module === 'unittest';
  return runsTests ? operands.flatMap((name) => [name, ...filesOf(name)]) : filesOf(module);
}
