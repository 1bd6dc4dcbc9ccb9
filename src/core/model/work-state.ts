// The state of a folder that a run works in, and of a task.
import type { Task } from '../contract/contract';
import type { Evidence } from './evidence';
import type { Inspection } from './readings';
import type { Reply } from './replies';
import type { TypedEdit, Work, Originals, Place, TreeId } from './steps';

export interface PlaceState {
  tree: TreeId | null;
  branch: string | null;
  head: string | null;
  /** The step that last set out to change it, and when. */
  acting: { work: Work; since: number } | null;
  /** What it held when it was found on another branch, and on what terms the person has said to go on there. */
  strayed: { tree: TreeId; chosen: 'if-related' | 'anyway' | null } | null;
  /** The tree that it is to be set to. */
  wanted: TreeId | null;
  /** Who may have changed it since that snapshot. Null means that the snapshot is current. */
  stale: 'person' | 'run' | { task: string } | null;
  /** What the person has saved from the editor since that snapshot, in order. */
  typed: TypedEdit[];
  /** The same from an editor that named only the files. */
  saved: string[];
  /** Paths in which the person edited the very lines that a worker had changed. */
  overlaps: string[];
  /** A check's id for each time that it rewrote source since anyone else changed it. */
  rewriters: string[];
  /** The fingerprint of the dependencies that were last installed here. */
  installed: string | null;
  /** The tree on which the `prepare` commands last passed here. */
  prepared: TreeId | null;
  /** Files that the person wants put back, and hidden ones that they want out of the way. */
  restoring: Originals | null;
  removing: string[];
}

export interface Turn {
  reply: Reply<'worker'>;
  /** The findings that it was given. */
  findings: string[];
  denials: string[];
  /** The person has accepted that it changed nothing. */
  excused: boolean;
}

export interface TaskState {
  spec: Task;
  status: 'pending' | 'running' | 'done' | 'blocked' | 'skipped';
  place: Place;
  /** The tree that its work is based on. */
  base: TreeId | null;
  startedAt: number | null;
  endedAt: number | null;
  turns: number;
  /** The reply that is being judged. */
  turn: Turn | null;
  /** What the engine has to tell the next turn. */
  feedback: string | null;
  /** The worker's last summary, which for an investigation is its answer. */
  summary: string | null;
  /** Its worker's last word on whether the task changes behaviour. */
  behaviour: Reply<'worker'>['behaviour'];
  blocked: { reason: string; stalled: boolean } | null;
  stalls: number;
  continues: number;
  seenTrees: TreeId[];
  /** Its worker has changed something. */
  edited: boolean;
  failingAtStart: string[];
  /** By check id, the best result that it has reached. */
  best: Record<string, Evidence>;
  /** How often each failure has been seen. */
  signatures: Record<string, number>;
  recoveryDue: boolean;
  hypothesis: string | null;
  gateOpen: boolean;
  /** The paths that it changed, each with the tree from before it first did. */
  touched: Originals;
  /** Those of them that only a check or an install changed. */
  generated: string[];
  /** Paths that the person changed while it worked in a lane. */
  contested: string[];
  inspection: (Inspection & { tree: TreeId }) | null;
  replayedOn: TreeId | null;
  /** Checks of tasks that were merged into its lane. */
  mergedChecks: string[];
  /** The work in its lane has reached the run's home. */
  landed: boolean;
}
