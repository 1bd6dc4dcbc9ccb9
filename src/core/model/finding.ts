import type { Violation } from './readings';
import type { Role } from './setup';
import type { Originals, TreeId } from './steps';

export type Phase = 'plan' | 'code';
export type Severity = 'H' | 'M' | 'L';
export type Disposition = 'accepted' | 'rejected' | 'deferred' | 'direction_change';

/** A finding as it is raised. */
export interface Claim {
  id: string;
  source: 'reviewer' | 'self' | 'plan' | 'guard' | 'scope' | 'person';
  severity: Severity;
  salience: number;
  claim: string;
  requiredAction: string;
  /** From the top of the repository. Null when the reviewer named none, or one outside it. */
  file: string | null;
  line: number | null;
  quote: string | null;
  /** The quote was found in `tree`. */
  confirmed: boolean;
  tree: TreeId | null;
  supersedes: string | null;
  /** For `plan` findings: the requirement that fails, where in the draft, and the harm. */
  plan: { basis: string; row: string; consequence: string; waivable: boolean } | null;
  /** For `guard` and `scope` findings. Those from a replay are decided together, at the close. */
  guard:
    | (Pick<Violation, 'rule' | 'items' | 'forReviewer'> & { task: string; replayed: boolean; originals: Originals })
    | null;
  /** The criterion that a reviewer ruled not to be met. */
  criterion?: string;
}

export interface Dispute {
  id: string;
  worker: string;
  /** Null until a reviewer has heard it. */
  reviewer: string | null;
  ruling: 'uphold' | 'reject' | 'modify' | null;
}

export interface Finding extends Claim {
  state: 'open' | 'disputed' | 'resolved' | 'rejected_with_reason';
  raisedRound: number | null;
  closedRound: number | null;
  /** The rounds that it has ended open, counting those of the findings that it supersedes. */
  roundsOpen: number;
  /** A worker or planner has had its turn on it since it was last found open. */
  answered: boolean;
  /** The finding that supersedes it, or of which it is a duplicate. */
  link: string | null;
  /** The tree on which it was confirmed fixed. */
  fixedIn: TreeId | null;
  dispute: Dispute | null;
  disposition: { kind: Disposition; reason: string } | null;
  rejection: { by: string; reason: string; round: number } | null;
  /** Also when new evidence has reopened it since. */
  wasRejected: boolean;
  /** The whole exchange, oldest first. */
  history: { at: number; by: 'reviewer' | 'worker' | 'planner' | 'person' | 'engine'; text: string }[];
}

export interface RoundReviewer {
  role: Role;
  lens: string | null;
  agent: string;
  vendor: string;
  effort: string | null;
  /** The agent that should have reviewed, where this one stood in. */
  fallbackFor: string | null;
  verdict: string;
  summary: string;
}

export interface RoundResult {
  reviewers: RoundReviewer[];
  raised: string[];
  resolved: string[];
  stillOpen: string[];
  /** The rulings on criteria that are the reviewer's to judge. */
  criteria?: { id: string; met: boolean; quote: string }[];
}

export interface Round {
  /** Counted over all phases. */
  number: number;
  phase: Phase;
  /** The tree under review, or the draft's hash. */
  subject: string;
  /** The findings that its reviewers must answer. */
  findings: string[];
  /** The tasks that were still to do. */
  remaining: string[];
  /** How often the contract had been amended. An approval holds only for the contract that it saw. */
  amendments: number;
  openedAt: number;
  result: RoundResult | null;
}

export function isOpen(finding: Finding): boolean {
  return finding.state === 'open' || finding.state === 'disputed';
}

/** The most severe first. */
export function bySeverity(a: Pick<Claim, 'severity'>, b: Pick<Claim, 'severity'>): number {
  return 'HML'.indexOf(a.severity) - 'HML'.indexOf(b.severity);
}
