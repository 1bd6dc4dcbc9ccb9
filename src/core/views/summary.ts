// The one account of a run: all that a front end or a report may know, as plain data that is worded once.
import { lazyProperties } from '../base/lazy';
import type { Contract, Limits } from '../contract/contract';
import type { PlanReview } from '../model/plan';
import type { Run } from '../model/run';
import type { Preset } from '../model/setup';
import type { TreeId } from '../model/steps';
import { type Meter, type Totals, type Usage, usageOf } from '../model/usage';
import { type Action, ACTIONS, actionsOf, tasksToTick } from './actions';
import { type Brief, briefOf, type BriefCheck, type BriefFinding, type BriefReview, type BriefTask } from './brief';
import { type Budget, budgetView } from './budget';
import {
  type CallView,
  callViews,
  type CheckpointView,
  checkpointViews,
  type RoundView,
  roundViews,
  type Shipment,
  shipments,
  SHIPPED,
} from './history';
import { type DecisionView, decisionViews, type FindingView, findingViews, inReadingOrder } from './ledger';
import type { News } from './narration';
import { type CheckView, checkViews, type StepView, stepViews, type TaskView, taskViews } from './progress';
import { type CriterionView, criterionViews, type ProofView, proofViews } from './proof';
import { headlineOf, phaseOf, type RunPhase, type Standing, standingOf, titleOf } from './standing';
import { runState, type RunState, type RunView } from './state';
import { type Assurance, assuranceOf, folderOf, isInCheckout, labelsOf, resultTree, workdirOf } from './status';

export type { Action, Brief, BriefCheck, BriefFinding, BriefReview, BriefTask, CallView, CheckpointView, CheckView };
export type { CriterionView, DecisionView, FindingView, Meter, News, ProofView, RoundView, Standing, StepView };
export type { TaskView, Totals };
export { ACTIONS, inReadingOrder, SHIPPED };

export interface Summary extends Facts, Parts {}

interface Facts
  extends
    Pick<RunView, 'driven' | 'dir' | 'damage'>,
    Pick<Run, 'startedAt' | 'updatedAt' | 'end' | 'paused' | 'rope' | 'limits'> {
  id: string;
  goal: string;
  preset: Preset;
  demo: boolean;
  /** The run that this one follows. */
  previous: string | null;
  /** In a chain, the links before and after it. */
  continues: string | null;
  next: string | null;
  /** The file that it was started from. */
  source: string | null;
  isTaskList: boolean;
  /** The names of the agents that are configured. */
  agents: string[];

  state: RunState;
  phase: RunPhase;
  standing: Standing;
  /** The standing's name, or while it runs, the phase's. */
  title: string;
  /** What it is doing, what it waits for, or why it stopped. */
  headline: string;
  actions: Action[];
  /** Nobody drives it, and nobody has stopped it. */
  awaitsDriver: boolean;
  /** Work has begun, so the proof says something. */
  hasProof: boolean;

  /** The top of its checkout, and the project folder from there. */
  root: string;
  folder: string;
  /** The folder in which it works, and whether that is the checkout. */
  workdir: string;
  isInPlace: boolean;
  /** The folder in which to open its files. */
  filesAt: string;
  /** The snapshot that its change is measured from, and the one that it last saw or closed on. */
  base: TreeId | null;
  tree: TreeId | null;
  /** Each change that it made to its files, undos included. */
  changes: readonly { from: TreeId; to: TreeId }[];
  /** Files with a change that may be the run's or the person's. It is judged as the run's, and never undone or shipped. */
  unclear: string[];
  contract: Contract | null;
}

