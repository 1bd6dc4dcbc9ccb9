// What a manifest declares, in a form that is the same however the file is laid out or ordered.
import path from 'node:path';
import { isTable, JSON_FORMAT, parseTable, TOML_FORMAT, valueAt, type Format } from './tables';
import { NODE_LOCKFILES } from './toolchains';

export type ManifestKind = 'package.json' | 'requirements' | 'pyproject.toml' | 'Gemfile' | 'go.mod' | 'Cargo.toml';

interface Manifest {
  lockfiles: string[];
  /** Null when the text is malformed. */
  declared(text: string): string[] | null;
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
  requirements: { lockfiles: [], declared: (text) => linesLike(text, /(?:^|\s)#.*/, /./) },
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

export function declaredIn(kind: ManifestKind, text: string | null): string[] | null {
  return MANIFESTS[kind].declared(text ?? '')?.sort() ?? null;
}

/** The names of the manifests that `file` is the lockfile of. */
export function manifestsLockedBy(file: string): string[] {
  return MANIFEST_KINDS.filter((kind) => MANIFESTS[kind].lockfiles.includes(path.posix.basename(file)));
}

function under(format: Format, keys: string[]): Manifest['declared'] {
  return (text) => {
    const table = parseTable(format, text);
    return table && keys.flatMap((key) => leavesOf(key, valueAt(table, key)));
  };
}

function leavesOf(key: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(key, item));
  if (isTable(value)) return Object.entries(value).flatMap(([name, inner]) => leavesOf(`${key}.${name}`, inner));
  return value === undefined ? [] : [`${key}=${JSON.stringify(value)}`];
}

function linesLike(text: string, ignored: RegExp, wanted: RegExp): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(ignored, '').replace(/\s+/g, ' ').trim())
    .filter((line) => wanted.test(line));
}
