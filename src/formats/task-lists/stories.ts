// prd.json: user stories, each with a flag that says whether it passes.
import { stringify } from 'yaml';
import { required } from '../../core/base/errors';
import { type Fault, isRecord, type Path, pathName, type Refuse, shown } from '../../core/contract/faults';
import type { Source } from '../data/source';
import { type Edit, idsFor, type ListedTask, type TaskList } from './task-list';

type Fields = Record<string, unknown>;

interface Dependency {
  label: string;
  at: Path;
}

export const STORY_LISTS = ['userStories', 'stories', 'user_stories'];
const DONE_FLAGS = ['passes', 'done', 'completed', 'status'];
const DEPENDENCY_KEYS = ['dependsOn', 'depends_on', 'dependencies'];
const OBJECTIVE_KEYS = ['project', 'projectName', 'name', 'title', 'objective', 'description'];
const RANKS = ['critical', 'high', 'medium', 'low'];
const UNRANKED = Number.MAX_SAFE_INTEGER;

/** Null when the source holds no stories. */
export function readStories(source: Source): TaskList | null {
  const { value } = source;
  const key = isRecord(value) ? STORY_LISTS.find((name) => name in value) : undefined;
  if (!isRecord(value) || key === undefined) return null;

  const faults: Fault[] = [];
  const refuse: Refuse = (path, complaint) => faults.push({ path, message: `${pathName(path)} ${complaint}` });
  const listed = value[key] ?? [];
  if (!Array.isArray(listed)) refuse([key], `is ${shown(listed)}. Write a list of stories.`);
  const stories = Array.isArray(listed)
    ? listed.map((story): Fields => (isRecord(story) ? story : { title: story }))
    : [];
  const tasks = tasksOf(stories, key, source, refuse);
  return {
    ...surroundings(value, key),
    tasks,
    items: { total: tasks.length, done: tasks.filter(({ done }) => done).length },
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
      deliverable: deliverableOf(story),
      done: isDone(story),
      after: dependenciesOf(story, path, source).flatMap(resolve),
      group: null,
      ticks: ticksOf(story, path, source),
    };
    if (task.deliverable === '') refuse(path, 'says nothing. Give the story a title, or remove it.');
    return { task, rank: rankOf(story.priority) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ task }) => task);
}

function wordOf(value: unknown, path: Path, source: Source): string | null {
  if (typeof value === 'number') return source.written(path) ?? String(value);
  return typeof value === 'string' ? value : null;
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

function isDone(story: Fields): boolean {
  const flag = DONE_FLAGS.map((key) => story[key]).find((value) => value !== undefined && value !== null);
  return flag === true || flag === 1 || (typeof flag === 'string' && /^(true|yes|done|completed?|passed)$/i.test(flag));
}

/** Lower runs first: 1, "P1" or "high". Stories without a priority come last. */
function rankOf(priority: unknown): number {
  if (typeof priority === 'number') return priority;
  const word = typeof priority === 'string' ? priority.toLowerCase() : '';
  if (RANKS.includes(word)) return RANKS.indexOf(word);
  return Number(/\d+(\.\d+)?/.exec(word)?.[0] ?? UNRANKED);
}

/** Sets the story's own flag, or puts `passes` before its first field. */
function ticksOf(story: Fields, path: Path, { text, spotAt }: Source): Edit[] {
  const key = DONE_FLAGS.find((flag) => flag in story);
  const flag = key === undefined ? undefined : spotAt([...path, key]);
  if (flag) {
    // YAML lets a value be left out, with or without the space before it.
    const space = flag.start === flag.end ? ' ' : '';
    return [{ start: flag.start, end: flag.end, text: space + (key === 'status' ? '"done"' : 'true') }];
  }
  const whole = spotAt(path);
  const [first] = whole?.children.values() ?? [];
  if (!whole || !first) return [];
  const lead = text.slice(text.lastIndexOf('\n', first.at) + 1, first.at);
  const gap = lead.includes('{') ? ' ' : `\n${lead.replace(/\S/g, ' ')}`;
  const field = text[whole.start] === '{' ? '"passes": true,' : 'passes: true';
  return [{ start: first.at, end: first.at, text: field + gap }];
}

/** Each field that says something, as a paragraph under its name. */
function paragraphsOf(fields: Fields, except: string[]): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const entries = [value].flat().filter((entry) => entry !== null && entry !== '');
    if (except.includes(key) || entries.length === 0) return [];
    const words = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
    const name = words.charAt(0).toUpperCase() + words.slice(1);
    const lines = entries.map((entry) =>
      typeof entry === 'string' ? entry : stringify(entry, { lineWidth: 0 }).trimEnd(),
    );
    return Array.isArray(value)
      ? `${name}:\n${lines.map((line) => `- ${line.replaceAll('\n', '\n  ')}`).join('\n')}`
      : `${name}:${isRecord(value) ? '\n' : ' '}${lines.join('')}`;
  });
}

const textKeys = (fields: Fields, keys: string[]): string[] =>
  keys.filter((key) => typeof fields[key] === 'string' && fields[key].trim() !== '');

function deliverableOf(story: Fields): string {
  const lead = textKeys(story, ['title', 'name', 'description']);
  const ranked = rankOf(story.priority) === UNRANKED ? [] : ['priority'];
  const rest = paragraphsOf(story, [...lead, ...DONE_FLAGS, 'id', ...ranked]);
  return [...lead.map((key) => String(story[key])), ...rest].join('\n\n').trim();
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
