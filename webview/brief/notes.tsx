// The person's notes on single tasks, criteria and sections, which go with a request for changes.
import { createContext, type JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { Icon } from '../parts/basics';
import { TextArea } from '../parts/controls';

/** By the part's id. */
export type Notes = Record<string, string | undefined>;

/** Null where the plan can only be read. */
export const PartNotes = createContext<[Notes, (notes: Notes) => void] | null>(null);

export function writtenNotes(notes: Notes): { id: string; note: string }[] {
  return Object.entries(notes).flatMap(([id, note]) => (note?.trim() ? { id, note: note.trim() } : []));
}

/** Its button sits in the corner of the element that holds it. */
export function NoteOn({ id, name = id }: { id: string; name?: string }): JSX.Element | null {
  const kept = useContext(PartNotes);
  const [isAsked, setAsked] = useState(false);
  if (!kept) return null;
  const [notes, setNotes] = kept;
  const note = Object.hasOwn(notes, id) ? notes[id] : undefined;
  const title = `${note === undefined ? 'Add a' : 'Remove the'} note on ${name}`;
  const toggle = (): void => {
    setAsked(true);
    setNotes({ ...notes, [id]: note === undefined ? '' : undefined });
  };
  return (
    <>
      <button type="button" class="note-button" title={title} aria-label={title} onClick={toggle}>
        <Icon icon={note === undefined ? 'comment' : 'close'} />
      </button>
      {note !== undefined && (
        <div class="note-form">
          <TextArea
            label={`Note on ${name}`}
            rows={2}
            focused={isAsked}
            value={note}
            onChange={(text) => setNotes({ ...notes, [id]: text })}
          />
        </div>
      )}
    </>
  );
}
