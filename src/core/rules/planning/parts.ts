// The person's notes on single tasks, criteria and sections of a draft. The planner may change those, and no others.
import { UserError } from '../../base/errors';
import { listOf } from '../../base/text';
import type { Draft, PartNote, Planning } from '../../model/plan';
import type { Run } from '../../model/run';

type Body = Pick<Draft, 'contract' | 'sections'>;

interface Part {
  kind: 'task' | 'criterion' | 'section';
  id: string;
  /** What it says. Links to other parts are left out, since those have to follow a part that changes. */
  content: string;
}

function partsOf({ contract, sections }: Body): Part[] {
  return [
    ...contract.tasks.map(({ id, deliverable, scope }): Part => {
      return { kind: 'task', id, content: JSON.stringify([deliverable.trim(), scope]) };
    }),
    ...contract.criteria.map(({ id, text }): Part => ({ kind: 'criterion', id, content: text.trim() })),
    ...sections.map(({ row, text }): Part => ({ kind: 'section', id: row, content: text.trim() })),
  ];
}

/** Each note as a line that names its part. */
export function partNotes({ planning }: Run, notes: readonly PartNote[]): string[] {
  const draft = planning?.drafts.at(-1);
  const parts = draft ? partsOf(draft) : [];
  return notes.map(({ id, note }) => {
    const part = parts.find((each) => each.id === id);
    const known = listOf(
      parts.map((each) => each.id),
      40,
    );
    if (!part) throw new UserError(`The plan has no task, criterion or section "${id}". Choose from ${known}.`);
    if (note.trim() === '') throw new UserError(`The note on ${id} is empty. Say what should change there.`);
    return `On ${part.kind} ${id}: ${note.trim()}`;
  });
}

export function strayChanges({ drafts, opened }: Planning, revised: Body): string[] {
  const draft = drafts.at(-1);
  if (!draft || opened === null) return [];
  const now = partsOf(revised);
  return partsOf(draft)
    .filter(({ id }) => !opened.includes(id))
    .filter(({ kind, id, content }) => now.find((each) => each.kind === kind && each.id === id)?.content !== content)
    .map(
      ({ kind, id }) => `The ${kind} ${id} has changed, and the person left no note on it. Give it exactly as it was.`,
    );
}
