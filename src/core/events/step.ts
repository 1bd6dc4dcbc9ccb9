// Events about steps in general, and about calls to agents.
import { attemptOf, placeOf } from '../model/lookup';
import type { CallState, Run } from '../model/run';
import type { AgentAnswer, AgentFault, Spend, Work } from '../model/steps';
import { distrustSnapshots } from './place';

function callState(run: Run, key: string): CallState {
  run.calls[key] ??= { answer: null, faults: [], fallback: null, waitedMs: 0, waitUntil: null };
  return run.calls[key];
}

export const stepEvents = {
  /** The intent. Until a step has ended, whatever changes in its folder is put down to it. */
  'step-started'(run: Run, { work }: { work: Work }, at: number): void {
    const id = `S${++run.stepCount}`;
    run.steps.push({ id, work, startedAt: at });
    if (work.kind === 'agent') {
      const { call } = work;
      const spend = { activeMs: 0, tokens: null, costUsd: null };
      run.attempts.push({ stepId: id, call, startedAt: at, aliveAt: at, endedAt: null, spend, result: null });
      if (call.task !== null) Object.assign(placeOf(run, call.place), { stale: { task: call.task }, prepared: null });
      if (call.place === run.home && call.task !== null) run.activeTask = call.task;
      if (call.role === 'worker' && !call.readOnly) for (const said of run.guidance) said.unread &&= false;
    } else if (work.kind === 'apply' || work.kind === 'restore' || work.kind === 'install') {
      Object.assign(placeOf(run, work.place), { stale: 'run', acting: { work, since: at } });
    }
  },

  'step-finished'(run: Run, e: { stepId: string }): void {
    run.steps = run.steps.filter(({ id }) => id !== e.stepId);
  },

  /** It was stopped, or its driver died. */
  'step-abandoned'(run: Run, e: { stepId: string }): void {
    if (run.steps.some(({ id, work }) => id === e.stepId && work.kind === 'agent')) {
      // The last sign of life, which after a crash is long before this event.
      Object.assign(attemptOf(run, e.stepId), { result: 'interrupted', endedAt: run.updatedAt });
    }
    run.steps = run.steps.filter(({ id }) => id !== e.stepId);
    distrustSnapshots(run);
  },

  'budget-shared'(run: Run, e: { steps: string[]; shareUsd: number }): void {
    for (const id of e.steps) attemptOf(run, id).shareUsd = e.shareUsd;
  },

  'spend-metered'(run: Run, e: { stepId: string; spend: Spend }, at: number): void {
    Object.assign(attemptOf(run, e.stepId), { spend: e.spend, aliveAt: at });
  },

  'agent-replied'(run: Run, e: { stepId: string; answer: AgentAnswer }, at: number): void {
    const attempt = attemptOf(run, e.stepId);
    const { call } = attempt;
    Object.assign(attempt, { result: 'replied', endedAt: at });
    callState(run, call.key).answer = { ...e.answer, call, stepId: e.stepId };
    if (call.thread && e.answer.thread) run.threads[call.thread] = { ...e.answer.thread, agent: call.agent };
    distrustSnapshots(run);
  },

  'agent-faulted'(run: Run, e: { stepId: string; fault: AgentFault }, at: number): void {
    const attempt = attemptOf(run, e.stepId);
    Object.assign(attempt, { result: e.fault.kind, endedAt: at });
    callState(run, attempt.call.key).faults.push(e.fault);
    distrustSnapshots(run);
  },

  'thread-dropped'(run: Run, e: { thread: string }): void {
    run.threads = Object.fromEntries(Object.entries(run.threads).filter(([name]) => name !== e.thread));
  },

  'call-deferred'(run: Run, e: { key: string; until: number }, at: number): void {
    const state = callState(run, e.key);
    state.waitUntil = e.until;
    state.waitedMs += e.until - at;
  },

  'call-woken'(run: Run, e: { key: string }): void {
    callState(run, e.key).waitUntil = null;
    distrustSnapshots(run);
  },

  /** A new start, with `agent` in place of the usual one where it is set. */
  'call-reset'(run: Run, e: { key: string; agent: string | null }): void {
    Object.assign(callState(run, e.key), {
      faults: [],
      waitedMs: 0,
      waitedForOthersMs: 0,
      waitUntil: null,
      fallback: e.agent,
    });
  },
};
