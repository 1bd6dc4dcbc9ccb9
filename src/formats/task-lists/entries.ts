// Which entries of a Markdown list are work, which are criteria, and which boxes are not to be done.
import type { Line } from './lines';
import type { Entry, Section } from './outline';
import type { Edit, ListedTask } from './task-list';
import { headsCriteria, headsOutOfScope, isNumberedTask, isStruck, isTaggedOutOfScope } from './titles';

export function titleOf(line: Line): string {
  return line.box?.title ?? line.heading?.title ?? '';
}

/** The headings down to a section, without the document's title. */
export function trailOf(section: Section | null, title: Section | undefined): string[] {
  return !section?.head || section === title ? [] : [...trailOf(section.parent, title), titleOf(section.head)];
}

/** The headings and the caption over an entry. The document's title counts only for a box right under it. */
function placeOf({ head, section, caption }: Entry, title: Section | undefined): string[] {
  const headings =
    section === title && section.head && !head.heading ? [titleOf(section.head)] : trailOf(section, title);
  return caption ? [...headings, caption] : headings;
}

export function isCriterion(entry: Entry, title: Section | undefined): boolean {
  return !entry.head.heading && placeOf(entry, title).some(headsCriteria) && !isOutOfScope(entry, title);
}

export function isOutOfScope(entry: Entry, title: Section | undefined): boolean {
  const own = titleOf(entry.head);
  const isSection = entry.head.heading !== null && !isNumberedTask(own);
  return placeOf(entry, title).some(headsOutOfScope) || (isSection ? headsOutOfScope : isTaggedOutOfScope)(own);
}

/** Its lines with a box, but for those that are struck through or out of scope. */
export function wantedBoxes({ head, body }: Entry): Line[] {
  if (isStruck(titleOf(head))) return [];
  let isInScope = true;
  return [head, ...body].filter((line) => {
    if (line.heading && line !== head) isInScope = !headsOutOfScope(line.heading.title);
    return line.box && isInScope && !isStruck(line.box.title) && !isTaggedOutOfScope(line.box.title);
  });
}

export function openBoxes(entry: Entry): NonNullable<Line['box']>[] {
  return wantedBoxes(entry).flatMap(({ box }) => (box && !box.done ? box : []));
}

/** A task with no box is given one. */
export function ticksOf(entry: Entry): Edit[] {
  const { head, body } = entry;
  if (wantedBoxes(entry).length > 0) return openBoxes(entry).map(({ start, end }) => ({ start, end, text: 'x' }));
  const marks = /^#+ +/.exec(head.text)?.[0];
  const at = marks === undefined ? (body[0] ?? head).end : head.start + marks.length;
  return [{ start: at, end: at, text: marks === undefined ? '\n\n- [x] Done' : '[x] ' }];
}

export function exclusionOf(entry: Entry, title: Section | undefined): ListedTask['excluded'] {
  const { head, body } = entry;
  const boxes = [head, ...body].flatMap(({ box }) => box ?? []);
  if (isOutOfScope(entry, title)) return { why: 'out of scope', holdsBack: false };
  const isDropped =
    [...trailOf(entry.section, title), titleOf(head)].some(isStruck) ||
    (boxes.length > 0 && boxes.every((box) => isStruck(box.title)));
  return isDropped ? { why: 'struck through', holdsBack: false } : undefined;
}
