// prd.json: user stories, each with a flag that says whether it passes.
import { required } from '../../core/base/errors';
import { type Fault, isRecord, type Path, pathName, type Refuse, shown } from '../../core/contract/faults';
import type { Source } from '../data/source';
import {
  byPriority,
  deliverableOf,
  DONE_FLAGS,
  type Fields,
  isDone,
  markDone,
  paragraphsOf,
  recordsIn,
  textKeys,
  wordOf,
} from './records';
import { countDone, idsFor, type ListedTask, type TaskList } from './task-list';

interface Dependency {
  label: string;
  at: Path;
}

export const STORY_LISTS = ['userStories', 'stories', 'user_stories'];
const DEPENDENCY_KEYS = ['dependsOn', 'depends_on', 'dependencies'];
const OBJECTIVE_KEYS = ['project', 'projectName', 'name', 'title', 'objective', 'description'];

/** Null when the source holds no stories. */
export function readStories(source: Source): TaskList | null {
  const { value } = source;
  const key = isRecord(value) ? STORY_LISTS.find((name) => name in value) : undefined;
  if (!isRecord(value) || key === undefined) return null;

  const faults: Fault[] = [];
  const refuse: Refuse = (path, complaint) => faults.push({ path, message: `${pathName(path)} ${complaint}` });
  const listed = value[key] ?? [];
  if (!Array.isArray(listed)) refuse([key], `is ${shown(listed)}. Write a list of stories.`);
  const tasks = tasksOf(recordsIn(listed), key, source, refuse);
  return {
    ...surroundings(value, key),
    tasks,
    items: countDone(tasks),
    problems: source.problemsWith(faults),
  };
}

/** In order of priority. */
function tasksOf(stories: Fields[], key: string, source: Source, refuse: Refuse): ListedTask[] {
  const labels = stories.map(({ id }, index) => wordOf(id, [key, index, 'id'], source));
  const ids = idsFor(labels);
  const idOf = new Map(labels.map((label, index) => [label, ids[index]]));
  const resolve = ({ label, at }: Dependency): string | never[] => {
    const id = idOf.get(label);
    if (id === undefined) refuse(at, `names the unknown story ${shown(label)}. Use the id of a story, or remove it.`);
    return id ?? [];
  };

  const ranked = stories.map((story, index) => {
    const path = [key, index];
    const task: ListedTask = {
      id: required(ids[index], 'an id for each story'),
      line: source.lineAt(path),
      deliverable: deliverableOf(story, DONE_FLAGS),
      done: isDone(story),
      after: dependenciesOf(story, path, source).flatMap(resolve),
      group: null,
      ticks: markDone(story, path, source, 'passes'),
    };
    if (task.deliverable === '') refuse(path, 'says nothing. Give the story a title, or remove it.');
    return { task, priority: story.priority };
  });
  return byPriority(ranked);
}

function dependenciesOf(story: Fields, path: Path, source: Source): Dependency[] {
  return DEPENDENCY_KEYS.flatMap((key) =>
    [story[key]].flat().flatMap((entry, index) => {
      const at = [...path, key, index];
      const label = wordOf(entry, at, source);
      return label ? [{ label, at }] : [];
    }),
  );
}

function surroundings(prd: Fields, storiesKey: string): Pick<TaskList, 'objective' | 'notes'> {
  const lead = textKeys(prd, OBJECTIVE_KEYS);
  const branch = textKeys(prd, ['branchName']);
  return {
    objective: lead.map((key) => String(prd[key])).join(': ') || 'Complete the user stories',
    notes: [
      // A worker that switched branches would pause the run.
      ...branch.map((key) => `The list was written for the branch ${String(prd[key])}. Stay on the current branch.`),
      ...paragraphsOf(prd, [...lead, ...branch, storiesKey, '$schema']),
    ],
  };
}
