import { type Problem, UserError } from '../core/base/errors';
import type { Check, Contract } from '../core/contract/contract';
import { validateContract } from '../core/contract/validate';
import type { Listing } from '../core/model/listing';
import type { Profile } from '../core/model/plan';
import { readSource } from './data/source';
import { readSavedPlan } from './plan/saved-plan';
import { recognise } from './recognise';
import { fileAndTag, readListFolder } from './task-lists/place';
import { contractOf, type TaskList } from './task-lists/task-list';
import { readTaskMaster } from './task-lists/task-master';
import { MAX_FILE_BYTES, overLimit, plainText, readTextFile } from './text-file';

/** What --from takes. There is a contract exactly when there is no problem. */
export interface WorkFile {
  /** A `document` has no tasks, and may serve as a goal to plan. */
  kind: 'contract' | 'plan' | 'task-list' | 'document';
  contract: Contract | null;
  profile: Profile | null;
  problems: Problem[];
  /** The checkboxes or stories of a task list. */
  items: { total: number; done: number } | null;
  /** What a task list holds besides its tasks. */
  listing: Listing | null;
  text: string;
}

export interface WorkFileOptions {
  /** The project's checks, which a task list's tasks get. */
  checks: Check[];
  /** The configured agents. Without them, a task may name any. */
  agents?: string[];
  /** The project folder, from the top of the repository. A path may climb that far out of it. */
  folder?: string;
}

const EMPTY = 'The file is empty, so it has no tasks. Write a contract or a checklist in it.';
const NO_TASKS =
  'The file has no tasks that Belay recognises. It is no contract, which has an objective and checks, and no list: ' +
  'Task headings or checkboxes outside code fences, prd.json, Task Master, beads, Cursor, GSD or Backlog.md.';

export async function readWorkFile(source: string, options: WorkFileOptions): Promise<WorkFile> {
  const folder = await readListFolder(source);
  if (folder) return listFile(folder, '', options.checks);
  const { file, tag } = await fileAndTag(source);
  const text = await readTextFile(file);
  if (tag !== null && !readTaskMaster(readSource(text), null))
    throw new UserError(`${file} has no tags, so leave out #${tag}.`);
  return parseWorkFile(text, options, tag);
}

function listFile(list: TaskList, text: string, checks: Check[]): WorkFile {
  return { kind: 'task-list', profile: null, items: list.items, text, ...contractOf(list, checks) };
}

export function parseWorkFile(
  saved: string,
  { checks, ...rules }: WorkFileOptions,
  tag: string | null = null,
): WorkFile {
  const text = plainText(saved);
  const nothing = { contract: null, profile: null, items: null, listing: null, text };
  const refusal = (message: string): Problem[] => [{ message, line: null }];
  if (text.length > MAX_FILE_BYTES) {
    return { ...nothing, kind: 'contract', problems: refusal(`The file ${overLimit(MAX_FILE_BYTES)}`) };
  }

  const content = recognise(text, tag);
  const { kind } = content;
  switch (kind) {
    case 'plan':
      return { ...nothing, kind, ...readSavedPlan(text, rules) };
    case 'contract': {
      const { source } = content;
      if (!source.readable) return { ...nothing, kind, problems: source.problemsWith([]) };
      const { contract, faults } = validateContract(source.value, { ...rules, written: source.written });
      const problems = source.problemsWith(faults);
      return { ...nothing, kind, contract: problems.length === 0 ? contract : null, problems };
    }
    case 'task-list':
      return listFile(content.list, text, checks);
    case 'document':
      return { ...nothing, kind, items: { total: 0, done: 0 }, problems: refusal(text.trim() ? NO_TASKS : EMPTY) };
  }
}
