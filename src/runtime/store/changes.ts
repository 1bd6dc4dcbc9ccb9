// What a run changed, for the editor and the command line, which do not reach into the workspace themselves.
import type { TreeId } from '../../core/model/steps';
import type { Summary } from '../../core/views/summary';
import { changedFiles, type FileChange, readFileAt } from '../../workspace/git/trees';
import { netChange, type Span } from '../../workspace/snapshots/history';
import type { Project } from './project';

export { initRepository, NotARepository } from '../../workspace/git/repository';
export type { FileChange };

/** Two trees that differ by the run's changes, without the person's edits. Null when it has changed nothing. */
function runSpan(project: Project, run: Summary): Promise<Span | null> {
  return netChange(project.checkout, run.changes);
}

export async function runFiles(project: Project, run: Summary): Promise<FileChange[]> {
  const span = await runSpan(project, run);
  return span ? filesBetween(project, span.from, span.to) : [];
}

export function filesBetween(project: Project, from: TreeId, to: TreeId): Promise<FileChange[]> {
  return changedFiles(project.checkout, from, to);
}

export function fileAt(project: Project, tree: TreeId, path: string): Promise<Buffer | null> {
  return readFileAt(project.checkout, tree, path);
}
