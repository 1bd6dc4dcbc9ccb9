// The journal's vocabulary. Each event is defined once, by what it does to a run. What one does is fixed once it has
// been released, and the rules decide only which are recorded, so a later Belay reads the same history from an old journal.
import { produce } from 'immer';
import type { Limits } from '../contract/contract';
import type { Profile } from '../model/plan';
import type { Run } from '../model/run';
import type { Setup } from '../model/setup';
import { changeEvents } from './changes';
import { evidenceEvents } from './evidence';
import { newPlace, placeEvents } from './place';
import { newPlanning, planningEvents } from './planning';
import { reviewEvents } from './review';
import { runEvents } from './run';
import { standInEvents } from './stand-ins';
import { stepEvents } from './step';
import { taskEvents } from './task';
import { retiredEvents } from './version-1';

const EVENTS = {
  ...runEvents,
  ...stepEvents,
  ...standInEvents,
  ...placeEvents,
  ...changeEvents,
  ...evidenceEvents,
  ...taskEvents,
  ...reviewEvents,
  ...planningEvents,
};

const READABLE = { ...EVENTS, ...retiredEvents };

type Payload<F> = F extends (run: Run, event: infer E, at: number) => void ? E : never;
type EventOf<Table> = { [T in keyof Table]: { type: T } & Payload<Table[T]> }[keyof Table];

/** What a rule may record. */
export type Event = EventOf<typeof EVENTS>;
/** What a journal may hold. */
export type RecordedEvent = EventOf<typeof READABLE> & { at: number };

/** The first event of every journal, and the only one that has no run to apply to. */
export interface RunStarted {
  type: 'run-started';
  at: number;
  setup: Setup;
  limits: Limits;
  profile: Profile;
}

export function isKnownEvent(type: string): boolean {
  return Object.hasOwn(READABLE, type);
}

export function evolve(run: Run, event: RecordedEvent): Run {
  return produce(run, (draft) => applyInPlace(draft, event));
}

/** The run as it would be after `events`, for a rule that has to look at its own result. */
export function after(run: Run, events: readonly Event[]): Run {
  return events.reduce((state, event) => evolve(state, { ...event, at: run.updatedAt }), run);
}

/**
 * The same as folding `evolve`, without a copy for each event. `visit` sees the state before each event, and must not
 * keep it.
 */
export function rebuild(
  started: RunStarted,
  events: readonly RecordedEvent[],
  visit?: (run: Run, event: RecordedEvent) => void,
): Run {
  const run = newRun(started);
  for (const event of events) {
    visit?.(run, event);
    applyInPlace(run, event);
  }
  return run;
}

function applyInPlace(run: Run, event: RecordedEvent): void {
  (READABLE[event.type] as (run: Run, event: RecordedEvent, at: number) => void)(run, event, event.at);
  run.updatedAt = event.at;
}

function newRun({ setup, limits, profile, at }: RunStarted): Run {
  const { carried, earlier } = setup;
  return {
    setup,
    startedAt: at,
    updatedAt: at,
    end: null,
    paused: null,
    stopping: null,
    limitReached: null,
    halted: null,
    policy: setup.policy,
    rope: setup.settings.rope,
    limits,
    chosenLimits: setup.limits,
    roles: setup.settings.roles,
    contract: null,
    contractHash: null,
    amendments: 0,
    profile,
    endToEnd: false,
    planning: setup.contract ? null : newPlanning(),
    steps: [],
    stepCount: 0,
    calls: {},
    attempts: [],
    threads: {},
    away: [],
    decisions: [],
    answered: [],
    decisionCount: 0,
    guidance: earlier?.guidance.map((said) => ({ ...said, at })) ?? [],
    notices: [],
    findings: [],
    comments: [],
    waivers: [...(carried?.waivers ?? [])],
    rounds: [],
    reviewDue: false,
    tasks: [],
    activeTask: null,
    iterations: 0,
    recoveries: 0,
    recentTurns: [],
    choices: [],
    proves: [],
    commit: null,
    home: carried?.home ?? (setup.site.origin ? 'worktree' : 'checkout'),
    places: { checkout: newPlace(), ...(carried?.tree && { [carried.home]: { ...newPlace(), tree: carried.tree } }) },
    artifacts: carried?.artifacts ?? [],
    hidden: [],
    survey: null,
    evidence: {},
    baseline: null,
    standing: {},
    latest: {},
    tolerated: carried?.tolerated ?? null,
    held: [],
    flakes: [],
    probe: null,
    lanes: 'untried',
    integrating: null,
    install: null,
    permissions: {
      allowed: [...(carried?.permissions.allowed ?? [])],
      refused: [...(carried?.permissions.refused ?? [])],
    },
    changes: [],
    changedPaths: [],
    personalPaths: [],
    unclear: [],
    losses: [],
    checkpoints: [],
    undoneTo: null,
    guarded: {},
    closing: {
      fixWanted: false,
      replayedOn: null,
      replayUnknown: false,
      examined: null,
      contrast: null,
      sentBack: [],
      attested: null,
      auditedRounds: 0,
      auditedTree: null,
      delivery: null,
    },
    shipped: [],
    unfinished: null,
    next: null,
  };
}
