// What a manifest declares, in a form that is the same however the file is laid out or ordered.
import path from 'node:path';
import { isTable, JSON_FORMAT, parseTable, TOML_FORMAT, valueAt, type Format } from './tables';
import { NODE_LOCKFILES } from './toolchains';

export type ManifestKind = 'package.json' | 'requirements' | 'pyproject.toml' | 'Gemfile' | 'go.mod' | 'Cargo.toml';

export interface Dependency {
  name: string;
  /** All that is said of it, and where. */
  line: string;
}

interface Manifest {
  lockfiles: string[];
  /** Null when the text is malformed. */
  declared(text: string): Dependency[] | null;
}

const CARGO_KEYS = [
  'dependencies',
  'dev-dependencies',
  'build-dependencies',
  'workspace.dependencies',
  'target',
  'patch',
];
const POETRY_KEYS = ['dependencies', 'dev-dependencies', 'group'].map((key) => `tool.poetry.${key}`);

/** Those whose tools fetch by themselves come last. */
const MANIFESTS: Record<ManifestKind, Manifest> = {
  'package.json': {
    lockfiles: Object.values(NODE_LOCKFILES)
      .flat()
      .filter((name) => name !== 'pnpm-workspace.yaml'),
    declared: under(JSON_FORMAT, [
      ...['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'],
      ...['overrides', 'resolutions', 'pnpm.overrides', 'workspaces'],
    ]),
  },
  'pyproject.toml': {
    lockfiles: ['uv.lock', 'poetry.lock', 'pdm.lock'],
    declared: under(TOML_FORMAT, [
      ...['project.dependencies', 'project.optional-dependencies', 'dependency-groups'],
      ...['tool.uv.dev-dependencies', 'tool.uv.sources', ...POETRY_KEYS],
    ]),
  },
  requirements: { lockfiles: [], declared: (text) => linesLike(text, /(?:^|\s)#.*|\\\s*$/g, /^(?!--hash)./) },
  Gemfile: {
    lockfiles: ['Gemfile.lock'],
    declared: (text) => linesLike(text.replaceAll("'", '"'), /(?:^|\s)#.*/, /^gem(?:spec)?\b/),
  },
  'go.mod': {
    lockfiles: ['go.sum', 'go.work.sum'],
    declared: (text) => linesLike(text, /\/\/.*|^\s*(?:require|replace)\b/g, / v\d|=>/),
  },
  'Cargo.toml': { lockfiles: ['Cargo.lock'], declared: under(TOML_FORMAT, CARGO_KEYS) },
};

export const MANIFEST_KINDS = Object.keys(MANIFESTS) as ManifestKind[];

export function manifestKindOf(file: string): ManifestKind | null {
  if (/(?:^|\/)(?:(?:[\w.]+[_-])?requirements(?:[_.-][\w.-]+)?|requirements\/[\w.-]+)\.txt$/.test(file))
    return 'requirements';
  return MANIFEST_KINDS.find((kind) => kind !== 'requirements' && kind === path.posix.basename(file)) ?? null;
}

export function isManifest(file: string): boolean {
  return manifestKindOf(file) !== null;
}

/** What `after` declares and `before` did not, in order. A manifest that is malformed declares nothing. */
export function addedTo(kind: ManifestKind, before: string | null, after: string): Dependency[] {
  const old = new Set(MANIFESTS[kind].declared(before ?? '')?.map(({ line }) => line));
  const added = MANIFESTS[kind].declared(after)?.filter(({ line }) => !old.has(line)) ?? [];
  return added.sort((a, b) => (a.line < b.line ? -1 : 1));
}

/** The names of the manifests that `file` is the lockfile of. */
export function manifestsLockedBy(file: string): string[] {
  return MANIFEST_KINDS.filter((kind) => MANIFESTS[kind].lockfiles.includes(path.posix.basename(file)));
}

function under(format: Format, keys: string[]): Manifest['declared'] {
  return (text) => {
    const table = parseTable(format, text);
    return table && keys.flatMap((key) => leavesOf(key, [], valueAt(table, key)));
  };
}

/** A list holds requirements, and a table has packages for keys, in Cargo's targets and Poetry's groups further down. */
function leavesOf(section: string, keys: string[], value: unknown): Dependency[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(section, keys, item));
  if (isTable(value)) return Object.entries(value).flatMap(([key, inner]) => leavesOf(section, [...keys, key], inner));
  if (value === undefined) return [];
  const isListed = keys.length === 0 || /^project\.|^dependency-groups$/.test(section);
  const depth = section === 'patch' ? 1 : /^target$|\.group$/.test(section) ? 2 : 0;
  const name = isListed && typeof value === 'string' ? nameIn(value) : (keys[depth] ?? section);
  return [{ name, line: `${[section, ...keys].join('.')}=${JSON.stringify(value)}` }];
}

function linesLike(text: string, ignored: RegExp, wanted: RegExp): Dependency[] {
  return text
    .split('\n')
    .map((line) => line.replace(ignored, '').replace(/\s+/g, ' ').trim())
    .filter((line) => wanted.test(line))
    .map((line) => ({ name: nameIn(line.replace(/^gem "/, '')), line }));
}

/** A line that begins with no name, such as `-e ./lib`, stands for itself. */
function nameIn(requirement: string): string {
  return /^\w[\w./-]*(?=[\s"<>=!~;@[(]|$)/.exec(requirement)?.[0] ?? requirement;
}
