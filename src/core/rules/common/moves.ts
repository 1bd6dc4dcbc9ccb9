// The building blocks of the engine's rules.
import type { LimitName } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import {
  type Question,
  type SubjectOf,
  type Wording,
  DECISION_OPTIONS,
  type DecisionKind,
} from '../../model/decisions';
import { placeOfWork, stepsIn } from '../../model/lookup';
import type { Notice } from '../../model/notices';
import type { Run } from '../../model/run';
import type { Step, Work } from '../../model/steps';

/**
 * What a rule wants now: the events that make progress, none while it waits, or undefined once it is satisfied.
 * So `first(run) ?? second(run)` reads as "first, and then second".
 */
export type Move = Event[] | undefined;

export const WAIT: Event[] = [];

/** Rules that go on side by side: the first progress that any can make. Satisfied when all are. */
export function together<T>(items: readonly T[], rule: (item: T) => Move): Move {
  let result: Move;
  for (const item of items) {
    const move = rule(item);
    if (move && move.length > 0) return move;
    result ??= move;
  }
  return result;
}

/** Starts work that needs its place to itself. Work without a place runs one of its kind at a time. */
export function start(run: Run, work: Work): Event[] {
  const place = placeOfWork(work);
  const busy = place ? stepsIn(run, place).length > 0 : run.steps.some((step) => step.work.kind === work.kind);
  return busy ? WAIT : [{ type: 'step-started', work }];
}

/** An interrupted side effect may or may not have happened, so its gate closes and the person decides again. */
export function abandon(run: Run, steps: readonly Step[]): Event[] {
  return steps.flatMap(({ id, work }): Event[] => [
    { type: 'step-abandoned', stepId: id },
    ...(work.kind === 'agent' && work.call.role === 'worker' ? closeGate(run, work.call.task) : []),
  ]);
}

export function closeGate(run: Run, task: string | null): Event[] {
  const isOpen = run.tasks.some(({ spec, gateOpen }) => spec.id === task && gateOpen);
  return task !== null && isOpen ? [{ type: 'gate-moved', task, open: false }] : [];
}

type Particulars = Partial<Wording> & { id?: string };

/** A kind whose answer is bound to something has to say what. */
export function ask<K extends DecisionKind>(
  kind: K,
  question: string,
  ...[more]: null extends SubjectOf<K>
    ? [(Particulars & { subject?: SubjectOf<K> })?]
    : [Particulars & { subject: SubjectOf<K> }]
): Event {
  const options = Object.keys(DECISION_OPTIONS[kind]);
  const decision = { kind, question, detail: '', options, task: null, findings: [], subject: null, ...more };
  return { type: 'decision-asked', decision: decision as Question };
}

/** The run ends as exhausted only once nothing else can go on. */
export function reach(run: Run, limit: LimitName): Event[] {
  return run.limitReached ? WAIT : [{ type: 'limit-reached', limit }];
}

export const inform = (code: Notice['code'], text: string): Event => ({ type: 'notice-given', code, text });
export const ruling = (text: string): Event => ({ type: 'guidance-given', kind: 'ruling', text });
export const halt = (reason: string): Event => ({ type: 'run-halted', reason });
