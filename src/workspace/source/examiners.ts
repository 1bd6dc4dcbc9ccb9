// The tools that examine code without running it, however a command spells them.
import { programOf } from '../toolchain/invocations';

export type Concern = 'types' | 'lint' | 'format' | 'coverage';

export interface Examiner {
  /** Its programs, and those that wrap it and read the same settings. */
  names: RegExp;
  concerns: Concern[];
  /** The names of its settings files. */
  settings?: RegExp;
  /** Settings without which it does not run at all, so that a first one is no shortcut. */
  required?: RegExp;
}

export const EXAMINERS: Examiner[] = [
  {
    names: /^(?:(?:vue-|glint-)?tsc|tsgo|tspc|tsd|svelte-check|(?:astro|deno) check|nuxi typecheck)$/,
    concerns: ['types'],
    required: /^[jt]sconfig.*\.json$/,
  },
  { names: /^flow$/, concerns: ['types'], required: /^\.flowconfig$/ },
  { names: /^d?mypy$/, concerns: ['types'], settings: /^\.?mypy\.ini$/ },
  { names: /^(?:based)?pyright$/, concerns: ['types'], settings: /^pyrightconfig\.json$/ },
  { names: /^(?:ty|pyrefly)$/, concerns: ['types'], settings: /^(?:ty|pyrefly)\.toml$/ },
  {
    names: /^(?:eslint(?:_d)?|next lint|xo|standard)$/,
    concerns: ['lint'],
    settings: /^(?:\.eslintrc(?:\.\w+)?|\.eslintignore|eslint-suppressions\.json)$/,
    required: /^(?:eslint|xo)\.config\.\w+$/,
  },
  { names: /^oxlint$/, concerns: ['lint'], settings: /^\.oxlintrc\.json$/ },
  { names: /^stylelint$/, concerns: ['lint'], settings: /^(?:\.stylelint(?:rc.*|ignore)|stylelint\.config\.\w+)$/ },
  { names: /^biome$/, concerns: ['lint', 'format'], settings: /^biome\.jsonc?$/ },
  {
    names: /^prettier$/,
    concerns: ['format'],
    settings: /^(?:prettier\.config\.\w+|\.prettierrc(?:\.\w+)?|\.prettierignore|\.editorconfig)$/,
  },
  { names: /^ruff$/, concerns: ['lint', 'format'], settings: /^\.?ruff\.toml$/ },
  { names: /^flake8$/, concerns: ['lint'], settings: /^\.flake8$/ },
  { names: /^pylint$/, concerns: ['lint'], settings: /^\.?pylintrc(?:\.toml)?$/ },
  { names: /^(?:black|isort)$/, concerns: ['format'], settings: /^\.isort\.cfg$/ },
  {
    names: /^pre-commit$/,
    concerns: ['lint', 'format', 'types'],
    settings: /^(?:\.pre-commit-config\.yaml|\.?ruff\.toml|\.flake8|\.?mypy\.ini)$/,
  },
  {
    names: /^(?:golangci-lint|staticcheck|go vet)$/,
    concerns: ['lint'],
    settings: /^(?:\.golangci\.\w+|staticcheck\.conf)$/,
  },
  { names: /^(?:gof(?:mt|umpt)|goimports|go fmt|oxfmt|dprint)$/, concerns: ['format'] },
  { names: /^cargo[ -](?:clippy|check)$/, concerns: ['lint'], settings: /^\.?clippy\.toml$/ },
  { names: /^(?:cargo[ -]fmt|rustfmt)$/, concerns: ['format'], settings: /^\.?rustfmt\.toml$/ },
  { names: /^rubocop$/, concerns: ['lint'], settings: /^\.rubocop.*\.yml$/ },
];

/** The tool that a command starts: by any path, as a module of Python's, or as a file that Node is given. */
export function examinerOf(words: readonly string[]): Examiner | null {
  const isInterpreted = /^(?:node|python[\d.]*|py)$/.test(programOf(words));
  const at = isInterpreted
    ? words.findIndex((word, index) => words[index - 1] === '-m' || /node_modules[/\\]/.test(word))
    : 0;
  const rest = at === -1 ? [] : words.slice(at).filter((word) => !word.startsWith('+'));
  const name = programOf(rest).replace(/\.[cm]?js$|@.*/, '');
  return EXAMINERS.find(({ names }) => names.test(name) || names.test(`${name} ${rest[1] ?? ''}`)) ?? null;
}
