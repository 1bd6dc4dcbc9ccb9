import type { Check, Limits, Scope, Task } from '../contract/contract';
import type { Notice } from './notices';
import type { Profile } from './plan';
import type { TypedEdit, Finished, Spend, TreeId } from './steps';

/** What the person can ask of a run, from any window or terminal. */
export type Request =
  | {
      type: 'answer';
      decision: string;
      option: string;
      note?: string;
      /** For a plan: the hash that was shown, and what the person edited in the brief. */
      planHash?: string;
      profile?: Partial<Profile>;
      limits?: Partial<Limits>;
    }
  | { type: 'reject-findings'; findings: string[]; reason: string }
  | { type: 'steer'; text: string; finding?: string }
  | { type: 'set-rope'; rope: number }
  | { type: 'set-limits'; limits: Partial<Limits> }
  | {
      type: 'amend';
      checks: Check[];
      scope: Scope;
      limits: Partial<Limits>;
      tasks: Pick<Task, 'id' | 'check_ids' | 'scope'>[];
    }
  | { type: 'retry-now' }
  /** Paths from the top of the repository, saved from the editor and so not a worker's doing. */
  | { type: 'files-saved'; paths: string[] }
  | { type: 'files-edited'; edits: TypedEdit[] }
  | { type: 'pause' }
  | { type: 'cancel' };

/** What the runtime reports. */
export type Report =
  | { type: 'resume'; note?: string; rope?: number; limits?: Partial<Limits> }
  | { type: 'step-finished'; stepId: string; finished: Finished }
  /** The step could not be carried out, as when the disk is full. */
  | { type: 'step-failed'; stepId: string; message: string }
  | { type: 'tick'; spends: Record<string, Spend> }
  | { type: 'obstructed'; reason: string }
  | { type: 'noticed'; notice: Notice }
  | { type: 'undone'; checkpoint: string; from: TreeId; to: TreeId }
  | { type: 'shipped'; how: 'apply' | 'commit' | 'branch' | 'pr'; where: string };

/** `at` is the time in epoch milliseconds, and `by` names the person. */
export type Input = (Request | Report) & { at: number; by: string };
