// What passes from one run to the next. Each part is bounded, however long the chain is.
import type { Claim, Finding } from './finding';
import type { Waiver } from './readings';
import type { Reply } from './replies';
import type { Guidance, Run } from './run';
import type { TreeId } from './steps';

export type CommitWords = NonNullable<Reply<'worker'>['commit']>;

/** What agents are told of the runs before this one. */
export interface Earlier {
  /** The first, and the latest few. */
  runs: { goal: string; outcome: string; summary: string }[];
  /** How many came between those. */
  omitted: number;
  files: string[];
  guidance: Guidance[];
}

/** What the next link takes over from the run that it continues. */
export interface Carried extends Pick<Run, 'permissions' | 'tolerated' | 'artifacts'> {
  home: 'checkout' | 'worktree';
  /** The last snapshot of that place. Null for a link that starts from a commit. */
  tree: TreeId | null;
  /** The commit that its worktree was made on. */
  head: string | null;
  /** The files in which the chain's unshipped work differs from the site's `reviewBase`. */
  paths: string[];
  /** The message that a worker proposed for that work. */
  commit: CommitWords | null;
  waivers: Waiver[];
  /** Open ones and rejected ones. They get new ids. */
  findings: (Claim & Pick<Finding, 'rejection'>)[];
}

/** The person's remark on a line, or on the change as a whole. */
export type Comment = Pick<Claim, 'file' | 'line' | 'quote' | 'confirmed' | 'tree'> & { text: string };
