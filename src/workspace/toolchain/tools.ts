// The tools that Belay knows by name, and the kind of work that a script's name promises.
import { programOf } from './invocations';

/** Cheapest first. */
export const EXTRA_KINDS = ['format', 'lint', 'types'] as const;
export type ExtraKind = (typeof EXTRA_KINDS)[number];
export type Kind = ExtraKind | 'test' | 'build' | 'generate';

export interface Tool {
  /** Its program, and its subcommand if it has others that do something else. */
  name: string;
  kind: Kind;
  ecosystem: Ecosystem;
}

type Ecosystem = 'js' | 'python' | 'go' | 'cargo';

const NAMES: Record<Ecosystem, Partial<Record<Kind, string[]>>> = {
  js: {
    format: ['prettier', 'biome format', 'oxfmt', 'dprint check', 'dprint fmt'],
    lint: ['eslint', 'biome check', 'biome lint', 'biome ci', 'oxlint', 'xo', 'standard', 'stylelint', 'next lint'],
    types: ['tsc', 'vue-tsc', 'tsgo', 'svelte-check', 'tsd', 'flow check'],
    test: ['node --test', 'vitest', 'jest', 'mocha', 'ava', 'tap', 'uvu', 'jasmine', 'playwright test', 'bun test'],
    build: ['tsup', 'tsdown', 'unbuild', 'rollup', 'esbuild', 'webpack', 'vite build', 'next build'],
    generate: ['prisma generate', 'graphql-codegen', 'openapi-typescript', 'buf generate'],
  },
  python: {
    format: ['ruff format', 'black', 'isort'],
    lint: ['ruff check', 'flake8', 'pylint'],
    types: ['mypy', 'pyright', 'basedpyright', 'ty check'],
    test: ['pytest', 'unittest'],
  },
  go: {
    format: ['gofmt', 'go fmt', 'gofumpt', 'goimports'],
    lint: ['go vet', 'golangci-lint run', 'staticcheck'],
    test: ['go test'],
    build: ['go build'],
    generate: ['go generate'],
  },
  cargo: {
    format: ['cargo fmt'],
    lint: ['cargo clippy'],
    types: ['cargo check'],
    test: ['cargo test', 'cargo nextest run'],
    build: ['cargo build'],
  },
};

export const TOOLS = Object.entries(NAMES).flatMap(([ecosystem, kinds]) =>
  Object.entries(kinds).flatMap(([kind, names]) => names.map((name) => ({ name, kind, ecosystem }) as Tool)),
);

/** These write unless they are given one of their flags, the first of which is the usual one. */
export const CHECKING_FLAGS: Record<string, string[] | undefined> = {
  prettier: ['--check', '-c', '--list-different', '-l'],
  oxfmt: ['--check'],
  'ruff format': ['--check', '--diff'],
  black: ['--check'],
  isort: ['--check-only', '--check', '-c'],
  'cargo fmt': ['--check'],
  'go fmt': [],
  'dprint fmt': [],
};

/** The first that matches one of a name's words decides, so `test:types` checks types and `build:types` builds. */
const KINDS_BY_WORD: [Kind, RegExp][] = [
  ['generate', /^(?:gen|generate|codegen|typegen|protos?)$/],
  ['build', /^(?:build|compile|bundle)$/],
  ['types', /^(?:types?|typecheck|typechecks|typing|typescript|tsc|mypy|pyright)$/],
  ['format', /^(?:format|formatting|fmt|prettier|black)$/],
  ['test', /^(?:tests?|unit|e2e|spec|coverage|cov)$/],
  ['lint', /^(?:lint|eslint|stylelint|biome|ruff|flake8|vet|clippy|check|fix)$/],
];

export function kindOfName(name: string): Kind | null {
  const words = wordsIn(name);
  if (/^test\W(?:es)?lint$/.test(name)) return 'lint';
  return KINDS_BY_WORD.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0] ?? null;
}

/** Those of `type-check`, `lint:fix` and `buildAll`. */
export function wordsIn(name: string): string[] {
  return name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The command with its program by name alone, and without the `python -m` before a module. */
export function plainWords(words: readonly string[]): string[] {
  const program = programOf(words);
  return /^python[\d.]*$/.test(program) && words[1] === '-m' ? words.slice(2) : [program, ...words.slice(1)];
}

export function toolOf(words: readonly string[]): Tool | undefined {
  const [program, ...args] = plainWords(words);
  const line = program === 'node' && args.includes('--test') ? 'node --test ' : `${[program, ...args].join(' ')} `;
  return TOOLS.find(({ name }) => line.startsWith(`${name} `));
}
