// Agents that follow a script, for tests that tell one story.
import type { Call } from '../../../src/core/model/steps';
import { GOOD } from './checks';
import { setupFor, Stage, type Act } from './stage';

type Line = Act | ((call: Call, stage: Stage) => Act);

const prior = (call: Call, state: string) => call.findings.map((id) => ({ id, state, evidence: 'Read it.' }));
const responses = (call: Call, response: string) =>
  call.findings.map((id) => ({ id, response, note: 'See the change.' }));

export const says = (status: string, write = {}, more = {}): Act => ({
  write,
  reply: { status, summary: `It is ${status}.`, ...more },
});

/** Does its task, and leaves a tree not seen before. */
export const WORKS: Line = (call, { run }) =>
  says(
    'done',
    {
      [run.contract.checks.some(({ id }) => id === call.task) ? call.task : 'A']: GOOD,
      [`log/${call.task}`]: call.key,
    },
    { responses: responses(call, 'fixed') },
  );
export const DISPUTES: Line = (call) => says('done', {}, { responses: responses(call, 'disputed') });

export const finding = (more = {}) => ({
  severity: 'M',
  claim: 'It is wrong',
  file: 'A',
  line: 1,
  quote: 'good',
  required_action: 'Mend it',
  ...more,
});
export const COMMENT = { text: 'Rename this.', file: 'A', line: 1, quote: 'good', confirmed: true, tree: null };
export const reviews =
  (verdict: string, state: string, ...findings: object[]): Line =>
  (call) => ({ reply: { verdict, summary: 'Read it.', findings, prior: prior(call, state) } });
export const APPROVES = reviews('approve', 'fixed');
export const rejects = (...findings: object[]) => reviews('reject', 'open', ...findings);

export const blocker = (more = {}) =>
  finding({ blocking: true, basis: 'AC-1', row: 'evidence', consequence: 'It would ship', ...more });
export const iterates = (...findings: object[]) => reviews('iterate', 'open', ...findings);
export const routes = (route: string, more = {}): Act => ({ reply: { route, reason: 'Because.', ...more } });

const PLANNED = {
  objective: 'Make A',
  criteria: [{ id: 'AC-1', text: 'A is good', check_ids: ['A'] }],
  checks: [],
  tasks: [{ id: 'T1', deliverable: 'Make A', check_ids: ['A'] }],
};

export const drafts =
  (contract = {}, more = {}, response = 'fixed'): Line =>
  (call, { run }) => ({
    reply: {
      step: 'draft',
      contract: { ...PLANNED, ...contract },
      sections: run.planning.frame.rows.map((row) => ({ row, text: `${call.key} on ${row}` })),
      fixes: call.findings.map((id) => ({ id, change: 'Mended.', row: 'evidence' })),
      responses: responses(call, response),
      ...more,
    },
  });
export const disposes =
  (...kinds: string[]): Line =>
  (call) => ({
    reply: {
      step: 'dispose',
      dispositions: call.findings.map((id, i) => ({ id, disposition: kinds[i] ?? 'accepted', reason: 'Weighed.' })),
    },
  });

const USUAL: Record<string, Line[]> = {
  worker: [WORKS],
  reviewer: [APPROVES],
  self_reviewer: [APPROVES],
  recovery: [{ reply: { action: 'retry', hypothesis: 'Look again.' } }],
  router: [routes('plan')],
  explorer: [{ reply: { summary: 'A fact.' } }],
  analyst: [{ reply: { summary: 'A gap closed.' } }],
  ideator: [{ reply: { summary: 'A rival plan.' } }],
  planner: [drafts()],
  'planner:dispose': [disposes()],
  plan_reviewer: [APPROVES],
};

/** `script` maps `role`, `role:task`, `role:lens` or `role:step` to its lines. The last line repeats. */
export function staged(script: Record<string, Line[]> = {}, { files = {}, ...setup } = {}): Stage {
  const lines = { ...USUAL, ...script };
  const spoken = new Map<string, number>();
  return new Stage(setupFor(setup), files, (call, stage) => {
    const key =
      [call.task, call.lens, call.step].map((detail) => `${call.role}:${detail}`).find((name) => lines[name]) ??
      call.role;
    const count = spoken.get(key) ?? 0;
    spoken.set(key, count + 1);
    const line = lines[key][Math.min(count, lines[key].length - 1)];
    return typeof line === 'function' ? line(call, stage) : line;
  });
}

export const played = (...args: Parameters<typeof staged>) => staged(...args).play();

/** The same, on a machine whose results are changed by `twists`. */
export function twisted(twists: Stage['machine']['twists'], ...args: Parameters<typeof staged>): Stage {
  const stage = staged(...args);
  stage.machine.twists = twists;
  return stage.play();
}

/** A twist: the check's nth run has the nth of these on top of its usual outcome. The last repeats. */
export function outcomes(...changes: object[]) {
  let runs = 0;
  return (usual) => ({ ...usual, outcome: { ...usual.outcome, ...changes[Math.min(runs++, changes.length - 1)] } });
}
