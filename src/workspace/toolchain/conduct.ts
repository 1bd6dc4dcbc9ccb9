// What a command would do if it were run, as far as reading can tell.
import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import type { Files } from './disk';
import { commandsIn, type Invocation, invocationsIn, programOf } from './invocations';
import { readArguments } from './script-calls';
import type { Survey } from './survey';
import { isTable, valueAt } from './tables';
import { CHECKING_FLAGS, kindOfName, plainWords, toolOf, wordsIn } from './tools';

export interface Conduct {
  /** The commands that do its work. */
  leaves: Invocation[];
  /** Those, the commands that lead to them, and the lines of the shell scripts among them. */
  steps: Invocation[];
}

const IDLE = /^(?:echo|printf|true|false|:|exit|test|\[|set|export|grep|cat|tee|wc|sort|find|\d+)$/;
const MOVES_FILES = /^(?:rm|rimraf|del(?:-cli)?|premove|cp|mv|mkdir|touch|shx)$/;
export const CHANGING_FLAG = /^--(?:fix|fix-only|write|apply|apply-unsafe|in-place|update|watch|watchAll)(?:=true)?$/;
const WRITES =
  /^(?:sed (?:.* )?-i|go mod tidy|git (?:add|checkout|commit|restore|stash))| \d?>+(?!&|>| ?\/dev\/)| --(?:pack|output-file)\b/;
const WATCHER = /^(?:nodemon|chokidar|watchexec|onchange|entr|ptw)$/;
const DOWNLOADS =
  /^(?:(?:npm|pnpm|yarn|bun) (?:i|ci|install|add|dlx|x)|(?:uv )?pip\d? install|uv (?:sync|tool)|(?:poetry|pdm|cargo) install|go (?:install|get)|go run \S+@\S+|npx (?:-y|--yes|-p|--package\S*|\S+@\S+)|rustup|uvx|pipx|pnpx|curl|wget|docker|pre-commit|prek|tox|nox|hatch)(?: |$)/;
const PUBLISHING_WORD =
  /^(?:pre|post|un)?(?:publish|deploy(?:ment)?|release|migrat(?:e|ions?)|push|upload|ship|bump|seed)$/;
const PUBLISHER =
  /^(?:np|bumpp|gh-pages|gh|vercel|netlify|firebase|surge|serverless|sls|aws|gcloud|az|kubectl|helm|terraform|pulumi|fly(?:ctl)?|heroku|twine|goreleaser|alembic|flyway|scp|ssh)$/;

export async function conductOf(command: readonly string[], { folder, files }: Survey, cwd = '.'): Promise<Conduct> {
  const direct = await invocationsIn(command, path.posix.join(folder, cwd), files);
  const leaves = direct.filter(({ words, delegates }) => !delegates && !IDLE.test(words[0] ?? ''));
  const lines = (await Promise.all(leaves.map((leaf) => linesOfShellScript(leaf, files)))).flat();
  const inner = await Promise.all(lines.map((line) => invocationsIn(line.words, line.cwd, files)));
  return { leaves, steps: [...direct, ...inner.flat()] };
}

async function linesOfShellScript({ words, cwd }: Invocation, { read }: Files): Promise<Invocation[]> {
  const isGivenToShell = /^(?:ba|z|da)?sh$/.test(programOf(words));
  const file = words[Number(isGivenToShell)] ?? '';
  const text = isGivenToShell || /^[^/].*\//.test(file) ? ((await read(path.posix.join(cwd, file))) ?? '') : '';
  if (!isGivenToShell && !/^#!.*sh\b/.test(text)) return [];
  return commandsIn(text.replace(/^\s*#.*|\$\{\w+\}(?=\w)|\r/gm, ''), cwd);
}

/** It publishes, deploys or migrates, by the name of a script on the way or by what that calls. */
export function publishes({ steps }: Conduct): boolean {
  const saysSo = (name: string): boolean => wordsIn(name).some((word) => PUBLISHING_WORD.test(word));
  return steps.some(({ words, script = '' }) => {
    const [program = '', ...args] = plainWords(words);
    if (saysSo(script) || PUBLISHER.test(program)) return true;
    if (IDLE.test(program) || MOVES_FILES.test(program) || toolOf(words)) return false;
    const telling = args.filter((word) => !word.startsWith('-') || /^--(?:publish|deploy|push)(?!=never)/.test(word));
    return [program, ...telling].some(saysSo);
  });
}

export function watches({ steps }: Conduct): boolean {
  return steps.some(
    ({ words, script = '' }) =>
      WATCHER.test(programOf(words)) ||
      wordsIn(script).includes('watch') ||
      words.some((word) => /^(?:--watch(?:All)?(?:=true)?|watch)$/.test(word)) ||
      (toolOf(words)?.ecosystem === 'js' && toolOf(words)?.kind !== 'format' && words.includes('-w')),
  );
}

export function downloads({ steps }: Conduct): boolean {
  return steps.some(({ words }) => DOWNLOADS.test(plainWords(words).join(' ')));
}

/** It changes no file, and its exit status tells whether it found a fault. */
export async function onlyExamines({ steps }: Conduct, survey: Survey): Promise<boolean> {
  const canFail = steps.some(({ words }) => /^(?:grep|test|\[|exit)$/.test(words[0] ?? ''));
  for (const step of steps) {
    const { words, script = '' } = step;
    const tool = toolOf(words);
    const kinds = [tool?.kind, kindOfName(script)];
    if (kinds.includes('build') || kinds.includes('generate') || tool?.kind === 'test') return false;
    if (words.some((word) => CHANGING_FLAG.test(word)) || MOVES_FILES.test(programOf(words))) return false;
    if (WRITES.test(words.filter((word) => !word.includes(' ')).join(' '))) return false;
    if (!tool) continue;
    const needed = CHECKING_FLAGS[tool.name];
    if (words.includes('-w') || needed?.some((flag) => words.includes(flag)) === false) return false;
    if (tool.ecosystem === 'go' && tool.kind === 'format' && !canFail) return false;
    if (await writesBySettings(tool.name, step, survey)) return false;
  }
  return true;
}

export function isCompiler(name: string): boolean {
  return /^(?:tsc|vue-tsc|tsgo)$/.test(name);
}

async function writesBySettings(name: string, { words, cwd }: Invocation, survey: Survey): Promise<boolean> {
  const says = async (files: string[], setting: RegExp): Promise<boolean> =>
    setting.test((await Promise.all(files.map(survey.text))).join('\n'));
  if (name === 'ruff check')
    return !words.includes('--no-fix') && says(['pyproject.toml', 'ruff.toml', '.ruff.toml'], /^fix *= *true/m);
  if (name === 'golangci-lint run')
    return !words.includes('--fix=false') && says(['.golangci.yml', '.golangci.yaml'], /^ +fix: *true/m);
  if (!isCompiler(name) || words.some((word) => /^--noEmit$/i.test(word))) return false;
  const line = readArguments(words.slice(1), ['-p', '--project']);
  const projects = [...line.values('-p', '--project'), ...line.operands];
  const each = (projects.length > 0 ? projects : ['.']).map((project) =>
    emits(path.posix.join(cwd, project), line.has('-b', '--build'), survey.files),
  );
  return (await Promise.all(each)).includes(true);
}

async function emits(project: string, followsReferences: boolean, files: Files): Promise<boolean> {
  const file = project.endsWith('.json') ? project : path.posix.join(project, 'tsconfig.json');
  const { references, files: inputs } = await tsconfigIn(file, files);
  const referenced = followsReferences && Array.isArray(references) ? references.filter(isTable) : [];
  for (const one of referenced)
    if (await emits(path.posix.join(file, '..', String(one.path)), false, files)) return true;
  const onlyRefers = referenced.length > 0 && Array.isArray(inputs) && inputs.length === 0;
  return !onlyRefers && (await noEmitOf(file, files, [])) !== true;
}

async function noEmitOf(file: string, files: Files, seen: string[]): Promise<unknown> {
  const settings = await tsconfigIn(file, files);
  let value = valueAt(settings, 'compilerOptions.noEmit');
  for (const base of seen.includes(file) ? [] : [settings.extends].flat().reverse()) {
    if (typeof base !== 'string') continue;
    const place = path.posix.join(file, '..', base.startsWith('.') ? '' : 'node_modules', base);
    for (const name of [place, `${place}.json`, `${place}/tsconfig.json`])
      value ??= await noEmitOf(name, files, [...seen, file]);
  }
  return value;
}

export async function tsconfigIn(file: string, { read }: Files): Promise<Record<string, unknown>> {
  const settings: unknown = parseJsonc(((await read(file)) ?? '').trim());
  return isTable(settings) ? settings : {};
}
