import type { Mode, Row } from './plan';

/** The sections that a plan can have, in the order shown, and what each must say. */
export const ROWS: Record<Row, { title: string; asks: string }> = {
  direction: {
    title: 'Direction',
    asks: 'How the plan meets the goal and each criterion, and keeps to the non-goals and constraints.',
  },
  scope: {
    title: 'Approach',
    asks: 'The least change that meets the criteria, the files that it touches, and ordered tasks that each fit one turn, with investigate tasks for unknowns.',
  },
  evidence: {
    title: 'Evidence',
    asks: 'The proof for each criterion. A check supports that proof and never replaces it.',
  },
  simplicity: {
    title: 'Complexity rejected',
    asks: 'The more complex designs that were considered, and why they are not needed.',
  },
  budget: {
    title: 'Expected size',
    asks: 'The expected size, how often the full suite runs, and when to stop and rescope.',
  },
  tests: {
    title: 'Tests',
    asks: 'A case that fails before the change and passes after it, or why none can. Other cases only for a named hazard.',
  },
  rollout: { title: 'Rollout', asks: 'How the change goes live, and the way back.' },
  risk: { title: 'Risks', asks: 'What could go wrong, how it would be noticed, and what limits the harm.' },
  stack: { title: 'Stack', asks: 'Two or three options with their trade-offs, and a default.' },
  validation: {
    title: 'Validation',
    asks: 'The measurement that prompted the goal: its source, what will prove it mended, and the gap that remains.',
  },
  parallel: { title: 'Parallel work', asks: 'Which tasks run at once, and which task integrates them.' },
  handoff: {
    title: 'Handoff',
    asks: 'The execution profile, and what the workers should watch for.',
  },
};

const ALWAYS: Row[] = ['direction', 'scope', 'evidence', 'handoff'];
const BY_MODE: Record<Mode, Row[]> = {
  light: [],
  standard: ['simplicity', 'budget'],
  thorough: ['simplicity', 'budget', 'rollout', 'risk'],
};
const CONDITIONAL: Row[] = ['tests', 'rollout', 'risk', 'stack', 'validation', 'parallel'];

/** `requested` is the router's word on the conditional rows. `workers` is the person's, where they gave one. */
export function activeRows(mode: Mode, requested: readonly string[], workers: number | null): Row[] {
  const active = new Set([...ALWAYS, ...BY_MODE[mode], ...CONDITIONAL.filter((row) => requested.includes(row))]);
  if (workers === 1) active.delete('parallel');
  else if (workers !== null) active.add('parallel');
  return (Object.keys(ROWS) as Row[]).filter((row) => active.has(row));
}
