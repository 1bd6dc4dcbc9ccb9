import type { Run } from '../model/run';

/** A run, with the little that its journal cannot say. */
export interface RunView {
  run: Run;
  /** Some process holds its lock. */
  driven: boolean;
  /** The run's folder. */
  dir: string;
  /** Why it is read-only. */
  damage: string | null;
}

export type RunState = 'running' | 'waiting' | 'paused' | 'interrupted' | 'ended';

export function runState({ run, driven }: RunView): RunState {
  if (run.end) return 'ended';
  if (run.paused !== null) return 'paused';
  // The survey runs beside a question, and nothing follows from it until the question is answered.
  if (run.decisions.length > 0 && run.steps.every(({ work }) => work.kind === 'survey')) return 'waiting';
  if (run.steps.length === 0) return 'paused';
  return driven ? 'running' : 'interrupted';
}
