// The engine's face: inputs go in, events come out, and the state says what should be under way.
import { after, evolve, rebuild, type Event, type RecordedEvent, type RunStarted } from '../events/evolve';
import type { Input } from '../model/inputs';
import { limitsFor, spentBudget } from '../model/limits';
import { profileFor } from '../model/policy';
import type { Run } from '../model/run';
import type { Setup } from '../model/setup';
import type { Spend, Step } from '../model/steps';
import { advance } from '../rules/advance';
import { adopt } from '../rules/common/adopt';
import { inform, abandon } from '../rules/common/moves';
import { answer } from './answers';
import { carryFindings, comment, unsign } from './comments';
import {
  amend,
  raisesLimit,
  refuseIfFinal,
  rejectOutright,
  resume,
  retryNow,
  setLimits,
  setRope,
  steer,
  stopRun,
} from './requests';
import { obstructed, stepFinished } from './results';
import { undone } from './undone';

/** No rule needs more than a few moves for each task before it has to wait, so more than this is a loop. */
const MOST_MOVES = 10_000;

export function begin(setup: Setup, at: number): { started: RunStarted; events: RecordedEvent[] } {
  const limits = limitsFor(setup, setup.policy, setup.contract);
  const started: RunStarted = {
    type: 'run-started',
    at,
    setup,
    limits,
    profile: profileFor(setup.settings, setup.profile),
  };
  const run = rebuild(started, []);
  const leftOut = setup.toolchain.leftOut.map((text) => inform('check-left-out', text));
  const adopted = setup.contract ? [adopt(run, setup.contract)] : [];
  return { started, events: settle(run, [...adopted, ...carryFindings(run), ...leftOut], at).events };
}

export interface Transition {
  events: RecordedEvent[];
  /** The run once they have happened. */
  run: Run;
}

/** Everything that follows from an input, up to the point where the run has to wait. Throws UserError on a refusal. */
export function transition(run: Run, input: Input): Transition {
  return settle(run, react(run, input), input.at);
}

export function decide(run: Run, input: Input): RecordedEvent[] {
  return transition(run, input).events;
}

/** The input alone, for a run that nobody drives: what follows from it is decided when the run resumes. */
export function note(run: Run, input: Input): RecordedEvent[] {
  return react(run, input).map((event) => ({ ...event, at: input.at }));
}

/** What should be under way now. */
export function next(run: Run): readonly Step[] {
  return run.steps;
}

function settle(initial: Run, reaction: Event[], at: number): Transition {
  const recorded: RecordedEvent[] = [];
  let run = initial;
  let move = reaction;
  for (let count = 0; count === 0 || move.length > 0; count++) {
    if (count > MOST_MOVES) throw new Error(`The engine does not settle: it keeps recording ${move[0]?.type ?? ''}`);
    const events = move.map((event) => ({ ...event, at }));
    recorded.push(...events);
    run = events.reduce(evolve, run);
    move = advance(run);
  }
  return { events: recorded, run };
}

const AFTER_THE_END: Input['type'][] = [
  'resume',
  'pause',
  'cancel',
  'files-saved',
  'files-edited',
  'comment',
  'reject-findings',
  'intended',
  'continued',
  'undone',
  'shipped',
  'tick',
  'obstructed',
  'noticed',
  'step-finished',
  'step-failed',
];

function react(run: Run, input: Input): Event[] {
  if (!AFTER_THE_END.includes(input.type)) refuseIfFinal(run);
  const isCurrent = (stepId: string): boolean => run.steps.some(({ id }) => id === stepId);
  switch (input.type) {
    case 'step-finished':
      return isCurrent(input.stepId) ? stepFinished(run, input.stepId, input.finished, input.at) : [];
    case 'step-failed':
      return isCurrent(input.stepId) ? obstructed(run, input.message) : [];
    case 'obstructed':
      return obstructed(run, input.reason);
    case 'noticed':
      return [inform(input.notice.code, input.notice.text)];
    case 'tick':
      return meter(run, input.spends);
    case 'answer':
      return answer(run, input);
    case 'reject-findings':
      return rejectOutright(run, input);
    case 'resume':
      return resume(run, input);
    case 'pause':
    case 'cancel':
      return stopRun(run, input.type);
    case 'steer':
      return [...steer(run, input), ...unsign(run)];
    case 'set-rope':
      return setRope(input.rope);
    case 'set-limits': {
      const events = setLimits(run, input.limits);
      return run.end && raisesLimit(run, input.limits) ? [...events, { type: 'run-reopened' }] : events;
    }
    case 'amend':
      return amend(run, input);
    case 'retry-now':
      return retryNow(run);
    case 'files-saved':
      return run.steps.length > 0 && run.contract ? [{ type: 'files-saved', paths: input.paths }] : [];
    case 'files-edited':
      // While the run stands still, every change is the person's anyway.
      return run.steps.length > 0 && run.contract ? [{ type: 'files-edited', edits: input.edits }] : [];
    case 'undone':
      return undone(run, input);
    case 'shipped':
      return [
        { type: 'result-shipped', how: input.how, where: input.where, commit: input.commit, branch: input.branch },
      ];
    case 'intended':
      return [{ type: 'write-intended', intent: input.intent }];
    case 'continued':
      return [{ type: 'run-continued', next: input.next }];
    case 'comment':
      return comment(run, input.comments);
  }
}

/** Usage is recorded while agents run, so that it survives a crash and a runaway call is cut short. */
function meter(run: Run, spends: Record<string, Spend>): Event[] {
  const calls = run.steps.filter(({ work }) => work.kind === 'agent');
  const metered = calls.flatMap(({ id }): Event[] =>
    spends[id] ? [{ type: 'spend-metered', stepId: id, spend: spends[id] }] : [],
  );
  return spentBudget(after(run, metered)) ? [...metered, ...abandon(run, calls)] : metered;
}
