// Whether a change to a test file only adds to it. Then the old tests run as they were, and there is nothing to replay.
// Whatever is not known to be harmless counts as reaching them, which costs a replay and accuses nobody.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { essenceOf, isUnparsed, stringsIn } from '../source/code';
import { definitionsOf, importsOf, wordsIn } from '../source/declarations';
import type { Edit } from '../source/edits';
import { lineageOf } from '../source/lineage';
import { outlineOf, startOfDecorated, titleOf, type Outline } from '../source/outline';
import { blanked, closingBracket, contains, endOfIndented, type Span } from '../source/source-text';
import type { Definition } from './definition';

/** It can end or rig the process that runs the tests. */
const RIGS =
  /\bprocess\.(?:exit|reallyExit)\(|\bprocess\.on\(.exit|\bos\._exit\(|\bpytest\.exit\(|\batexit\b|\bos\.Exit\(|\bload_tests\b|\bassert\.\w+ *=[^=]/;
/** These outlast the test that they are in. `t.mock`, `monkeypatch` and `with patch` do not. */
const PATCHES =
  /\b(?:jest|vi)\.(?:mock|doMock|unstable_mockModule|spyOn|stub\w+|useFakeTimers|setSystemTime)\(|(?<!\.)\b(?:mock\.(?:method|module|getter|timers)|sinon\.(?:stub|replace)|setattr\(|global )|\b(?:Object|Reflect)\.(?:assign|set|defineProperty)\(|\b(?:vars|globals)\(|\.__(?:dict|code)__\b|\.mock(?:Return|Resolved|Implementation)\w*\(|\)\.start\(\)|\brequire\.cache\b|\bsys\.(?:modules|path)\b/;
/** A variable that is only another name for a module, or for something that was there. */
const ALIAS =
  /\b([\w$]+) *= *(?:(?:await )?(?:require|import|__import__|[\w.]*import_module)\("\s*"\)|[A-Za-z_$][\w$]*)[\w$.]*(?: as \w+)? *(?:;|$)/gm;
/** Names that a runner or the language calls unasked. */
const HOOK =
  /^(?:(?:set_?up|tear_?down|asyncSetUp|pytest)\w*|load_tests|init|TestMain|run|debug|fail\w*|_?_\w+__|_\w*[aA]ssert\w*|assert[A-Z_]\w*|mochaHooks|len|min|max|[_.*]?)$/i;
const ISOLATES_FILES = /^(?:jest|vitest|ava|tap|playwright|--test)$/;
const PRAGMA = /@[\w-]+|\bgo:|\+build|Output:/;

/** `added` are the change's new files, which an old one may have begun to import. */
export async function onlyAdds(edit: Edit, added: readonly Edit[]): Promise<boolean> {
  if (edit.before === null || edit.after === null) return false;
  if (/\.(?:snap|ambr)$/.test(edit.path)) return onlyAddsEntries(edit.before, edit.after);
  const { files, predecessors } = await lineageOf([edit]);
  const { before, after } = files[0] ?? {};
  if (!before || !after || isUnparsed(before) || isUnparsed(after)) return false;

  const oldWords = wordsIn(before.code);
  const isFree = (name: string): boolean => !oldWords.has(name) && !HOOK.test(name);
  const oldTitles = new Set(before.tests.map(titleOf));
  const kept = after.tests.filter((test) => predecessors.has(test) && oldTitles.has(titleOf(test)));
  const isApart = (span: Span): boolean =>
    !kept.some((test) => contains(test, span.start) || contains(span, test.start));
  // In Python a second test of the same name takes the place of the first.
  const tests = after.tests.filter(
    (test) => !kept.includes(test) && (after.ast !== null || !oldTitles.has(titleOf(test))),
  );
  const groups = after.groups.filter(({ name }) => after.ast !== null || isFree(name));
  const additions = [
    ...[...tests, ...groups].map(({ start, end }) => ({
      start: after.ast ? start : startOfDecorated(after.code, start),
      end,
    })),
    ...definitionsOf(after).filter(
      ({ names, start, end }) => names.every(isFree) && !after.code.slice(start, end).includes('autouse'),
    ),
  ].filter(isApart);
  const oldGroups = new Set(before.groups.map((group) => essenceOf(before, group)));
  const fresh = additions.filter((span) => !oldGroups.has(essenceOf(after, span)));
  if (fresh.some((span) => hasEffects(after, span)) || after.markers.some(({ kind }) => kind === 'focus')) return false;

  const oldComments = new Set(before.comments.map(({ start, end }) => before.text.slice(start, end)));
  const remarks = after.comments.filter(
    ({ start, end }) => !oldComments.has(after.text.slice(start, end)) && !PRAGMA.test(after.text.slice(start, end)),
  );
  const [oldTables, tables] = [
    tablesIn(before),
    tablesIn(after).filter(({ start }) => !fresh.some((span) => contains(span, start))),
  ];
  return (
    (await onlyAddsImports(before, after, isFree, added)) &&
    oldTables.every(({ rows }, at) => rows.every((row) => tables[at]?.rows.includes(row))) &&
    isDeepStrictEqual(restOf(before, oldTables), restOf(after, [...fresh, ...remarks, ...tables]))
  );
}

/** A new file reaches the old tests only through a process that it shares with them, or in place of a module. */
export async function reachesOtherFiles(
  { path: file, after }: Edit,
  { commands, modules }: Definition,
): Promise<boolean> {
  if (file.includes('__mocks__/') || modules.has(/(\w+)(?:\/__init__)?\.py$/.exec(file)?.[1] ?? '')) return true;
  if (RIGS.test(after ?? '') || (path.posix.basename(file) === '__init__.py' && after?.trim() !== '')) return true;
  const outline = await outlineOf(file, after);
  if (
    outline === null ||
    (outline.ast && commands.some(({ words }) => words.some((word) => ISOLATES_FILES.test(path.posix.basename(word)))))
  )
    return false;
  const outside = blanked(outline.code, [...outline.groups, ...outline.tests]);
  return (
    /^(?:(?:before|after)(?:Each|All)?|func (?:init|TestMain))\(/m.test(outside) ||
    hasEffects(outline, { start: 0, end: outline.code.length })
  );
}

/** It patches something, or assigns to what it has not made itself. */
function hasEffects(outline: Outline, { start, end }: Span): boolean {
  const code = outline.code.slice(start, end);
  if (RIGS.test(outline.uncommented.slice(start, end)) || PATCHES.test(code)) return true;
  const isPython = outline.language.name === 'python';
  const own = blanked(outline.code, importsOf(outline)).slice(start, end);
  const declares = isPython
    ? /^\s*([\w, ]+)=|\bas +(\w+)|\bdef \w+(\([^)]*\))/gm
    : /\b(?:const|let|var) +(?:mut +)?([\w$]+|\{[^}]*\}|\[[^\]]*\])|([\w, ]+):=|(\([^()]*\)|\w+) *=>|\bfunc\w* *[\w ]*(\([^()]*\))/g;
  const locals = wordsIn(
    `this exports module _ ${Array.from(own.matchAll(declares), (match) => match.slice(1).join(' ')).join(' ')}`,
  );
  const aliases = new Set(Array.from(own.matchAll(ALIAS), ([, name]) => name));
  const targets = code.matchAll(
    /(?:^|[;{]|=>)[ \t]*(?:delete +([\w$]+)|\(?([\w$]+)(?: as \w+\))?((?:\.[\w$]+|\[[^\]\n]*\]|\("\s*"\))*)(?: *[-+]?=(?![=>])|\.(?:pop|shift|splice|clear)\())/gm,
  );
  return [...targets].some(([, deleted, root = deleted ?? '', members]) =>
    members === ''
      ? !isPython && !locals.has(root) && !isSetForEachTest(outline, root)
      : !locals.has(root) || aliases.has(root),
  );
}

function isSetForEachTest({ code }: Outline, name: string): boolean {
  return [...code.matchAll(/\bbeforeEach\(/g)].some(({ index, 0: head }) => {
    const hook = code.slice(index, closingBracket(code, index + head.length - 1));
    return [...hook.matchAll(/(?<![\w$.])([\w$]+) *=(?![=>])/g)].some(([, assigned]) => assigned === name);
  });
}

async function onlyAddsImports(
  before: Outline,
  after: Outline,
  isFree: (name: string) => boolean,
  added: readonly Edit[],
): Promise<boolean> {
  const entriesOf = (outline: Outline): { name: string; origin: string }[] =>
    importsOf(outline).flatMap((one) =>
      one.bindings.length > 0 ? one.bindings : [{ name: '', origin: essenceOf(outline, one) }],
    );
  const [old, now] = [entriesOf(before), entriesOf(after)];
  const fresh = now.filter(({ origin }) => !old.some((one) => one.origin === origin));
  if (
    now.length - fresh.length < old.length ||
    !old.every(({ origin }) => now.some((one) => one.origin === origin)) ||
    !fresh.every(({ name }) => isFree(name))
  )
    return false;
  const imported = added.filter(({ path: file }) =>
    fresh.some(({ origin }) => origin.includes(path.posix.parse(file).name)),
  );
  const outlines = await Promise.all(imported.map((edit) => outlineOf(edit.path, edit.after)));
  return outlines.every((outline) => !outline || !hasEffects(outline, { start: 0, end: outline.code.length }));
}

/** Its lines without `cuts` and the imports, and the strings in them, whose spaces count. */
function restOf(outline: Outline, cuts: readonly Span[]): string[] {
  const all = [...cuts, ...importsOf(outline)];
  const isIndented = outline.language.name === 'python';
  const lines = blanked(outline.text, all)
    .replace(/(?<=[[{])\s+(?=[\]}])/g, '')
    .split('\n')
    .map((line) => ((isIndented ? /^\s*/.exec(line)?.[0] : '') ?? '') + line.replace(/\s/g, ''));
  const strings = stringsIn(outline, { start: 0, end: outline.text.length }).filter(
    ({ start }) => !all.some((cut) => contains(cut, start)),
  );
  return [...lines.filter((line) => !/^\s*;?$/.test(line)), ...strings.map(({ value }) => value)];
}

const ITERATED = String.raw`(?:\.(?:each|for)(?:<[^()]*>)?\(|\bparametrize\(\s*(?:"\s*"|[[(]["\s,]*[\])]),|\bfor\b[^\n;]*?\b(?:of|in|range))\s*`;

/** The insides of the lists that tests are made from or loop over. A list that a test compares with is not one. */
function tablesIn(outline: Outline): (Span & { rows: string[] })[] {
  const { code } = outline;
  const isOnlyIterated = (name: string): boolean => {
    const count = (pattern: string): number => code.match(new RegExp(pattern, 'g'))?.length ?? 0;
    return (
      count(String.raw`${ITERATED}${name}\b(?![.[])|\b${name}\.forEach\(`) === count(String.raw`(?<!\.)\b${name}\b`) - 1
    );
  };
  const opening = String.raw`(?:(?:\[\]|map\[\w+\])(?:struct *\{[^{}]*\}|[\w.]+)\{|\[(?!\]))`;
  const starts = code.matchAll(new RegExp(String.raw`(?:${ITERATED}|\b(\w+)(?:: [^=\n]+| )?:?= *)${opening}`, 'g'));
  return (
    [...starts]
      .filter(({ 1: name }) => name === undefined || isOnlyIterated(name))
      .map(({ index, 0: head }) => {
        const inside = { start: index + head.length, end: closingBracket(code, index + head.length - 1) };
        const rows: string[] = [];
        for (let [start, at] = [inside.start, inside.start]; at <= inside.end; at++) {
          if (at < inside.end && '([{'.includes(code.charAt(at))) at = closingBracket(code, at);
          else if (code[at] === ',' || at === inside.end) {
            rows.push(essenceOf(outline, { start, end: at }));
            start = at + 1;
          }
        }
        return { ...inside, rows: rows.filter((row) => row !== '') };
      })
      // A loop that asserts nothing only arranges, and what it arranges is part of an old test.
      .filter(
        ({ start, end }) =>
          !/\bfor\b[^\n]*$/.test(code.slice(Math.max(0, start - 200), start)) ||
          /^[^]{0,300}?(?:assert|expect|\b(?:test|it|Run)\(|\bt\.)/.test(
            code.slice(end, endOfIndented(code, code.lastIndexOf('for', start))),
          ),
      )
  );
}

function onlyAddsEntries(before: string, after: string): boolean {
  const entriesOf = (text: string): string[] => text.split(/^(?=exports\[|# name: )/m).map((entry) => entry.trim());
  const [old, now] = [entriesOf(before), entriesOf(after)];
  const names = now.map((entry) => /^.*?(?:\] =|$)/m.exec(entry)?.[0]);
  return old.every((entry) => now.includes(entry)) && new Set(names).size === names.length;
}
