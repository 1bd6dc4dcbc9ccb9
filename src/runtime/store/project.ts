// A repository as Belay sees it, and where each run's files are.
import path from 'node:path';
import type { Run } from '../../core/model/run';
import type { Place } from '../../core/model/steps';
import type { Host } from '../../system/host';
import { environmentIn } from '../../workspace/copies/environment';
import type { Dir } from '../../workspace/git/git';
import { findRepository } from '../../workspace/git/repository';

export interface Project {
  host: Host;
  /** The top of the checkout. */
  root: string;
  /** The project folder, relative to `root`. */
  folder: string;
  commonDir: string;
  runsDir: string;
  checkout: Dir;
}

export async function openProject(start: string, host: Host): Promise<Project> {
  const { root, commonDir, folder } = await findRepository(start, host.env);
  const runsDir = path.join(commonDir, 'belay', 'runs');
  return { host, root, folder, commonDir, runsDir, checkout: { path: root, env: host.env } };
}

/** Linked worktrees share their runs, so a run's checkout is the one that it started in, and not always this one. */
export function placeDir({ host }: Project, { setup: { site } }: Run, place: Place): Dir {
  const checkout = { path: site.root, env: host.env };
  const folder = path.join(site.worktrees, place);
  return place === 'checkout' ? checkout : { path: folder, env: environmentIn(checkout, folder) };
}

export const runDir = (project: Project, id: string): string => path.join(project.runsDir, id);
export const journalFile = (dir: string): string => path.join(dir, 'journal.jsonl');
export const planFile = (dir: string): string => path.join(dir, 'plan.md');
export const transcriptFile = (dir: string, stepId: string): string => path.join(dir, 'transcripts', `${stepId}.log`);
export const checkLogFile = (dir: string, stepId: string): string => path.join(dir, 'checks', `${stepId}.log`);

/** Whatever is here can be deleted while nobody drives the run. */
export const cacheDir = (dir: string): string => path.join(dir, 'cache');
