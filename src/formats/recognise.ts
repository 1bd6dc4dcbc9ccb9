// Tells what a file is from its content. Its name says nothing.
import { plainTask } from '../core/contract/contract';
import { isRecord, nearest } from '../core/contract/faults';
import { CONTRACT_SCHEMA } from '../core/contract/schema';
import { startsAsJson } from './data/json';
import { readSource, type Source } from './data/source';
import { unwrap } from './data/wrapping';
import { isSavedPlan } from './plan/saved-plan';
import { readBacklogTask } from './task-lists/backlog';
import { isJsonLines, readBeads } from './task-lists/beads';
import { readChecklist } from './task-lists/checklist';
import { readCursorPlan } from './task-lists/cursor';
import { readGsdPlan } from './task-lists/gsd';
import { readStories, STORY_LISTS } from './task-lists/stories';
import type { TaskList } from './task-lists/task-list';
import { readTaskMaster } from './task-lists/task-master';

export type Content =
  | { kind: 'plan' }
  | { kind: 'contract'; source: Source }
  | { kind: 'task-list'; list: TaskList }
  | { kind: 'document' };

const CONTRACT_KEYS = [...Object.keys(CONTRACT_SCHEMA.shape), 'predicates'];
const TASK_KEYS = Object.keys(plainTask('', '', []));
const KEYS = [...CONTRACT_KEYS, ...STORY_LISTS];
const KEY_LINE = new RegExp(`^[ \\t]*["'“]?(?:${KEYS.join('|')})["'”]?[ \\t]*:`, 'm');
/** A contract's text may hold boxes, but only indented. */
const BOX_AT_MARGIN = /(?<![^\n])(?:[-*+]|\d+\.)\s\[[\sxX]\]\s/;
const ARRAY_START = /^\s*\[\s*[[{"]/;

/** `tag` chooses among the lists of Task Master's file. */
export function recognise(text: string, tag: string | null = null): Content {
  if (isSavedPlan(text)) return { kind: 'plan' };
  const known = readBeads(text) ?? readCursorPlan(text) ?? readBacklogTask(text)?.list;
  if (known) return asList(known);
  if (isJsonLines(text)) return { kind: 'document' };
  const source = BOX_AT_MARGIN.test(text) ? null : dataIn(text);
  if (!source) return asList(readGsdPlan(text) ?? readChecklist(text));
  const list = readStories(source) ?? readTaskMaster(source, tag);
  if (list) return asList(list);
  return isForeign(source.value) ? { kind: 'document' } : { kind: 'contract', source };
}

function asList(list: TaskList): Content {
  return list.tasks.length > 0 || list.problems.length > 0 ? { kind: 'task-list', list } : { kind: 'document' };
}

/** Another tool's data. Judged as a contract, it would be told to remove all that it says. */
function isForeign(value: unknown): boolean {
  if (Array.isArray(value)) return isForeign(value[0]);
  if (!isRecord(value)) return false;
  const meant = (key: string, names: string[]): string | undefined =>
    key === 'goal' ? 'objective' : nearest(key, names);
  const isMostly = (fields: object, names: string[]): boolean => {
    const keys = Object.keys(fields).filter((key) => key !== '$schema');
    return keys.length === 0 || keys.filter((key) => meant(key, names)).length * 2 > keys.length;
  };
  const keys = Object.keys(value).map((key) => meant(key, CONTRACT_KEYS));
  if (keys.includes('objective') && (keys.includes('checks') || keys.includes('predicates'))) return false;
  const [task] = [value.tasks].flat();
  return !isMostly(value, CONTRACT_KEYS) || (isRecord(task) && !isMostly(task, [...TASK_KEYS, 'predicate_ids']));
}

/** Null for prose, even where it mentions a key. Data with broken syntax is still data. */
function dataIn(text: string): Source | null {
  const bare = unwrap(text);
  if (startsAsJson(bare) || ARRAY_START.test(bare)) return readSource(text);
  if (!KEY_LINE.test(bare)) return null;
  const source = readSource(text);
  return isRecord(source.value) || startsWithKeys(bare) ? source : null;
}

/** Whether one of its first two lines is a key, other than in a Markdown document's front matter. */
function startsWithKeys(text: string): boolean {
  const frontMatter = text.startsWith('---\n') && /\n---\n+[#A-Z]/.test(text);
  const lines = text.split('\n').filter((line) => !/^\s*(?:$|#|---|%)/.test(line));
  return !frontMatter && lines.slice(0, 2).some((line) => /^\s*["'“]?[a-z_$]+["'”]?\s*:/.test(line));
}
