// Files of which only a part defines the checks. A replay puts that part back and keeps the rest as it is now.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SYNTAX } from '../source/languages';
import { closingBracket, withoutText } from '../source/source-text';
import { isTable, JSON_FORMAT, parseTable, TOML_FORMAT, valueAt, type Format, type Table } from '../toolchain/tables';
import { isPlaceholder } from '../toolchain/toolchains';

export interface Part {
  /** `after`, with the guarded part as it was `before`. When that part is the same, it is `after` itself. */
  putBack(before: string, after: string): string;
  /** Finds the lines of the part, to point a finding at. */
  begins: RegExp;
}

const PACKAGE_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig'];
const PYTHON_KEYS = ['pytest', 'coverage', 'tox', 'mypy', 'ruff', 'pyright'].map((tool) => `tool.${tool}`);
const CARGO_KEYS = ['test', 'package.autotests', 'lib.test', 'lib.doctest', 'lib.harness', 'workspace.default-members'];

const PARTS: [name: RegExp, part: Part][] = [
  [
    /^package\.json$/,
    { putBack: keys(JSON_FORMAT, PACKAGE_KEYS, withOldScripts), begins: /"(?:scripts|jest|mocha|ava|tap|c8|nyc)"/ },
  ],
  [
    /^pyproject\.toml$/,
    { putBack: keys(TOML_FORMAT, PYTHON_KEYS), begins: /^\[tool\.(?:pytest|coverage|tox|mypy|ruff|pyright)/m },
  ],
  [
    /^Cargo\.toml$/,
    {
      putBack: keys(TOML_FORMAT, CARGO_KEYS),
      begins: /^\[\[test\]\]|^(?:autotests|test|doctest|harness|default-members)\b/m,
    },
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

export function partOf(file: string): Part | null {
  const name = path.posix.basename(file);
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
function withOldScripts(old: Table, restored: Table): void {
  const entries = (table: Table): [string, unknown][] => (isTable(table.scripts) ? Object.entries(table.scripts) : []);
  const kept = new Map(entries(old).filter(([, script]) => typeof script === 'string' && !isPlaceholder(script)));
  const others = entries(restored).filter(([name]) => !kept.has(name.replace(/^(?:pre|post)/, '')));
  if (kept.size > 0) restored.scripts = Object.fromEntries([...others, ...kept]);
}

type Span = [start: number, end: number];

/** Stretches of text that may stand anywhere in the file, so the old ones go at its end. */
function spans(find: (text: string) => Span[]): Part['putBack'] {
  return (before, after) => {
    const [old, now] = [find(before), find(after)];
    const oldTexts = old.map((span) => before.slice(...span).trim());
    if (
      isDeepStrictEqual(
        oldTexts,
        now.map((span) => after.slice(...span).trim()),
      )
    )
      return after;
    const rest = now.reduceRight((text, [start, end]) => text.slice(0, start) + text.slice(end), after);
    return `${[rest, ...oldTexts].join('\n')}\n`;
  };
}

function iniSections(text: string): Span[] {
  const sections = text.matchAll(/^\[(?:tool:pytest|coverage:|flake8|mypy).*(?:\r?\n(?!\[).*)*/gm);
  return Array.from(sections, (match) => [match.index, match.index + match[0].length]);
}

function rustTestModules(text: string): Span[] {
  const code = withoutText(text, SYNTAX.rust).code;
  const modules = code.matchAll(/^((?:#\[.*\]\s*)*)(?:pub(?:\(\w+\))? )?mod (\w+)\s*[{;]/gm);
  return [...modules]
    .filter(([, attributes = '', name]) => name === 'tests' || /cfg\((?:all\()?test\b/.test(attributes))
    .map(({ index, 0: head }) => {
      const last = index + head.length - 1;
      return [index, (head.endsWith(';') ? last : closingBracket(code, last)) + 1];
    });
}

/** Settings that turn tests off, in a build file that is too free in form to take apart. New ones are dropped. */
function switches(pattern: RegExp): Part {
  return {
    putBack: (before, after) => after.replace(pattern, (setting) => (before.includes(setting) ? setting : '')),
    begins: pattern,
  };
}
