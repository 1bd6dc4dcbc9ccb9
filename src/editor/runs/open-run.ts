import type { Action, Summary } from '../../core/views/summary';
import type { Project } from '../../runtime/store/project';

/** A run as it was last read, with the project that holds it. */
export interface OpenRun {
  run: Summary;
  project: Project;
}

/** Names a run, or a part of one, to a command. It is plain data, since VS Code may copy a command's arguments. */
export interface Ref {
  root: string;
  runId: string;
  decision?: string;
  finding?: string;
  task?: string;
  round?: number;
  checkpoint?: string;
  log?: { kind: 'transcript' | 'check'; stepId: string };
}

/** What a row, a lens or a button passes to a command. */
export interface Target {
  ref: Ref;
}

export function targetOf({ project, run }: OpenRun, part: Omit<Ref, 'root' | 'runId'> = {}): Target {
  return { ref: { root: project.root, runId: run.id, ...part } };
}

export function can({ run }: OpenRun, action: Action): boolean {
  return run.actions.includes(action);
}

/** The person's comments that the next link of the chain will take up. */
export function waitingComments({ findings }: Summary): number {
  return findings.filter(({ source, isOpen }) => source === 'person' && isOpen).length;
}
