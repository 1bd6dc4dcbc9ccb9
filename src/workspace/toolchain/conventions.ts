// The type checks, linters and formatters that a project's settings show it to use, where no script runs them.
import path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { tsconfigIn } from './conduct';
import { exists } from './disk';
import { PYTHON_MANIFESTS, pythonCommand } from './python';
import { type Script, toolRunner } from './scripts';
import { declares, type Survey } from './survey';
import { isTable, parseTable, TOML_FORMAT, valueAt, YAML_FORMAT } from './tables';

/** `gofmt -l` exits with 0 whatever it lists. */
const GOFMT = ['sh', '-c', '! gofmt -l . | grep -v ^vendor/'];

export async function conventionalCommands(survey: Survey): Promise<string[][]> {
  return [...(await javascript(survey)), ...(await python(survey)), ...go(survey), ...(await cargo(survey))];
}

/** The hooks of pre-commit that run a command of the project's own, on all of it. Pre-commit itself would install. */
export async function localHooks(survey: Survey): Promise<Script[]> {
  return (await hooksOf(survey))
    .filter((hook) => /^(?:system|unsupported)$/.test(String(hook.language)) && hook.pass_filenames === false)
    .map(({ id, entry, args }) => ({
      name: String(id),
      command: [...parseArgsStringToArgv(String(entry)), ...(Array.isArray(args) ? args.map(String) : [])],
    }));
}

async function hooksOf({ text }: Survey): Promise<Record<string, unknown>[]> {
  const { repos } = parseTable(YAML_FORMAT, await text('.pre-commit-config.yaml')) ?? {};
  const tables = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isTable) : []);
  return tables(repos).flatMap(({ hooks }) => tables(hooks));
}

async function javascript(survey: Survey): Promise<string[][]> {
  const has = (pattern: RegExp): boolean => survey.names.some((name) => pattern.test(name));
  const { references, include } = await tsconfigIn(path.posix.join(survey.folder, 'tsconfig.json'), survey.files);
  // At the top of a workspace, a tsconfig.json is mostly a base for the members' own. Plain tsc cannot read .vue files.
  const isWhole = has(/^tsconfig\.json$/) && !references && (survey.members.length === 0 || include !== undefined);
  const found = [
    isWhole && declares(survey, 'typescript') && [declares(survey, 'vue-tsc') ? 'vue-tsc' : 'tsc', '--noEmit'],
    has(/^eslint\.config\./) && declares(survey, 'eslint') && ['eslint', '.'],
    has(/^biome\.jsonc?$/) && declares(survey, '@biomejs/biome') && ['biome', 'check', '.'],
  ];
  return found.flatMap((words) => (words ? [[...toolRunner(survey), ...words]] : []));
}

async function python(survey: Survey): Promise<string[][]> {
  const { names, text } = survey;
  const manifests = names.filter((name) => PYTHON_MANIFESTS.test(name) || /^\.?(?:ruff\.toml|mypy\.ini)$/.test(name));
  const settings = (await Promise.all(manifests.map(text))).join('\n');
  const hooks = (await hooksOf(survey)).map(({ id }) => id);
  const uses = (tool: string, ...files: string[]): boolean =>
    hooks.includes(tool) ||
    files.some((file) => names.includes(file)) ||
    new RegExp(`^\\[+(?:tool[.:])?${tool}[\\].]|(?:^\\s*|["'])${tool}(?:["'[]|\\s*[<>=~]=?|\\s*$)`, 'm').test(settings);
  const formatsWithRuff = hooks.includes('ruff-format') || /^\[(?:tool\.ruff\.)?format\]/m.test(settings);
  const venv = names.filter((name) => /^\.?venv$/.test(name) && !settings.includes('extend-exclude'));
  const found = [
    formatsWithRuff ? ['ruff', 'format', '--check', '.'] : uses('black') && ['black', '--check', '.'],
    !formatsWithRuff && uses('isort', '.isort.cfg') && !uses('ruff') && ['isort', '--check-only', '.'],
    (uses('ruff', 'ruff.toml', '.ruff.toml') || hooks.includes('ruff-check')) && ['ruff', 'check', '--no-fix', '.'],
    uses('flake8', '.flake8') && ['flake8', ...venv.slice(0, 1).map((name) => `--extend-exclude=${name}`)],
    uses('mypy', 'mypy.ini', '.mypy.ini')
      ? [
          'mypy',
          ...(/^(?:files|packages|modules) *=/m.test(sectionOf('mypy', settings)) ? [] : [await sourceFolder(survey)]),
        ]
      : uses('basedpyright')
        ? ['basedpyright']
        : uses('pyright', 'pyrightconfig.json')
          ? ['pyright']
          : uses('ty', 'ty.toml') && ['ty', 'check'],
  ];
  return Promise.all(found.filter((words) => words !== false).map((words) => pythonCommand(words, survey)));
}

function sectionOf(tool: string, settings: string): string {
  return settings.split(/^(?=\[)/m).find((part) => new RegExp(`^\\[(?:tool\\.)?${tool}\\]`).test(part)) ?? '';
}

/** All of a repository is seldom meant to be typed: its documentation and examples hold modules of the same name. */
async function sourceFolder({ names, here, text }: Survey): Promise<string> {
  if (names.includes('src') && !names.includes('Cargo.toml')) return 'src';
  const project = parseTable(TOML_FORMAT, await text('pyproject.toml')) ?? {};
  const name = valueAt(project, 'project.name') ?? valueAt(project, 'tool.poetry.name');
  const module = typeof name === 'string' ? name.toLowerCase().replace(/\W/g, '_') : null;
  return module !== null && (await exists(path.join(here, module, '__init__.py'))) ? module : '.';
}

function go({ names }: Survey): string[][] {
  if (!names.includes('go.mod')) return [];
  const lints = names.some((name) => name.startsWith('.golangci.')) ? [['golangci-lint', 'run', '--fix=false']] : [];
  return [...(process.platform === 'win32' ? [] : [GOFMT]), ['go', 'vet', './...'], ...lints];
}

/** Clippy's warnings fail only a project whose own workflows say so. Benchmarks may need nightly Rust, and stay out. */
async function cargo({ names, files }: Survey): Promise<string[][]> {
  if (!names.includes('Cargo.toml')) return [];
  const workflows = (await files.list('.github/workflows')).map((name) => files.read(`.github/workflows/${name}`));
  const isStrict = /clippy.*(?:-D ?|--deny[ =])warnings/.test((await Promise.all(workflows)).join('\n'));
  return [
    ['cargo', 'fmt', '--all', '--check'],
    ['cargo', 'clippy', ...(isStrict ? ['--', '-D', 'warnings'] : [])],
  ];
}
