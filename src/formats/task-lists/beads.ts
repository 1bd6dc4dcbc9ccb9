// The issues.jsonl of beads: one issue on each line, with typed links between them.
import { type Problem, required } from '../../core/base/errors';
import { isRecord } from '../../core/contract/faults';
import { readSource } from '../data/source';
import { byPriority, deliverableOf, exclusionBy, type Fields, recordsIn, setField, statusOf } from './records';
import { countDone, type Edit, idsFor, type ListedTask, type TaskList } from './task-list';

/** The rest is bookkeeping. */
const SHOWN = ['title', 'description', 'design', 'acceptance_criteria', 'notes'];
const BLOCKING = /^(?:blocks|waits-for|conditional-blocks)$/;
/** beads keeps these among its issues, and they are no work. */
const NOT_WORK = /^(?:message|gate|agent|role|rig|event|convoy|merge-request)$/;
const BROKEN = 'This line is not one JSON object. Finish any merge, or write the file again with: bd export';

interface Issue {
  id: string;
  fields: Fields;
  text: string;
  line: number;
  offset: number;
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function isIssue(value: unknown): value is Fields & { id: string } {
  if (!isRecord(value) || typeof value.id !== 'string' || 'objective' in value) return false;
  return typeof value.title === 'string' || 'issue_type' in value;
}

/** Whether the text begins with two lines that are each a whole JSON object. */
export function isJsonLines(text: string): boolean {
  const lines = text.trimStart().split(/\n+/, 2);
  return lines.length === 2 && lines.every((line) => isRecord(parsed(line)));
}

/** Null when the text is not that of beads. */
export function readBeads(text: string): TaskList | null {
  if (!/^\s*(?:<{7}.*\n)?\{.*\}[ \t]*(?:\n|$)/.test(text)) return null;
  const issues: Issue[] = [];
  const problems: Problem[] = [];
  let offset = 0;
  text.split('\n').forEach((content, index) => {
    const fields = content.trim() === '' ? null : parsed(content);
    if (isIssue(fields)) issues.push({ id: fields.id, fields, text: content, line: index + 1, offset });
    else if (fields === undefined && problems.length === 0) problems.push({ message: BROKEN, line: index + 1 });
    offset += content.length + 1;
  });
  if (!issues.some(({ fields }) => 'issue_type' in fields || 'status' in fields)) return null;
  const tasks = tasksOf(issues);
  for (const { id, line, deliverable, done, excluded } of tasks)
    if (deliverable === '' && !done && !excluded)
      problems.push({ message: `Issue ${id} says nothing. Give it a title.`, line });
  return { objective: 'Complete the open issues', notes: [], tasks, isGraph: true, items: countDone(tasks), problems };
}

function linksOf({ fields }: Issue, type: RegExp): string[] {
  return recordsIn(fields.dependencies).flatMap((link) =>
    typeof link.depends_on_id === 'string' && type.test(typeof link.type === 'string' ? link.type : 'blocks')
      ? link.depends_on_id
      : [],
  );
}

function tasksOf(issues: Issue[]): ListedTask[] {
  const ids = idsFor(issues.map(({ id }) => id));
  const idOf = new Map(issues.map(({ id }, index) => [id, ids[index]]));
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  const parentsOf = (issue: Issue): Issue[] => linksOf(issue, /^parent-child$/).flatMap((id) => byId.get(id) ?? []);
  const children = new Map(issues.map(({ id }): [string, string[]] => [id, []]));
  for (const issue of issues) for (const parent of parentsOf(issue)) children.get(parent.id)?.push(issue.id);
  const isContainer = (id: string): boolean =>
    byId.get(id)?.fields.issue_type === 'epic' && Boolean(children.get(id)?.length);

  return byPriority(
    issues.map((issue, index) => {
      const { fields } = issue;
      const family = new Set([issue]);
      for (const member of family) for (const parent of parentsOf(member)) family.add(parent);
      const unclosed = [...family].filter((member) => statusOf(member.fields) !== 'closed');
      // What blocks a parent blocks its children. A parent waits for them, and so does whatever waits for an epic.
      const needs = new Set([
        ...unclosed.flatMap((member) => linksOf(member, BLOCKING)),
        ...(children.get(issue.id) ?? []),
      ]);
      for (const id of needs) if (isContainer(id)) for (const child of children.get(id) ?? []) needs.add(child);
      const done = statusOf(fields) === 'closed';
      const outside = [...needs].find((id) => !byId.has(id));
      const held =
        outside === undefined
          ? unclosed.map(exclusionOf).find((why) => why?.holdsBack)
          : { why: `waits for ${outside}`, holdsBack: true };
      const epic = isContainer(issue.id) ? { why: 'an epic, which its issues make up', holdsBack: false } : undefined;
      const task: ListedTask = {
        id: required(ids[index], 'an id for each issue'),
        line: issue.line,
        deliverable: [
          textOf(fields),
          ...parentsOf(issue).map((parent) => `It is a part of: ${textOf(parent.fields)}`),
        ].join('\n\n'),
        done,
        excluded: done ? undefined : (exclusionOf(issue) ?? held ?? epic),
        after: [...needs].flatMap((id) => (id === issue.id ? [] : (idOf.get(id) ?? []))),
        group: null,
        ticks: done ? [] : closing(issue),
      };
      // The first priority, 0, is left out of the file by some versions.
      return { task, priority: fields.priority ?? 0 };
    }),
  );
}

function exclusionOf(issue: Issue): ListedTask['excluded'] {
  const { fields } = issue;
  const type = typeof fields.issue_type === 'string' ? fields.issue_type : '';
  if (NOT_WORK.test(type) || fields.is_template === true) return { why: 'not work', holdsBack: true };
  const isHeldByHand = statusOf(fields) === 'blocked' && linksOf(issue, BLOCKING).length === 0;
  return isHeldByHand ? { why: 'blocked', holdsBack: true } : exclusionBy(statusOf(fields));
}

function textOf(fields: Fields): string {
  const comments = recordsIn(fields.comments).map(({ text }) => text ?? null);
  return deliverableOf({ ...Object.fromEntries(SHOWN.map((key) => [key, fields[key] ?? null])), comments }, []);
}

/** beads takes in a closed issue only with the time of its closing, and only if it is newer than its own. */
function closing({ text, offset }: Issue): Edit[] {
  const source = readSource(text);
  const now = new Date().toISOString();
  return Object.entries({ status: 'closed', closed_at: now, updated_at: now })
    .flatMap(([key, value]) => setField(source, [], key, value))
    .map((edit) => ({ ...edit, start: edit.start + offset, end: edit.end + offset }));
}
