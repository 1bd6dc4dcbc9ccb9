// Tasks as a graph above a list, a page at a time, so that 500 cost no more to show than 30.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Excerpt, Icon, Link } from '../parts/basics';
import { type GraphTask, TaskGraph } from './graph';

const PAGE_SIZE = 30;
const MOST_LISTED_UNASKED = 8;

interface TaskListProps<T> {
  tasks: T[];
  /** The position of the task whose page is shown until the person turns it. */
  current?: number;
  /** With this, a long list starts with only these tasks, and leaves the rest to the graph. */
  matters?: (task: T) => boolean;
  details: (task: T) => ComponentChildren;
}

export function TaskList<T extends GraphTask>({ tasks, current = 0, matters, details }: TaskListProps<T>): JSX.Element {
  const [turnedTo, setTurnedTo] = useState<number | null>(null);
  const [pointed, setPointed] = useState<string | null>(null);
  const [chosen, setChosen] = useState<{ id: string } | null>(null);
  const [wantsAll, setWantsAll] = useState(false);
  const chosenRow = useRef<HTMLLIElement | null>(null);
  useEffect(() => chosenRow.current?.focus(), [chosen]);
  const first = turnedTo ?? current - (current % PAGE_SIZE);
  const page = tasks.slice(first, first + PAGE_SIZE);
  const canShorten = matters !== undefined && page.length > MOST_LISTED_UNASKED;
  const listed = canShorten && !wantsAll ? page.filter((task) => matters(task) || task.id === chosen?.id) : page;
  // Without an arrow, a graph would only repeat the list.
  const hasGraph = canShorten || page.some(({ after }) => after.some((id) => page.some((task) => task.id === id)));
  const choose = (id: string): void => setChosen({ id });

  return (
    <>
      {tasks.length > PAGE_SIZE && <Pager first={first} total={tasks.length} turnTo={setTurnedTo} />}
      {hasGraph && <TaskGraph tasks={page} pointed={pointed} onPoint={setPointed} onChoose={choose} />}
      <ol class="tasks">
        {listed.map((task) => (
          <li
            key={task.id}
            ref={task.id === chosen?.id ? chosenRow : undefined}
            class={task.id === pointed ? 'lit' : ''}
            tabIndex={-1}
            onPointerEnter={() => setPointed(task.id)}
            onPointerLeave={() => setPointed(null)}
          >
            {task.look && <Icon {...task.look} />}
            <div>
              <b class="id">{task.id}</b> <Excerpt text={task.title} />
              {details(task)}
            </div>
          </li>
        ))}
      </ol>
      {canShorten && (
        <Link onClick={() => setWantsAll(!wantsAll)}>{wantsAll ? 'List fewer' : `List all ${page.length}`}</Link>
      )}
    </>
  );
}

function Pager({
  first,
  total,
  turnTo,
}: {
  first: number;
  total: number;
  turnTo: (first: number) => void;
}): JSX.Element {
  // It goes round, so that neither link ever vanishes from under the keyboard.
  const span = Math.ceil(total / PAGE_SIZE) * PAGE_SIZE;
  return (
    <nav class="pager" aria-label="Pages of tasks">
      <Link onClick={() => turnTo((first - PAGE_SIZE + span) % span)}>Previous</Link>
      <span aria-live="polite">
        {first + 1}–{Math.min(total, first + PAGE_SIZE)} of {total}
      </span>
      <Link onClick={() => turnTo((first + PAGE_SIZE) % span)}>Next</Link>
    </nav>
  );
}
