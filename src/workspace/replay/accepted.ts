// What the person has accepted is left out of the old checks, and nothing else is.
import type { Waiver } from '../../core/model/readings';
import type { Originals } from '../../core/model/steps';
import { DELETING_RULES, SKIPPING_RULES } from '../../core/proof/reports';
import { importsOf, wordsIn } from '../source/declarations';
import type { Edit } from '../source/edits';
import { itemOf, outlineOf, startOfDecorated, type Outline } from '../source/outline';
import { blanked, contains, rewritten, type Span } from '../source/source-text';

const FROM_A_REPLAY = ['changed-to-fit', 'fewer-tests'];
const ENDS_A_TEST = [...DELETING_RULES, ...SKIPPING_RULES, 'no-assertion'];

/** A replay judges a whole file, so one that it objected to and that was accepted counts from then on. */
export function sinceAccepted(originals: Originals, waivers: readonly Waiver[]): Originals {
  const accepted = (file: string): string | null | undefined =>
    waivers.findLast((one) => one.file === file && FROM_A_REPLAY.includes(one.rule))?.tree;
  return Object.fromEntries(Object.entries(originals).map(([file, reference]) => [file, accepted(file) ?? reference]));
}

/** The old text without the tests that may go. Null when those are all that it had. */
export async function withoutAccepted(edit: Edit, waivers: readonly Waiver[]): Promise<Edit | null> {
  const titles = waivers
    .filter(({ rule, file }) => ENDS_A_TEST.includes(rule) && (file === edit.path || edit.after === null))
    .flatMap(({ items }) => items);
  const outline = titles.length > 0 ? await outlineOf(edit.path, edit.before) : null;
  const gone = outline?.tests.filter((test) => titles.includes(itemOf(test, outline.tests))) ?? [];
  if (outline === null || gone.length === 0) return edit;
  const left = outline.tests.filter((test) => !gone.some((one) => contains(one, test.start)));
  if (left.length === 0) return null;

  // Some runners fail on a group that is empty.
  const emptied = outline.groups.filter(
    (group) => gone.some((test) => contains(group, test.start)) && !left.some((test) => contains(group, test.start)),
  );
  const cuts = [...gone, ...(outline.ast ? emptied : [])].map((span) => wholeOf(outline, span));
  const nothing = (piece: string): string =>
    outline.ast ? 'void 0' : outline.language.name === 'python' ? `${/^[ \t]*/.exec(piece)?.[0] ?? ''}pass` : '';
  const unused = importsOnlyFor(outline, cuts);
  return {
    ...edit,
    before: rewritten(outline.text, [...cuts, ...unused], (piece, span) =>
      unused.includes(span) ? '' : nothing(piece),
    ),
  };
}

function wholeOf({ ast, code, language }: Outline, { start, end }: Span): Span {
  if (ast) return { start, end };
  const closing = language.name === 'ruby' ? /^\s*end\b/.exec(code.slice(end))?.[0] : '';
  return { start: startOfDecorated(code, start), end: end + (closing?.length ?? 0) };
}

/** What they imported may have gone with them, and Go refuses an import that nothing uses. */
function importsOnlyFor(outline: Outline, cuts: Span[]): Span[] {
  const imports = importsOf(outline);
  const [used, stillUsed] = [
    wordsIn(blanked(outline.code, imports)),
    wordsIn(blanked(outline.code, [...imports, ...cuts])),
  ];
  return imports.flatMap((one) => {
    const unused = one.bindings.filter(({ name }) => used.has(name) && !stillUsed.has(name));
    if (unused.length > 0 && unused.length === one.bindings.length) return [one];
    const isBracketed = /[({]/.test(outline.code.slice(one.start, one.end));
    const lastKept = one.bindings.findLast((binding) => !unused.includes(binding));
    // Without brackets, Python allows no comma after the last name.
    return unused.map(({ start, end }) =>
      !isBracketed && lastKept && lastKept.end < start
        ? { start: lastKept.end, end: one.end }
        : { start, end: end + (/^\s*,\s*/.exec(outline.code.slice(end))?.[0].length ?? 0) },
    );
  });
}
