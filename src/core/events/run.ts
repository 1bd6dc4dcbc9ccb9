// Events about the run as a whole.
import { required } from '../base/errors';
import type { Contract, LimitName, Limits, Task } from '../contract/contract';
import type { Question, Answer } from '../model/decisions';
import { contractOf, taskOf } from '../model/lookup';
import type { Notice } from '../model/notices';
import type { Profile } from '../model/plan';
import type { Guidance, Intent, Outcome, Run } from '../model/run';
import type { Policy, Role } from '../model/setup';
import type { Place, TreeId } from '../model/steps';
import { forgetPreparation } from './evidence';
import { unjudgedWork, distrustSnapshots } from './place';
import { pendingTask } from './task';

export const runEvents = {
  'contract-adopted'(
    run: Run,
    e: {
      contract: Contract;
      hash: string;
      order: string[];
      policy: Policy;
      profile: Profile;
      limits: Limits;
      home: Place;
      endToEnd: boolean;
    },
  ): void {
    const { contract, policy, profile, limits, home, endToEnd } = e;
    Object.assign(run, { contract, contractHash: e.hash, policy, profile, limits, home, endToEnd });
    const specs = new Map(contract.tasks.map((task) => [task.id, task]));
    run.tasks = e.order.map((id) => pendingTask(required(specs.get(id), `task ${id}`), home));
  },

  'contract-amended'(run: Run, e: { contract: Contract; hash: string; tasks: Task[] }): void {
    const before = contractOf(run).checks;
    const unchanged = (id: string): boolean =>
      JSON.stringify(before.find((check) => check.id === id)) ===
      JSON.stringify(e.contract.checks.find((check) => check.id === id));
    run.tolerated &&= run.tolerated.filter(unchanged);
    run.held = run.held.filter(unchanged);
    run.contract = e.contract;
    run.contractHash = e.hash;
    run.amendments += 1;
    run.probe = null;
    run.closing.attested = run.closing.replayedOn = run.closing.contrast = run.closing.examined = null;
    for (const spec of e.tasks) Object.assign(taskOf(run, spec.id), { spec, inspection: null, replayedOn: null });
  },

  'limits-set'(run: Run, e: { chosen: Partial<Limits>; limits: Limits }): void {
    run.chosenLimits = e.chosen;
    run.limits = e.limits;
    run.limitReached = null;
  },

  'rope-set'(run: Run, e: { rope: number }): void {
    run.rope = e.rope;
  },

  'roles-switched'(run: Run, e: { roles: Role[]; tasks: string[]; agent: string }): void {
    for (const task of e.tasks.map((id) => taskOf(run, id))) task.spec = { ...task.spec, agent: e.agent };
    run.roles = { ...run.roles, ...Object.fromEntries(e.roles.map((role) => [role, e.agent])) };
  },

  'decision-asked'(run: Run, e: { decision: Question & { id?: string } }): void {
    run.decisions.push({ ...e.decision, id: e.decision.id ?? `D-${++run.decisionCount}` });
    if (run.integrating === e.decision.task) run.integrating = null;
  },

  'decision-answered'(run: Run, e: { decision: string } & Answer, at: number): void {
    const decision = required(
      run.decisions.find(({ id }) => id === e.decision),
      `decision ${e.decision}`,
    );
    run.answered.push({ ...decision, option: e.option, note: e.note, by: e.by, at });
    run.decisions = run.decisions.filter(({ id }) => id !== e.decision);
    distrustSnapshots(run);
  },

  'decision-withdrawn'(run: Run, e: { decision: string }): void {
    run.decisions = run.decisions.filter(({ id }) => id !== e.decision);
  },

  'guidance-given'(run: Run, e: Guidance, at: number): void {
    run.guidance.push({ at, kind: e.kind, text: e.text, rejects: e.rejects, unread: e.kind === 'note' });
  },

  'notice-given'(run: Run, e: Notice, at: number): void {
    run.notices.push({ at, code: e.code, text: e.text });
  },

  'stop-requested'(run: Run, e: { how: 'pause' | 'cancel' }): void {
    run.stopping = e.how;
    run.end = run.paused = null;
  },

  'run-paused'(run: Run, e: NonNullable<Run['paused']>): void {
    run.paused = { by: e.by, reason: e.reason };
    run.stopping = null;
  },

  'run-resumed'(run: Run): void {
    run.paused = run.closing.auditedRounds = null;
    if (run.stopping === 'pause') run.stopping = null;
    for (const place of Object.values(run.places)) if (place) place.stale ??= 'person';
  },

  /** The person may have mended what stood in the way, so everything that failed is tried afresh. */
  'run-reopened'(run: Run): void {
    run.end = run.halted = run.limitReached = run.probe = run.survey = null;
    run.closing.sentBack = [];
    forgetPreparation(run);
    run.evidence = Object.fromEntries(Object.entries(run.evidence).filter(([, { result }]) => result === 'pass'));
    for (const place of Object.values(run.places)) if (place) place.rewriters = [];
    for (const task of run.tasks) {
      if (task.status === 'blocked') task.status = 'running';
      Object.assign(task, { blocked: null, stalls: 0, signatures: {} });
    }
  },

  'limit-reached'(run: Run, e: { limit: LimitName }): void {
    run.limitReached = e.limit;
  },

  'run-halted'(run: Run, e: { reason: string }): void {
    run.halted = e.reason;
  },

  'run-ended'(run: Run, e: { outcome: Outcome; reason: string; limit?: LimitName }, at: number): void {
    run.end = { outcome: e.outcome, reason: e.reason, limit: e.limit ?? null, at };
    run.stopping = run.paused = null;
  },

  'audit-passed'(run: Run, e: { rounds: number; tree: TreeId | null }): void {
    run.closing.auditedRounds = e.rounds;
    run.closing.auditedTree = e.tree;
    if (e.tree) distrustSnapshots(run);
  },

  'result-attested'(run: Run, e: { subject: string; by: string }): void {
    run.closing.attested = { subject: e.subject, by: e.by };
  },

  'fix-requested'(run: Run): void {
    run.closing.fixWanted = true;
  },

  'delivery-moved'(run: Run, e: { delivery: Run['closing']['delivery'] }): void {
    run.closing.delivery = e.delivery;
  },

  'result-shipped'(run: Run, e: Omit<Run['shipped'][number], 'at'>, at: number): void {
    run.shipped.push({ at, how: e.how, where: e.where, commit: e.commit, branch: e.branch });
    run.unfinished = null;
  },

  /** Null when the write failed, and all is as it was. */
  'write-intended'(run: Run, e: { intent: Intent | null }): void {
    run.unfinished = e.intent;
  },

  /** Null when that run has been deleted. */
  'run-continued'(run: Run, e: { next: string | null }): void {
    run.next = e.next;
  },

  'changes-undone'(
    run: Run,
    e: { from: TreeId; to: TreeId; redo: string; checkpoint: string; reopened: string[] },
    at: number,
  ): void {
    const target = run.checkpoints.find(({ name }) => name === e.checkpoint);
    const holds = run.undoneTo ?? run.changes.length;
    run.undoneTo = target?.holds ?? target?.changes ?? null;
    const unjudged = unjudgedWork(run);
    run.checkpoints.push({ holds, name: e.redo, tree: e.from, task: null, changes: run.changes.length, unjudged, at });
    if (e.reopened.includes(run.integrating ?? '')) run.integrating = null;
    run.changes.push({ from: e.from, to: e.to, undo: true });
    run.unfinished = null;
    for (const id of e.reopened)
      Object.assign(taskOf(run, id), pendingTask(taskOf(run, id).spec, run.home, taskOf(run, id).turns));
    distrustSnapshots(run);
  },
};
