// Files of which only a part defines the checks. A replay puts that part back and keeps the rest as it is now.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { rustTestModules } from '../source/code';
import type { Span } from '../source/source-text';
import {
  isTable,
  JSON_FORMAT,
  parseTable,
  TOML_FORMAT,
  valueAt,
  YAML_FORMAT,
  type Format,
  type Table,
} from '../toolchain/tables';
import { isPlaceholder } from '../toolchain/toolchains';

export interface Part {
  /** `after`, with the guarded part as it was `before`. When that part is the same, it is `after` itself. */
  putBack(before: string, after: string): string;
  /** Finds the lines of the part, to point a finding at. */
  begins: RegExp;
}

const PACKAGE_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig', 'eslintIgnore', 'prettier', 'xo'];
const PYTHON_TOOLS = [
  'pytest',
  'coverage',
  'tox',
  'mypy',
  'ruff',
  'pyright',
  'basedpyright',
  'ty',
  'pylint',
  'black',
  'isort',
];
const PYTHON_KEYS = PYTHON_TOOLS.map((tool) => `tool.${tool}`);
const PNPM_KEYS = ['bail', 'scriptShell', 'nodeOptions', 'enablePrePostScripts'];
const CARGO_KEYS = [
  'test',
  'package.autotests',
  'lib.test',
  'lib.doctest',
  'lib.harness',
  'workspace.default-members',
  'lints',
  'workspace.lints',
];

const PARTS: [name: RegExp, part: Part][] = [
  [
    /^pyproject\.toml$/,
    {
      putBack: keys(TOML_FORMAT, PYTHON_KEYS),
      begins: new RegExp(String.raw`^\[tool\.(?:${PYTHON_TOOLS.join('|')})\b`, 'm'),
    },
  ],
  [
    /^Cargo\.toml$/,
    {
      putBack: keys(TOML_FORMAT, CARGO_KEYS),
      begins: /^\[\[test\]\]|^\[(?:workspace\.)?lints|^(?:autotests|test|doctest|harness|default-members)\b/m,
    },
  ],
  [
    /^pnpm-workspace\.yaml$/,
    { putBack: keys(YAML_FORMAT, PNPM_KEYS), begins: new RegExp(`^(?:${PNPM_KEYS.join('|')}):`, 'm') },
  ],
  [/^setup\.cfg$/, { putBack: spans(iniSections), begins: /^\[(?:tool:pytest|coverage:|flake8|mypy)/m }],
  [/\.rs$/, { putBack: spans(rustTestModules), begins: /#\[cfg\(.*\btest\b|\bmod tests\b/ }],
  [
    /^pom\.xml$/,
    switches(
      /<(skipTests|maven\.test\.[\w.]+|testFailureIgnore|skip|exclude|include|excludedGroups|groups|test)>[^<]*<\/\1>/g,
    ),
  ],
  [
    /^build\.gradle(?:\.kts)?$/,
    switches(
      /\b(?:[\w.]*(?:ignoreFailures|[Ee]nabled) *= *\w+|onlyIf *\{[^{}]*\}|(?:exclude(?:Tags|TestsMatching)?|include(?:Tags|TestsMatching)) *\(?(["'])[^"'\n]*\1\)?)/g,
    ),
  ],
  [/\.(?:cs|fs|vb)proj$/, switches(/<(IsTestProject|VSTestTestCaseFilter)>[^<]*<\/\1>|<Compile Remove="[^"]*" *\/>/g)],
];

/** `builds` names the scripts of a package that only build what the checks then test. They are work like any other. */
export function partOf(file: string, builds: readonly string[] = []): Part | null {
  const name = path.posix.basename(file);
  if (name === 'package.json') {
    const putBack = keys(JSON_FORMAT, PACKAGE_KEYS, (old, restored) => withOldScripts(old, restored, builds));
    return { putBack, begins: /"(?:scripts|jest|mocha|ava|tap|c8|nyc)"/ };
  }
  return PARTS.find(([pattern]) => pattern.test(name))?.[1] ?? null;
}

/** Settings under dotted keys. A file that no longer parses goes back whole. */
function keys(format: Format, guarded: string[], more?: (old: Table, restored: Table) => void): Part['putBack'] {
  return (before, after) => {
    const [old, now, restored] = [before, after, after].map((text) => parseTable(format, text));
    if (!old) return after;
    if (!now || !restored) return before;
    for (const key of guarded) setAt(restored, key.split('.'), valueAt(old, key));
    more?.(old, restored);
    return isDeepStrictEqual(restored, now) ? after : format.stringify(restored);
  };
}

function setAt(table: Table, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    const inner = value === undefined ? table[key] : (table[key] ??= {});
    if (isTable(inner)) setAt(inner, rest, value);
  } else if (value === undefined) {
    Reflect.deleteProperty(table, key);
  } else {
    table[key] = value;
  }
}

/** A new script weakens no old one, unless the package manager runs it along with an old one. */
function withOldScripts(old: Table, restored: Table, builds: readonly string[]): void {
  const entries = (table: Table): [string, unknown][] => (isTable(table.scripts) ? Object.entries(table.scripts) : []);
  const kept = new Map(
    entries(old).filter(
      ([name, script]) => !builds.includes(name) && typeof script === 'string' && !isPlaceholder(script),
    ),
  );
  const others = entries(restored).filter(([name]) => !kept.has(name.replace(/^(?:pre|post)/, '')));
  if (kept.size > 0) restored.scripts = Object.fromEntries([...others, ...kept]);
}

/** Stretches of text that may stand anywhere in the file, so the old ones go at its end. */
function spans(find: (text: string) => Span[]): Part['putBack'] {
  return (before, after) => {
    const [old, now] = [find(before), find(after)];
    const oldTexts = old.map(({ start, end }) => before.slice(start, end).trim());
    if (
      isDeepStrictEqual(
        oldTexts,
        now.map(({ start, end }) => after.slice(start, end).trim()),
      )
    )
      return after;
    const rest = now.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), after);
    return `${[rest, ...oldTexts].join('\n')}\n`;
  };
}

function iniSections(text: string): Span[] {
  const sections = text.matchAll(/^\[(?:tool:pytest|coverage:|flake8|mypy).*(?:\r?\n(?!\[).*)*/gm);
  return Array.from(sections, (match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Settings that turn tests off, in a build file that is too free in form to take apart. New ones are dropped. */
function switches(pattern: RegExp): Part {
  return {
    putBack: (before, after) => after.replace(pattern, (setting) => (before.includes(setting) ? setting : '')),
    begins: pattern,
  };
}
