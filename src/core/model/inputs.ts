import type { Check, Limits, Scope, Task } from '../contract/contract';
import type { Comment } from './chain';
import type { Notice } from './notices';
import type { PartNote, Profile } from './plan';
import type { Intent, Shipping } from './run';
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
      /** For changes to a plan: notes on single parts of it. */
      parts?: PartNote[];
      /** For findings to fix: these alone. The others are rejected, with the note as the reason. */
      only?: string[];
    }
  | { type: 'comment'; comments: Comment[] }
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
  | { type: 'intended'; intent: Intent | null }
  | { type: 'continued'; next: string | null }
  | ({ type: 'shipped'; where: string } & Shipping);

/** `at` is the time in epoch milliseconds, and `by` names the person. */
export type Input = (Request | Report) & { at: number; by: string };