/** Each is worked out when it is first read, since a list shows a thousand runs and a run may have a thousand tasks. */
interface Parts {
  /** What a reader must know before trusting the result. These go wherever it is shown. */
  labels: string[];
  assurance: Assurance;
  proof: ProofView[];
  criteria: CriterionView[];
  /** In dependency order. */
  tasks: TaskView[];
  checks: CheckView[];
  steps: StepView[];
  findings: FindingView[];
  /** Pending only. */
  decisions: DecisionView[];
  notices: string[];
  /** Those of `notices` that say which checks were left out, or held to no new failure. */
  checkNotices: string[];
  usage: Usage;
  budget: Budget;
  calls: CallView[];
  rounds: RoundView[];
  checkpoints: CheckpointView[];
  /** The checkpoint that takes the last undo back, while something is undone. */
  redo: string | null;
  shipped: Shipment[];
  /** The ids of the task list's tasks whose boxes may be ticked. */
  toTick: string[];
  brief: Brief | null;
  record: {
    contractHash: string | null;
    /** The latest draft's, with the limits that someone chose. The defaults follow the tasks, which may be edited. */
    draft: Contract | null;
    planReview: PlanReview | null;
    /** What the person has said, oldest first. */
    guidance: { kind: 'ruling' | 'note'; text: string }[];
    attestedBy: string | null;
  } & Pick<Run, 'answered' | 'choices' | 'artifacts'>;
}

const withParts = lazyProperties<Run, Facts, Parts>({
  labels: labelsOf,
  assurance: assuranceOf,
  proof: proofViews,
  criteria: criterionViews,
  tasks: taskViews,
  checks: checkViews,
  steps: stepViews,
  findings: (run, { actions }) => findingViews(run, actions.includes('reject')),
  decisions: decisionViews,
  notices: (run) => run.notices.map(({ text }) => text),
  checkNotices: (run) =>
    run.notices.flatMap(({ code, text }) => (['check-left-out', 'check-held'].includes(code) ? text : [])),
  usage: usageOf,
  budget: budgetView,
  calls: callViews,
  rounds: roundViews,
  checkpoints: checkpointViews,
  redo: (run) => checkpointViews(run).findLast(({ isRedo }) => isRedo)?.name ?? null,
  shipped: shipments,
  toTick: tasksToTick,
  brief: briefOf,
  record: recordOf,
});

export function summaryOf(view: RunView): Summary {
  return withParts(factsOf(view), view.run);
}

function factsOf(view: RunView): Facts {
  const { run, driven, dir, damage } = view;
  const { setup, startedAt, updatedAt, end, paused, rope, limits, changes, contract } = run;
  const { id, goal, preset, demo, previous, source, site } = setup;
  const standing = standingOf(view);
  const tree = resultTree(run);
  return {
    ...{ id, goal, preset, demo, previous, source, driven, dir, damage },
    ...{ startedAt, updatedAt, end, paused, rope, limits, changes, contract, standing, tree },
    continues: setup.carried ? previous : null,
    next: run.next,
    unclear: run.unclear.map(({ path }) => path),
    isTaskList: setup.isTaskList ?? false,
    agents: Object.keys(setup.settings.agents),
    state: runState(view),
    phase: phaseOf(run),
    title: titleOf(run, standing),
    headline: headlineOf(view, standing),
    actions: actionsOf(view),
    awaitsDriver: !driven && damage === null && end === null && paused === null,
    hasProof: run.baseline !== null,
    root: site.root,
    folder: site.folder,
    workdir: workdirOf(run),
    isInPlace: run.home === 'checkout',
    filesAt: folderOf(run, tree === null || isInCheckout(run) ? 'checkout' : run.home),
    base: (changes.length === 0 ? site.reviewBase : null) ?? run.checkpoints[0]?.tree ?? null,
  };
}

function recordOf(run: Run): Parts['record'] {
  const { contractHash, guidance, answered, choices, artifacts, planning } = run;
  const drafted = planning?.drafts.at(-1)?.contract;
  const limits: Partial<Limits> = { ...drafted?.limits, ...run.chosenLimits };
  return {
    ...{ contractHash, guidance, answered, choices, artifacts },
    draft: drafted ? { ...drafted, limits } : null,
    planReview: planning?.review ?? null,
    attestedBy: run.closing.attested?.by ?? null,
  };
}
