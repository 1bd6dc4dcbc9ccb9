// Markdown lists: spec-kit and Kiro tasks.md, ralphex plans, fix_plan.md and any other checklist.
import { required } from '../../core/base/errors';
import { inert } from '../../core/base/text';
import { exclusionOf, isCriterion, isOutOfScope, openBoxes, ticksOf, titleOf, trailOf, wantedBoxes } from './entries';
import { countBoxes, type Line, readLines } from './lines';
import { type Entry, outline, type Section } from './outline';
import { countDone, idsFor, type ListedTask, type TaskList } from './task-list';
import { bare, isStruck, saysDone } from './titles';

const LABEL = /^(?:(phase)|task|iteration)?[\s#]*((?:[A-Z]{1,5}-?)?\d+(?:\.\d+)*[a-z]?)(?=[.):*\]]|\s|$)/i;
const DEPENDENCIES = /\b(?:depends on|dependencies|blocked by)\b([*_:]*)\s+([^\n;)]{1,300})/gi;
/** Elsewhere in a task's text, the words may be about something other than the task. */
const DEPENDENCY_LINE = /^[\s*_(+-]*(?:depends on|dependencies|blocked by)\b/i;
/** A line that may be a `Task N` heading. */
const TASK_LINE = /^[^\p{L}\n]{0,20}task[^\n\d]{0,10}\d/gimu;
const RULE = /^\s*[-*_][-*_ ]{2,}$|^\.\.\.$/;
const SOME_DONE = 'The ticked boxes are already done.';
const SOME_DROPPED = 'The boxes that are struck through or out of scope are not to be done.';
const SOME_OPTIONAL = 'The boxes marked * are optional.';

/** A hundred for each task that a run may have. Reading more would take many seconds. */
const MAX_BOXES = 100_000;
const TOO_MANY = 'The list has over 100,000 boxes or tasks, and a run has a limit of 1,000 tasks. Split it.';

export function readChecklist(text: string): TaskList {
  const items = countBoxes(inert(text));
  const most = Math.max(items.total, text.match(TASK_LINE)?.length ?? 0);
  if (most === 0 || most > MAX_BOXES) {
    const problems = most === 0 ? [] : [{ message: TOO_MANY, line: null }];
    return { objective: '', notes: [], tasks: [], items, problems };
  }
  const { lines, problems } = readLines(text);
  const { entries, sections } = outline(lines);
  const [, first] = sections;
  const title = first?.head?.heading?.level === 1 ? first : undefined;
  const criteria = entries.filter((entry) => isCriterion(entry, title));
  const work = entries.filter((entry) => !isCriterion(entry, title));
  const tasks = tasksOf(work, title);
  const { objective, notes } = surroundings(sections, title);
  const isOpen = (entry: Entry): boolean => openBoxes(entry).length > 0;
  const open = criteria.filter(isOpen);
  const isOneTask = criteria.length > 0 && tasks.every(({ excluded }) => excluded);
  const whole = (): ListedTask => ({
    id: tasks.length === 0 ? 'T1' : 'ALL',
    line: title?.head?.number ?? 1,
    deliverable: [objective, ...criteria.map(({ head, body }) => textOf([head, ...body]))].join('\n\n'),
    done: open.length === 0,
    after: [],
    group: null,
    ticks: open.flatMap(ticksOf),
  });
  return {
    objective,
    notes,
    tasks: isOneTask ? [...tasks, whole()] : tasks,
    criteria: open.map((entry) => ({ text: criterionText(entry), human: false })),
    nonGoals: work.filter((entry) => isOutOfScope(entry, title)).map(({ head }) => titleOf(head)),
    leftOut: criteria.flatMap((entry) =>
      isOpen(entry) ? [] : `${isStruck(titleOf(entry.head)) ? 'struck through' : 'met'}: ${titleOf(entry.head)}`,
    ),
    items: countDone(lines.flatMap(({ box }) => box ?? [])),
    problems,
  };
}

/** Backlog.md numbers its criteria, as "#1". */
function criterionText({ head, body }: Entry): string {
  return [titleOf(head).replace(/^#\d+\s+/, ''), textOf(body)].filter(Boolean).join('\n');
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
    const excluded = exclusionOf(entry, title);
    const isDone = wantedBoxes(entry).length > 0 ? openBoxes(entry).length === 0 : saysDone(titleOf(head));
    const after = [head, ...body.filter(({ text }) => DEPENDENCY_LINE.test(text))]
      .flatMap(dependenciesIn)
      .flatMap((label) => idOf.get(label) ?? []);
    return {
      id,
      line: head.number,
      deliverable: deliverableOf(entry, title),
      done: isDone && !excluded,
      excluded,
      after: after.filter((other) => other !== id),
      group: titleOf(head).includes('[P]') ? `under line ${section?.head?.number ?? 0}` : null,
      ticks: ticksOf(entry),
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

function deliverableOf(entry: Entry, title: Section | undefined): string {
  const { head, body, section, caption } = entry;
  const lines = [head, ...body];
  const trail = [...trailOf(section, title), ...(caption ? [caption] : [])];
  const remarks = [
    trail.length > 0 && `Listed under: ${trail.join(' > ')}`,
    head.box?.done && 'Its own box is ticked, so only the open boxes in it remain.',
    body.some(({ box }) => box?.done) && SOME_DONE,
    wantedBoxes(entry).length < lines.filter(({ box }) => box).length && SOME_DROPPED,
    lines.some(({ box, text }) => box && /^[^[]*\[.?\]\\?\*\s/.test(text)) &&
      (body.some(({ box }) => box) ? SOME_OPTIONAL : 'It is marked optional.'),
  ].filter(Boolean);
  return [titleOf(head), textOf(body), remarks.join('\n')].filter(Boolean).join('\n\n');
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
