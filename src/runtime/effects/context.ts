// What a step is given to do its work with.
import path from 'node:path';
import type { Run } from '../../core/model/run';
import type { Place, Spend } from '../../core/model/steps';
import type { Launch } from '../../system/process';
import type { Dir } from '../../workspace/git/git';
import { cacheDir, placeDir, type Project } from '../store/project';

export interface StepContext {
  project: Project;
  /** The run when the step began. */
  run: Run;
  /** The run as it is now, for what the person has saved since. */
  latest: () => Run;
  /** The run's folder. */
  dir: string;
  stepId: string;
  launch: Launch;
  signal: AbortSignal;
  /** Gives the driver a way to read what the step has spent so far. */
  meter: (read: () => Spend) => void;
  /** Checks that run side by side share their folder's private index, so their snapshots take turns. */
  inTurn: <T>(place: Place, job: () => Promise<T>) => Promise<T>;
}

export function dirOf({ project, run }: StepContext, place: Place): Dir {
  return placeDir(project, run, place);
}

/** Where agents and checks start. */
export function folderIn({ run }: StepContext, dir: Dir): string {
  return path.join(dir.path, run.setup.site.folder);
}

export function excludedPaths(run: Run): string[] {
  return [...run.setup.site.ignored, ...run.artifacts];
}

export function snapshotOptions({ dir, latest }: StepContext, place: Place): { indexFile: string; excluded: string[] } {
  return { indexFile: path.join(cacheDir(dir), `${place}.index`), excluded: excludedPaths(latest()) };
}
