// Drives the pure engine against a machine in memory, one step at a time.
import assert from 'node:assert/strict';
import { commandCheck, contractFor, plainTask } from '../../../src/core/contract/contract';
import { evolve, rebuild, type RecordedEvent, type RunStarted } from '../../../src/core/events/evolve';
import { begin, decide } from '../../../src/core/inputs/decide';
import type { Report, Request } from '../../../src/core/model/inputs';
import { policyFor } from '../../../src/core/model/policy';
import { REPLY_SCHEMAS } from '../../../src/core/model/replies';
import type { Run } from '../../../src/core/model/run';
import { ROLES, type Setup } from '../../../src/core/model/setup';
import type { AgentFault, AgentResult, Call, Step } from '../../../src/core/model/steps';
import { NO_TOOLCHAIN } from '../../../src/core/model/toolchain';
import { audit } from '../../../src/core/rules/audit';
import { Machine, type Edits, type Files } from './machine';

/** What an agent does when it is called. */
export interface Act {
  write?: Edits;
  reply?: Record<string, unknown>;
  fault?: AgentFault['kind'];
  retryInMs?: number;
  denials?: string[];
  costUsd?: number;
}

export const checkOn = (file: string, id = file) => commandCheck(id, ['check', file]);

/** Task X has to make the check X pass. `graph` maps each id to its dependencies. */
export function graphContract(graph: Record<string, string[]>, more = {}) {
  const checks = Object.keys(graph).map((id) => checkOn(id));
  const tasks = checks.map((check) => ({
    ...plainTask(check.id, `Make ${check.id}`, [check]),
    depends_on: graph[check.id],
    scope: [check.id],
  }));
  return { ...contractFor('The goal', checks), tasks, ...more };
}

export function setupFor({ preset = 'quick', settings = {}, noReview = false, ...more } = {}): Setup {
  const agent = (vendor: string) => ({ type: 'command', command: [vendor], vendor, review_sandbox: 'read-only' });
  const critics = ['reviewer', 'plan_reviewer', 'ideator'];
  const review = { require_cross_vendor: false, fallback: null, per_task: false, instructions: '', ...settings.review };
  const isPlanned = preset === 'plan' || preset === 'converge';
  return {
    id: 'run',
    edition: 2,
    toolchain: NO_TOOLCHAIN,
    goal: 'The goal',
    preset,
    policy: policyFor(preset, { noReview, perTask: review.per_task }),
    planOnly: false,
    autopilot: false,
    demo: false,
    contract: isPlanned ? null : contractFor('The goal', [checkOn('A')]),
    profile: null,
    givenChecks: [checkOn('A')],
    projectChecks: [],
    limits: {},
    prompts: {},
    source: null,
    previous: null,
    site: {
      root: '/repo',
      commonDir: '/repo/.git',
      folder: '',
      worktrees: '/worktrees',
      ignored: [],
      reviewBase: null,
    },
    ...more,
    settings: {
      agents: { maker: agent('maker'), critic: agent('critic'), spare: agent('spare') },
      roles: Object.fromEntries(ROLES.map((role) => [role, critics.includes(role) ? 'critic' : 'maker'])),
      setup: [],
      prepare: [],
      proof: { require_failing_test: false },
      guard: [],
      rope: 3,
      workers: null,
      isolation: null,
      limits: {},
      timeouts: { turn_seconds: 3600, review_seconds: 1200 },
      notify: { command: [] },
      ...settings,
      review,
    },
  };
}

export class Stage {
  run: Run;
  now = 1_000_000;
  readonly machine: Machine;
  readonly started: RunStarted;
  readonly journal: RecordedEvent[] = [];
  readonly #actFor: (call: Call, stage: Stage) => Act;

  constructor(setup: Setup, files: Files, actFor: (call: Call, stage: Stage) => Act) {
    this.machine = new Machine(files);
    this.#actFor = actFor;
    const { started, events } = begin(setup, this.now);
    this.started = started;
    this.run = rebuild(started, []);
    this.#record(events);
  }

  send(input: Request | Report): RecordedEvent[] {
    return this.#record(decide(this.run, { ...input, at: (this.now += 10), by: 'the tester' }));
  }

  /** Carries a step out. With `lost`, its effect happens and its result never arrives. */
  perform(step: Step, { lost = false } = {}): RecordedEvent[] {
    const finished = { ...step.work, result: this.#resultOf(step) };
    return lost ? [] : this.send({ type: 'step-finished', stepId: step.id, finished });
  }

  /** Goes on until nothing is under way, or until `stop` holds for the step that is next. */
  play(stop: (step: Step) => boolean = () => false): this {
    for (let steps = 0; this.run.steps.length > 0 && !stop(this.run.steps[0]); steps++) {
      assert.ok(steps < 5000, 'the run does not come to rest');
      this.perform(this.run.steps[0]);
    }
    return this;
  }

  answer(kind: string, option: string, note?: string, more = {}): this {
    const decision = this.run.decisions.find((pending) => pending.kind === kind);
    assert.ok(decision, `expected a ${kind} decision, and the run is ${this.standing}`);
    this.send({ type: 'answer', decision: decision.id, option, note, ...more });
    return this.play();
  }

  /** The driver dies, and a new one starts from what the journal holds. */
  crash(): void {
    const reread = rebuild(this.started, JSON.parse(JSON.stringify(this.journal)));
    assert.deepEqual(reread, this.run, 'the journal does not give back the state');
    this.run = reread;
    this.send({ type: 'resume' });
  }

  /** The outcome, or the kinds of the decisions that it waits for. */
  get standing(): string {
    return this.run.end?.outcome ?? (this.run.paused ? 'paused' : this.run.decisions.map(({ kind }) => kind).join(' '));
  }

  calls(role?: string): Call[] {
    return this.run.attempts.map(({ call }) => call).filter((call) => role === undefined || call.role === role);
  }

  /** "F-1 resolved, F-2 open". */
  get ledger(): string {
    return this.run.findings.map(({ id, state }) => `${id} ${state.replace('_with_reason', '')}`).join(', ');
  }

  #record(events: RecordedEvent[]): RecordedEvent[] {
    this.journal.push(...events);
    this.run = events.reduce(evolve, this.run);
    return events;
  }

  #resultOf({ work }: Step) {
    if (work.kind === 'agent') return this.#callAgent(work.call);
    if (work.kind === 'audit')
      return { failures: audit(this.started, this.journal).flatMap(({ ok, detail }) => (ok ? [] : [detail])) };
    if (work.kind === 'wait') this.now = Math.max(this.now, work.until);
    return this.machine.perform(this.run, work);
  }

  #callAgent(call: Call): AgentResult {
    const act = this.#actFor(call, this);
    this.machine.edit(call.place, act.write ?? {});
    const spend = { activeMs: 1000, tokens: null, costUsd: act.costUsd ?? null };
    if (act.fault)
      return {
        spend,
        fault: { kind: act.fault, message: act.fault, retryAt: act.retryInMs ? this.now + act.retryInMs : null },
      };
    const reply = REPLY_SCHEMAS[call.role].parse(act.reply);
    const locations = (reply.findings ?? []).map(({ file = null, line = null, quote }) => ({
      file,
      line,
      confirmed: Boolean(quote),
    }));
    const thread = call.thread && { id: `thread of ${call.key}`, tokens: null, costUsd: null };
    return { spend, answer: { reply, locations, denials: act.denials ?? [], thread, effort: null } };
  }
}
