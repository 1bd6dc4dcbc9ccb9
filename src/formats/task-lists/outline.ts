// Deals every line of a Markdown document to a task, or to what the document says outside its tasks.
import type { Line } from './lines';
import { bare, headsCriteria, headsOutOfScope, isNumberedTask, isTaskTitle } from './titles';

export interface Section {
  /** Null for what comes before the first heading. */
  head: Line | null;
  parent: Section | null;
  /** The lines under it that no task took. */
  prose: Line[];
}

/** The lines of one task: a heading with what is under it, or a top-level box with its sub-items. */
export interface Entry {
  head: Line;
  body: Line[];
  /** The section that it stands in. */
  section: Section | null;
  /** A line such as "Backend:" that introduces its box. */
  caption: string | null;
}

export function outline(lines: Line[]): { entries: Entry[]; sections: Section[] } {
  const sections = sectionsOf(lines);
  const byHeading = headingEntries(sections);
  const byBox = sections.flatMap(boxEntries);
  return {
    entries: [...byHeading, ...byBox].sort((a, b) => a.head.number - b.head.number),
    sections,
  };
}

function sectionsOf(lines: Line[]): Section[] {
  let current: Section = { head: null, parent: null, prose: [] };
  const sections = [current];
  for (const line of lines) {
    if (!line.heading) {
      current.prose.push(line);
      continue;
    }
    let parent = current;
    while (parent.parent && (parent.head?.heading?.level ?? 0) >= line.heading.level) parent = parent.parent;
    current = { head: line, parent, prose: [] };
    sections.push(current);
  }
  return sections;
}

/**
 * From the innermost outwards, a task heading takes the sections under it that no other has taken. It needs a box among
 * them, unless it is a `Task N` with no task inside. With tasks inside, their criteria do not make it one more.
 */
function headingEntries(sections: Section[]): Entry[] {
  const entries: Entry[] = [];
  const untaken = new Map(sections.map((section) => [section, [section]]));
  const holdsTasks = new Set<Section | null>();
  for (const section of sections.toReversed()) {
    const { head, parent } = section;
    if (!head?.heading || !parent) continue;
    const parts = untaken.get(section) ?? [];
    const { title } = head.heading;
    const counts = (part: Section): boolean => !holdsTasks.has(section) || !isAside(part, section);
    const hasBox = (): boolean =>
      parts.some((part) => (part.head?.box ?? part.prose.some(({ box }) => box)) && counts(part));
    const isTask =
      (head.box !== null || isTaskTitle(title)) && (hasBox() || (isNumberedTask(title) && !holdsTasks.has(section)));
    if (isTask || holdsTasks.has(section)) holdsTasks.add(parent);
    if (!isTask) {
      for (const part of parts) untaken.get(parent)?.push(part);
      continue;
    }
    const lines = parts.flatMap((part) => (part.head ? [part.head, ...part.prose] : part.prose));
    for (const part of parts) part.prose = [];
    entries.push({ head, body: lines.sort((a, b) => a.number - b.number).slice(1), section: parent, caption: null });
  }
  return entries;
}

/** Whether a heading on the way down from `top` says that what is under it is no work. */
function isAside(section: Section | null, top: Section): boolean {
  if (!section || section === top) return false;
  const title = section.head?.heading?.title ?? '';
  return headsCriteria(title) || headsOutOfScope(title) || isAside(section.parent, top);
}

function boxEntries(section: Section): Entry[] {
  const entries: Entry[] = [];
  const prose: Line[] = [];
  let open: Entry | null = null;
  let lastProse: Line | undefined;
  let previous: Line | undefined;
  for (const line of section.prose) {
    if (open && belongsTo(open, line, previous)) open.body.push(line);
    else if (line.box) {
      open = { head: line, body: [], section, caption: captionOf(line, lastProse) };
      entries.push(open);
    } else {
      open = null;
      prose.push(line);
      if (line.text !== '') lastProse = line;
    }
    previous = line;
  }
  section.prose = prose;
  return entries;
}

/** The bullet that a box is nested in, or a bold line or one with a colon above it. */
function captionOf(box: Line, above: Line | undefined): string | null {
  if (!above || above.literal || above.text.length > 200) return null;
  const introduces = /^\s*[-*+] /.test(above.text) ? above.indent < box.indent : /^\*\*.*\*\*$|:$/.test(above.text);
  return introduces ? above.text.replace(/^[\s*+-]+|[*:]+$/g, '') : null;
}

function belongsTo({ head }: Entry, line: Line, previous: Line | undefined): boolean {
  if (line.text === '' || (line.literal && previous?.literal)) return true;
  // One stray space makes no sub-box.
  if (line.box) return line.indent > head.indent + 1 || isNumberedBelow(line, head);
  return line.indent > head.indent || (line.indent === head.indent && previous?.text !== '');
}

/** Kiro lists have "1.1" after "1." with no indentation. */
function isNumberedBelow(line: Line, head: Line): boolean {
  const number = ({ box }: Line): string | undefined => /^\d+(?:\.\d+)*/.exec(bare(box?.title ?? ''))?.[0];
  const above = number(head);
  return above !== undefined && (number(line)?.startsWith(`${above}.`) ?? false);
}
