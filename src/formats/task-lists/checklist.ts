// Markdown lists: spec-kit and Kiro tasks.md, ralphex plans, fix_plan.md and any other checklist.
import { required } from '../../core/base/errors';
import { inert } from '../../core/base/text';
import { countBoxes, type Line, readLines } from './lines';
import { bare, type Entry, outline, type Section } from './outline';
import { idsFor, type ListedTask, type TaskList } from './task-list';

const LABEL = /^(?:(phase)|task|iteration)?[\s#]*((?:[A-Z]{1,5}-?)?\d+(?:\.\d+)*[a-z]?)(?=[.):*\]]|\s|$)/i;
const DEPENDENCIES = /\b(?:depends on|dependencies|blocked by)\b([*_:]*)\s+([^\n;)]{1,300})/gi;
/** Elsewhere in a task's text, the words may be about something other than the task. */
const DEPENDENCY_LINE = /^[\s*_(+-]*(?:depends on|dependencies|blocked by)\b/i;
const RULE = /^\s*[-*_][-*_ ]{2,}$|^\.\.\.$/;
const SOME_DONE = 'The ticked boxes are already done.';
const SOME_OPTIONAL = 'The boxes marked * are optional.';

/** A hundred for each task that a run may have. Reading more would take many seconds. */
const MAX_BOXES = 100_000;
const TOO_MANY = 'The list has over 100,000 boxes, and a run has a limit of 1,000 tasks. Split it.';

export function readChecklist(text: string): TaskList {
  const items = countBoxes(inert(text));
  if (items.total === 0 || items.total > MAX_BOXES) {
    const problems = items.total === 0 ? [] : [{ message: TOO_MANY, line: null }];
    return { objective: '', notes: [], tasks: [], items, problems };
  }
  const { lines, problems } = readLines(text);
  const { entries, sections } = outline(lines);
  const [, first] = sections;
  const title = first?.head?.heading?.level === 1 ? first : undefined;
  const boxes = lines.flatMap(({ box }) => box ?? []);
  return {
    ...surroundings(sections, title),
    tasks: tasksOf(entries, title),
    items: { total: boxes.length, done: boxes.filter(({ done }) => done).length },
    problems,
  };
}

function titleOf(line: Line): string {
  return line.box?.title ?? line.heading?.title ?? '';
}

/** "T006a" as it is, "Task 3" and "3." as T3, and "Phase 2" as P2. */
function labelOf(text: string): string | null {
  const [, phase, name] = LABEL.exec(bare(text)) ?? [];
  if (name === undefined) return null;
  return /^\d/.test(name) ? `${phase ? 'P' : 'T'}${name}` : name;
}

function tasksOf(entries: Entry[], title: Section | undefined): ListedTask[] {
  const ids = idsFor(entries.map(({ head }) => labelOf(titleOf(head))));
  // A sub-box's label leads to the task that holds it, and a task's own label outranks that.
  const labelled = (linesOf: (entry: Entry) => Line[]): [string | null, string | undefined][] =>
    entries.flatMap((entry, index) =>
      linesOf(entry).map((line): [string | null, string | undefined] => [labelOf(titleOf(line)), ids[index]]),
    );
  const idOf = new Map([...labelled(({ body }) => body), ...labelled(({ head }) => [head])]);

  return entries.map((entry, index) => {
    const { head, body, section } = entry;
    const id = required(ids[index], 'an id for each task');
    const open = [head, ...body].flatMap(({ box }) => (box && !box.done ? box : []));
    const after = [head, ...body.filter(({ text }) => DEPENDENCY_LINE.test(text))]
      .flatMap(dependenciesIn)
      .flatMap((label) => idOf.get(label) ?? []);
    return {
      id,
      line: head.number,
      deliverable: deliverableOf(entry, title),
      done: open.length === 0,
      after: after.filter((other) => other !== id),
      group: titleOf(head).includes('[P]') ? `under line ${section?.head?.number ?? 0}` : null,
      ticks: open.map(({ start, end }) => ({ start, end, text: 'x' })),
    };
  });
}

/** "(depends on T012, T013)", "Depends on: 1 and 2". In running text, a bare number is not a task. */
function dependenciesIn({ text, literal }: Line): string[] {
  if (literal) return [];
  return [...text.matchAll(DEPENDENCIES)].flatMap(([, colon = '', named = '']) => {
    if (/^\d/.test(named) && !colon.includes(':')) return [];
    const kind = /^phase/i.test(named) ? 'Phase ' : '';
    const names = named.replace(/\b(?:task|phase|iteration)s?\b/gi, '').split(/,|&|\band\b/);
    return names.flatMap((name) => labelOf(kind + name.trim()) ?? []);
  });
}

function deliverableOf({ head, body, section, caption }: Entry, title: Section | undefined): string {
  const lines = [head, ...body];
  const trail = [...trailOf(section, title), ...(caption ? [caption] : [])];
  const remarks = [
    trail.length > 0 && `Listed under: ${trail.join(' > ')}`,
    head.box?.done && 'Its own box is ticked, so only the open boxes in it remain.',
    body.some(({ box }) => box?.done) && SOME_DONE,
    lines.some(({ box, text }) => box && /^[^[]*\[.?\]\\?\*\s/.test(text)) &&
      (body.some(({ box }) => box) ? SOME_OPTIONAL : 'It is marked optional.'),
  ].filter(Boolean);
  return [titleOf(head), textOf(body), remarks.join('\n')].filter(Boolean).join('\n\n');
}

/** The headings down to a section, without the document's title. */
function trailOf(section: Section | null, title: Section | undefined): string[] {
  return !section?.head || section === title ? [] : [...trailOf(section.parent, title), titleOf(section.head)];
}

/** The lines without their common indentation, rules or spare blank lines. */
function textOf(lines: Line[]): string {
  const kept = lines.filter((line) => line.literal || !RULE.test(line.text));
  const margin = kept.reduce((least, { text, indent }) => (text === '' ? least : Math.min(least, indent)), Infinity);
  return kept
    .filter(({ text, literal }, index) => literal || text !== '' || kept[index - 1]?.text !== '')
    .map(({ text, indent, heading }) => {
      if (heading) return `${'#'.repeat(heading.level)} ${heading.title}`;
      return text === '' ? '' : ' '.repeat(indent - margin) + text.trimStart();
    })
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}

/** The title, the introduction and an overview state the objective. Every other section is a note. */
function surroundings(sections: Section[], title: Section | undefined): Pick<TaskList, 'objective' | 'notes'> {
  const objective = title?.head ? [titleOf(title.head)] : ['Complete the task list'];
  const notes: string[] = [];
  for (const section of sections) {
    const text = textOf(
      section.prose.filter(({ literal, text }) => section.head !== null || !literal || !RULE.test(text)),
    );
    const trail = trailOf(section, title).join(' > ');
    if (text === '') continue;
    if (/^(?:|overview|goals?|objective|summary)$/i.test(trail)) objective.push(text);
    else notes.push(`${trail}:\n${text}`);
  }
  return { objective: objective.filter(Boolean).join('\n\n'), notes };
}
