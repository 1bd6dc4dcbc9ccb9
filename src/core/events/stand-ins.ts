// Events about one agent taking the place of another.
import { required } from '../base/errors';
import { taskOf } from '../model/lookup';
import type { Run } from '../model/run';

export const standInEvents = {
  /** The agent is not expected back before `until`, and the call goes to another with a clean slate. */
  'agent-stood-down'(run: Run, e: { key: string; agent: string; until: number }): void {
    const state = required(run.calls[e.key], 'a call that faulted');
    Object.assign(state, { faults: [], fallback: null, waitedForOthersMs: state.waitedMs });
    run.away = [...run.away.filter(({ agent }) => agent !== e.agent), { agent: e.agent, until: e.until }];
  },

  'task-handed-on'(run: Run, e: { task: string; agent: string }): void {
    const task = taskOf(run, e.task);
    Object.assign(task, { spec: { ...task.spec, agent: e.agent }, stalls: 0, signatures: {}, recoveryDue: false });
  },
};
