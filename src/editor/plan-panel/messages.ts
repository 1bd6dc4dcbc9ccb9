// What the extension and the Plan webview say to each other. The webview imports these types and nothing else.
import * as z from 'zod';
import { LIMIT_NAMES, type LimitName } from '../../core/contract/contract';
import type { DecisionOption } from '../../core/model/decisions';
import type { Request } from '../../core/model/inputs';
import type { CheckOutcome } from '../../core/model/readings';
import type { Brief, CriterionView, FindingView, ProofView, Standing } from '../../core/views/summary';
import type { Passage } from '../decisions/context';

export type { Brief, CriterionView, LimitName, ProofView };

const ANSWER = z.object({
  type: z.literal('answer'),
  decision: z.string(),
  option: z.string(),
  note: z.string().optional(),
  planHash: z.string().optional(),
  parts: z.array(z.object({ id: z.string(), note: z.string() })).optional(),
  only: z.array(z.string()).optional(),
  profile: z
    .object({
      workers: z.int().min(1).max(3),
      isolation: z.enum(['in-place', 'worktree']),
      review_depth: z.enum(['standard', 'thorough']),
      cleanup: z.boolean(),
    })
    .partial()
    .optional(),
  limits: z.partialRecord(z.enum(LIMIT_NAMES), z.number().nonnegative()).optional(),
});

const COMMAND = z.enum([
  'start',
  'demo',
  'view-changes',
  'apply',
  'ship',
  'undo',
  'redo',
  'resume',
  'pause',
  'raise-limits',
  'run-plan',
  'edit-plan',
  'report',
  'send-comments',
  'earlier-link',
  'later-link',
]);

/** The webview shows agents' text, so it may ask only for what its own buttons do. */
export const FROM_PANEL = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({
    type: z.literal('keep'),
    runId: z.string().regex(/^\w[\w.-]*$/),
    values: z.record(z.string(), z.unknown()),
  }),
  z.object({
    type: z.literal('request'),
    runId: z.string(),
    request: z.discriminatedUnion('type', [ANSWER, z.object({ type: z.literal('retry-now') })]),
  }),
  z.object({ type: z.literal('more'), runId: z.string(), text: z.string() }),
  z.object({ type: z.literal('open-file'), runId: z.string(), path: z.string(), line: z.int().min(1).optional() }),
  z.object({ type: z.literal('open-finding'), runId: z.string(), finding: z.string() }),
  z.object({ type: z.literal('open-changes'), runId: z.string(), decision: z.string() }),
  z.object({ type: z.literal('open-transcript'), runId: z.string(), stepId: z.string() }),
  z.object({ type: z.literal('command'), runId: z.string().nullable(), command: COMMAND }),
]);

export type FromPanel = z.infer<typeof FROM_PANEL>;
export type AnswerRequest = z.infer<typeof ANSWER>;
export type PanelCommand = z.infer<typeof COMMAND>;

/** What the panel asks the rest of the extension to do. */
export type PanelAction =
  Exclude<FromPanel, { type: 'ready' | 'keep' | 'request' }> | { type: 'request'; runId: string; request: Request };

/** What the person has typed, folded or chosen for one run. */
export type Kept = Record<string, unknown>;

export type ToPanel =
  /** `kept` comes when the page turns to a run. */
  | { type: 'show'; run: PanelRun | null; brief: Brief | null | 'unchanged'; kept?: Kept }
  /** The last answer has been recorded or refused. */
  | { type: 'answered' };

/** What the panel shows of a run that its journal does not hold. */
export interface Beside {
  files: PanelReport['files'];
  unsentComments: number;
}

/** A run as the panel shows it. Times are the extension host's, in epoch milliseconds. */
export interface PanelRun {
  id: string;
  goal: string;
  demo: boolean;
  damage: string | null;
  state: Standing;
  /** In a word or two: the phase, or the outcome. */
  title: string;
  /** In a sentence: what it is doing, or why it stopped. */
  detail: string;
  /** Caveats on the result, such as "not reviewed". */
  labels: string[];
  commands: PanelCommand[];
  now: number;

  approval: PanelChoice | null;
  attestation: (PanelChoice & { question: string; criteria: { id: string; text: string }[] }) | null;
  /** Every other pending decision. */
  decisions: PanelDecision[];

  activities: PanelActivity[];
  tasks: PanelTask[];
  checks: PanelCheck[];
  findings: PanelFinding[];
  rounds: PanelRound[];
  /** "$1.20", "at least $1.20", or "unknown". */
  cost: string;
  meters: PanelMeter[];
  /** The latest agent calls, oldest first. */
  calls: PanelCall[];
  callCount: number;
  notices: string[];
  /** Those on checks that were left out or already failed. */
  checkNotices: string[];
  /** Files with a change that may be the person's. */
  unclear: string[];
  /** Whether its chain has a link before it, and one after. */
  links: { earlier: boolean; later: boolean };
  /** Set when more can be asked for, with the number of the person's comments that would go along. */
  more: { comments: number } | null;
  unsentComments: number;
  /** Set once the run has ended or waits for attestation. */
  report: PanelReport | null;
}

export interface PanelChoice {
  decision: string;
  options: DecisionOption[];
}

export interface PanelDecision extends PanelChoice {
  title: string;
  passages: Passage[];
  /** The findings of which some may be fixed, and the others rejected. */
  choosable: string[];
}

export interface PanelActivity {
  stepId: string;
  text: string;
  startedAt: number;
  /** When a wait for a quota or an outage ends. */
  until: number | null;
  hasTranscript: boolean;
}

export interface PanelTask {
  id: string;
  title: string;
  after: string[];
  status: 'pending' | 'ready' | 'running' | 'done' | 'blocked' | 'skipped';
  facts: string[];
  /** Why it is blocked, with its rollback plan. */
  problem: string | null;
}

export interface PanelCheck {
  id: string;
  command: string | null;
  before: CheckOutcome['result'] | null;
  /** A pass on earlier code is `stale`. */
  result: CheckOutcome['result'] | 'stale' | null;
  summary: string;
}

export type PanelFinding = Pick<FindingView, 'id' | 'severity' | 'fate' | 'isOpen' | 'claim' | 'source'> & {
  where: string | null;
  /** Its fate, with who closed it and why where a person did. */
  outcome: string;
};

export interface PanelRound {
  number: number;
  phase: 'plan' | 'code';
  open: number;
  resolved: number;
}

export interface PanelMeter {
  name: LimitName;
  label: string;
  /** "2 of 10", or "unknown, limit $25.00". */
  text: string;
  /** Of the limit. Null when the figure is unknown. */
  share: number | null;
}

export interface PanelCall {
  stepId: string;
  role: string;
  agent: string;
  subject: string | null;
  startedAt: number;
  /** Null while it runs. */
  endedAt: number | null;
  fault: string | null;
}

export interface PanelUsage {
  name: string;
  time: string;
  tokens: string;
  cost: string;
}

export interface PanelReport {
  /** What the result rests on. */
  criteria: CriterionView[];
  proof: ProofView[];
  took: string;
  files: { path: string; oldPath: string | null; status: string; added: number | null; removed: number | null }[];
  /** What each reviewer of the last round examined. */
  reviews: { reviewer: string; summary: string }[];
  usageByRole: PanelUsage[];
  usageByTask: PanelUsage[];
  artifacts: string[];
  shipped: string[];
  workdir: string;
  stateDir: string;
}
