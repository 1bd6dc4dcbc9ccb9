// Adding to the queue, and taking from it.
import fs from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { listOf } from '../../core/base/text';
import type { Setup } from '../../core/model/setup';
import { fileAndTag } from '../../formats/task-lists/place';
import { resolveRevision } from '../../workspace/git/git';
import { removeFolder } from '../../workspace/git/paths';
import { prepareRun } from '../commands/start';
import type { RunRequest } from '../preflight/request';
import type { Project } from '../store/project';
import { changeStored, type Item, itemDir, newItem, readStored } from './stored';
import { costOf, entriesOf } from './view';

/** Refuses what `run` would refuse, while the person is still there. Resolves to the new item's id. */
export async function addToQueue(
  project: Project,
  request: RunRequest,
  after?: string,
  onPrepared?: (setup: Setup) => void,
): Promise<string> {
  const refusal = whyNotQueue(request);
  if (refusal !== null) throw new UserError(refusal);
  if ((await resolveRevision(project.checkout, 'HEAD')) === null)
    throw new UserError('Queued work starts from HEAD, and this repository has no commit yet. Make one first.');
  const setup = await prepareRun(project, request);
  onPrepared?.(setup);
  const { goal, previous, settings, policy } = setup;
  return changeStored(project, async (queue) => {
    const earlier = after === undefined ? null : itemNamed(queue.items, after).id;
    const id = `Q${++queue.count}`;
    const from = request.from === undefined ? undefined : await freeze(request.from, itemDir(project, id));
    const item = newItem({
      id,
      goal,
      request: { ...request, from, previous: previous ?? undefined },
      folder: path.join(project.root, project.folder),
      source: request.from ?? null,
      agents: [settings.roles.worker, ...(policy.review === 'never' ? [] : [settings.roles.reviewer])],
      after: earlier,
    });
    queue.items.push(item);
    return id;
  });
}

/** Null when a run of it would leave the checkout alone. */
export function whyNotQueue({ autopilot, preset, overrides }: RunRequest): string | null {
  if (autopilot)
    return 'The queue never touches the checkout, and --autopilot would. Leave it out: the queue approves the same plans.';
  if (overrides?.isolation === 'in-place')
    return 'The queue never touches the checkout, so each item works in a worktree. Leave out --isolation in-place.';
  if (preset === 'review' || preset === 'verify')
    return 'A review works on the checkout, which the queue never touches. Start it as a run.';
  return null;
}

/** Naming a file is the approval of what it holds now. */
async function freeze(source: string, folder: string): Promise<string> {
  const { file, tag } = await fileAndTag(source);
  const copy = path.join(folder, path.basename(file));
  await fs.cp(file, copy, { recursive: true, dereference: true });
  return tag === null ? copy : `${copy}#${tag}`;
}

/** By its id, its number or the id of its run. */
function itemNamed(items: Item[], name: string): Item {
  const item = items.find(({ id, run }) => id === name.toUpperCase() || id === `Q${name}` || run === name);
  if (item) return item;
  const ids = items.map(({ id }) => id);
  const known = ids.length > 0 ? `It has ${listOf(ids, 20)}.` : 'It is empty.';
  throw new UserError(`The queue has no item "${name}". ${known}`);
}

/** The addresses of the issues that have an item. */
export async function queuedIssues(project: Project): Promise<string[]> {
  return (await readStored(project)).items.flatMap(({ request }) => request.issue?.url ?? []);
}

/** Runs and branches stay. `finished` is every ended item that nothing still has to start from. Resolves to their ids. */
export async function removeFromQueue(project: Project, names: string[] | 'finished'): Promise<string[]> {
  const ids = await changeStored(project, async (queue) => {
    const entries = await entriesOf(project, queue);
    const followersOf = (id: string): string[] =>
      entries.filter(({ after, state }) => after === id && state === 'queued').map((entry) => entry.id);
    const chosen =
      names === 'finished'
        ? entries
            .filter(({ id, state }) => state === 'ended' && followersOf(id).length === 0)
            .filter(({ outcome, standing }) => outcome !== 'succeeded' || standing === 'done')
            .map(({ id }) => id)
        : names.map((name) => itemNamed(queue.items, name).id);
    for (const entry of entries.filter(({ id }) => chosen.includes(id))) {
      if (entry.state === 'running') throw new UserError(`${entry.id} is running. Pause or cancel it first.`);
      const left = followersOf(entry.id).filter((id) => !chosen.includes(id));
      if (left.length > 0)
        throw new UserError(
          `${listOf(left)} would be left with nothing to start from. Remove that together with ${entry.id}.`,
        );
      queue.removedUsd += costOf(entry);
    }
    queue.items = queue.items.filter(({ id }) => !chosen.includes(id));
    if (queue.items.length === 0) Object.assign(queue, { budgetUsd: null, removedUsd: 0 });
    return [...new Set(chosen)];
  });
  for (const id of ids) await removeFolder(itemDir(project, id));
  return ids;
}
