// Where the queue is. The editor loads this as it starts, so it imports next to nothing.
import fs from 'node:fs/promises';
import path from 'node:path';
import { ifPresent } from '../../workspace/git/paths';
import { watchRuns } from '../store/listing';
import type { Project } from '../store/project';

export const queueDir = ({ commonDir }: Project): string => path.join(commonDir, 'belay', 'queue');
export const queueFile = (project: Project): string => path.join(queueDir(project), 'queue.json');

export async function hasQueue(project: Project): Promise<boolean> {
  return (await ifPresent(fs.stat(queueFile(project)))) !== null;
}

/** The queue's folder lies beside that of the runs, and may be as absent. */
export function watchStored(project: Project, onChange: () => void): { dispose(): void } {
  return watchRuns({ ...project, runsDir: queueDir(project) }, onChange);
}
