// A chain of runs is one piece of work, until a part of it has been shipped.
import type { Change, Run, Shipping } from '../../core/model/run';
import type { Dir } from '../../workspace/git/git';
import { hasReached } from '../../workspace/history/arrivals';
import type { Project } from '../store/project';
import { readRun, runIds } from '../store/runs';
import { workOf } from './result';

/** Oldest first, and `run` last. A link can be deleted only once its work has been shipped. */
export async function linksUpTo(project: Project, run: Run): Promise<Run[]> {
  const { carried, previous } = run.setup;
  if (!carried || previous === null || !(await runIds(project)).includes(previous)) return [run];
  return [...(await linksUpTo(project, (await readRun(project, previous)).run)), run];
}

/** Oldest first. */
export async function linksAfter(project: Project, { next }: Run): Promise<Run[]> {
  if (next === null || !(await runIds(project)).includes(next)) return [];
  const { run } = await readRun(project, next);
  return [run, ...(await linksAfter(project, run))];
}

export function workIn(links: readonly Run[]): Change[] {
  return links.flatMap((link, index) => (index === links.length - 1 ? workOf(link) : link.changes));
}

export const isCommitted = ({ shipped }: Run): boolean => shipped.some(({ how }) => how !== 'apply');

/** The links after the last one that `isDelivered`, and always the newest. */
export function linksSince(links: readonly Run[], isDelivered: (link: Run) => boolean): Run[] {
  return links.slice(links.slice(0, -1).findLastIndex(isDelivered) + 1);
}

/** What a commit is made on, and of. */
export interface Footing {
  parent: string | null;
  links: Run[];
  /** The branch or pull request of an earlier link, which the commit goes on top of. */
  stackedOn: (Shipping & { where: string }) | null;
}

/** Only what `target` lacks is new. With `mayStack`, an earlier link's branch is built on and not repeated. */
export async function footingOn(
  dir: Dir,
  links: readonly Run[],
  target: string | null,
  mayStack: boolean,
): Promise<Footing> {
  for (const [index, link] of [...links.slice(0, -1).entries()].reverse()) {
    const rest = links.slice(index + 1);
    const shipped = link.shipped.findLast(({ how }) => how !== 'apply');
    if (!shipped) continue;
    const { how, commit } = shipped;
    if (commit === undefined ? how === 'commit' : await hasReached(dir, commit, target))
      return { parent: target, links: rest, stackedOn: null };
    if (mayStack && commit !== undefined && how !== 'commit')
      return { parent: commit, links: rest, stackedOn: shipped };
  }
  return { parent: target, links: [...links], stackedOn: null };
}
