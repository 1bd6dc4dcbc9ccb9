// Drives the pure engine against a machine in memory, one step at a time.
import assert from 'node:assert/strict';
import { commandCheck, contractFor, plainTask } from '../../../src/core/contract/contract';
import { evolve, rebuild, type RecordedEvent, type RunStarted } from '../../../src/core/events/evolve';
import { begin, decide, note } from '../../../src/core/inputs/decide';
import type { Report, Request } from '../../../src/core/model/inputs';
import { policyFor } from '../../../src/core/model/policy';
import { REPLY_SCHEMAS } from '../../../src/core/model/replies';
import type { Run } from '../../../src/core/model/run';
import { ROLES, type Setup } from '../../../src/core/model/setup';
import type { AgentFault, AgentResult, Call, Spend, Step } from '../../../src/core/model/steps';
import { NO_TOOLCHAIN } from '../../../src/core/model/toolchain';
import { audit } from '../../../src/core/rules/audit';
import { withLines, type Edits, type Files } from './files';
import { Machine } from './machine';

/** What an agent does when it is called. */
export interface Act {
  write?: Edits;
  reply?: Record<string, unknown>;
  fault?: AgentFault['kind'];
  retryInMs?: number;
  denials?: string[];
  costUsd?: number;
  tokens?: number;
  minutes?: number;
}

export const checkOn = (file: string, id = file) => commandCheck(id, ['check', file]);
export const metricOn = (file: string, bounds: object, id = file) => ({
  ...checkOn(file, id),
  kind: 'metric',
  pattern: 'measures (.+)',
  at_most: null,
  at_least: null,
  ...bounds,
});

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

/** `changes` maps a task's id to fields of its own. */
export function withTasks(contract, changes: Record<string, object>) {
  return { ...contract, tasks: contract.tasks.map((task) => ({ ...task, ...changes[task.id] })) };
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
  /** What each call has reported that it used, by its step. */
  readonly spends = new Map<string, Spend>();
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
    if (lost) return [];
    if (finished.kind === 'agent') this.spends.set(step.id, finished.result.spend);
    return this.send({ type: 'step-finished', stepId: step.id, finished });
  }

  /** A call that is under way reports what it has used so far. */
  tick({ id }: Step, used: Act): RecordedEvent[] {
    this.spends.set(id, spendOf(used));
    return this.send({ type: 'tick', spends: { [id]: spendOf(used) } });
  }

  /** The person types a line in the checkout and saves, and the editor reports that. */
  save(path: string, text: string, line = 1): RecordedEvent[] {
    const before = this.machine.disks.checkout[path] ?? null;
    const after = withLines(before ?? undefined, text, line);
    this.machine.edit('checkout', { [path]: after });
    return this.send({ type: 'files-edited', edits: [{ path, before, after }] });
  }

  /** For a run that nobody drives. Says whether it changed anything. */
  undo(checkpoint = 'start'): boolean {
    const span = this.machine.undo(this.run, checkpoint);
    if (!span || span.from === span.to) return false;
    this.#record(note(this.run, { type: 'undone', checkpoint, ...span, at: (this.now += 10), by: 'the tester' }));
    return true;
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

  /** Sends what the person asks for, and goes on. */
  ask(request: Request | Report): this {
    this.send(request);
    return this.play();
  }

  /** The driver dies, and a new one starts from what the journal holds. */
  crash(): RecordedEvent[] {
    const reread = rebuild(this.started, JSON.parse(JSON.stringify(this.journal)));
    assert.deepEqual(reread, this.run, 'the journal does not give back the state');
    this.run = reread;
    return this.send({ type: 'resume' });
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
    const spend = spendOf(act);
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

function spendOf({ minutes, tokens = null, costUsd = null }: Act): Spend {
  return { activeMs: minutes === undefined ? 1000 : minutes * 60_000, tokens, costUsd };
}
