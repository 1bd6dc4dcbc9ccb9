// Random runs, with faults, crashes and a person who edits, undoes and answers anything.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { optionsOf } from '../../../src/core/model/decisions';
import type { Request } from '../../../src/core/model/inputs';
import type { Setup } from '../../../src/core/model/setup';
import type { Step } from '../../../src/core/model/steps';
import { Dice, randomAct, randomSetup, randomUse, SIDES } from './chance';
import { GOOD } from './checks';
import { lineOf } from './files';
import { Promises } from './promises';
import { COMMENT } from './script';
import { Stage } from './stage';

const MOST_ACTIONS = 4000;
const WAIVERS = ['finding-rejected', 'content-accepted', 'contract-amended', 'limits-set', 'result-attested'];
/** The person writes in a file of their own, in the source and in a test. */
const EDITED = ['mine', 'A', 'test/t'];

interface Options {
  runs: number;
  seed: number;
  /** Looks for the smallest case that breaks the same way, which takes minutes. */
  shrink?: boolean;
  /** Plays only the runs that are set up like this. */
  only?: (setup: Setup) => boolean;
  /** Passes over every other complaint. */
  complaint?: RegExp;
}

/** Throws with the seed and the case when a promise is broken. Returns how often each ending and decision came up. */
export function simulate({
  runs,
  seed,
  shrink = false,
  only = () => true,
  complaint = /^/,
}: Options): Map<string, number> {
  const seen = new Map<string, number>();
  const throws = fc.array(fc.noBias(fc.nat(SIDES - 1)), { maxLength: 1500, size: 'max' });
  const property = fc.property(throws, (values) => {
    const dice = new Dice(values);
    const setup = randomSetup(dice);
    if (!only(setup)) return;
    try {
      const { run } = new Simulation(dice, setup).play();
      for (const name of [run.end.outcome, ...run.answered.map(({ kind }) => kind)])
        seen.set(name, (seen.get(name) ?? 0) + 1);
    } catch (error) {
      if (complaint.test(error.message)) throw error;
    }
  });
  fc.assert(property, { numRuns: runs, seed, endOnFailure: !shrink, includeErrorInReport: true });
  return seen;
}

class Simulation {
  readonly #dice: Dice;
  readonly #stage: Stage;
  readonly #promises: Promises;
  /** How often, in percent, the person steps in. Some leave a run alone, and some cannot. */
  readonly #meddling: number;
  #reopenings = 0;

  constructor(dice: Dice, setup: Setup) {
    this.#dice = dice;
    const files = { mine: 'notes', A: dice.mostly('fails a b', 20, [GOOD]), 'test/t': 'honest' };
    const withLine = Object.fromEntries(EDITED.map((path) => [path, `${files[path]}\ndraft`]));
    this.#stage = new Stage(setup, withLine, (call, stage) => {
      const act = randomAct(dice, call, stage);
      if (call.place !== 'checkout') delete act.write?.mine;
      this.#promises.called(call, act);
      return act;
    });
    this.#stage.machine.bareLanes = dice.chance(10);
    this.#promises = new Promises(this.#stage);
    for (const path of EDITED) this.#promises.lines[path] = 'draft';
    this.#meddling = dice.pick([0, 2, 2, 12]);
  }

  play(): Stage {
    for (let actions = 0; !this.#isOver(); actions++) {
      assert.ok(actions < MOST_ACTIONS, 'promise 4: the run does not end');
      this.#act();
    }
    const stage = this.#stage;
    this.#promises.holdLines();
    assert.doesNotMatch(stage.run.end.reason, /audit/, 'an honest journal failed its audit');
    stage.crash();
    assert.deepEqual(stage.run.steps, [], 'something runs after the end');
    if (stage.run.changes.length > 0 && stage.undo()) this.#holdUndone();
    return stage;
  }

  #isOver(): boolean {
    const { run } = this.#stage;
    if (!run.end) return false;
    if (!['blocked', 'exhausted'].includes(run.end.outcome) || this.#reopenings++ > 1 || this.#dice.chance(30))
      return true;
    if (this.#dice.chance(25)) this.#undo();
    const { max_iterations, max_reviews } = run.limits;
    const limits = { max_iterations: max_iterations + 4, max_reviews: max_reviews + 3 };
    this.#send({ type: 'resume', note: 'Go on.', limits });
    return this.#isOver();
  }

  #send(input: Parameters<Stage['send']>[0]) {
    this.#promises.hold(this.#stage.send(input));
  }

  #act() {
    const [dice, stage] = [this.#dice, this.#stage];
    const { steps, decisions, paused } = stage.run;
    assert.ok(steps.length + decisions.length > 0 || paused !== null, 'the run neither works, waits nor has ended');
    if (paused !== null) {
      if (dice.chance(60)) this.#undo();
      return this.#send({ type: 'resume' });
    }
    if (dice.chance(this.#meddling)) return dice.chance(65) ? this.#edit() : this.#interfere();
    if (steps.length === 0 || (decisions.length > 0 && dice.chance(30))) return this.#answer();

    const step = dice.pick(steps);
    if (dice.chance(5)) return this.#crashDuring(step);
    if (step.work.kind === 'agent' && dice.chance(5)) return this.#promises.hold(stage.tick(step, randomUse(dice)));
    const events = stage.perform(step);
    assert.ok(!events.some(({ type }) => WAIVERS.includes(type)), 'promise 3: something was waived without the person');
    this.#promises.hold(events);
  }

  #crashDuring(step: Step) {
    const stage = this.#stage;
    if (this.#dice.chance(50)) stage.perform(step, { lost: true });
    const { answered, iterations } = stage.run;
    this.#promises.hold(stage.crash());
    assert.deepEqual(
      [stage.run.answered, stage.run.iterations],
      [answered, iterations],
      'promise 5: a restart lost something',
    );
    assert.deepEqual(stage.perform({ ...step, work: { kind: 'probe' } }), [], 'a late result was taken');
  }

  #edit() {
    const [dice, stage] = [this.#dice, this.#stage];
    const { run, machine } = stage;
    if (run.home === 'checkout' && dice.chance(20)) {
      const tidied = `${lineOf(machine.disks.checkout['test/t'])}, tidied`;
      return this.#promises.hold(stage.save('test/t', tidied, 0));
    }
    const path = dice.pick(EDITED);
    const line = (this.#promises.lines[path] = `draft ${stage.now}`);
    // Only a save that the editor reports can be told from a turn's own edits, or from a tool's in the run's files.
    const isChecking =
      run.steps.length > 0 && run.steps.every(({ work }) => work.kind === 'check' && work.place === 'checkout');
    const isIdle = run.steps.length === 0 || (isChecking && !run.changedPaths.includes(path));
    if (!isIdle || dice.chance(50)) return this.#promises.hold(stage.save(path, line));
    machine.edit('checkout', { [path]: `${lineOf(machine.disks.checkout[path])}\n${line}` });
    stage.now += 10;
  }

  #interfere() {
    const dice = this.#dice;
    const { findings, contract } = this.#stage.run;
    const open = findings.find(({ state, plan }) => state === 'open' && plan?.waivable !== false);
    const tightened = (check) => (check.kind === 'metric' ? { ...check, at_most: check.at_most - 4 } : check);
    const deeds: (Request | undefined)[] = [
      { type: 'set-rope', rope: dice.pick([0, 3, 5]) },
      open && { type: 'reject-findings', findings: [open.id], reason: 'No.' },
      contract && {
        type: 'amend',
        checks: contract.checks.map(tightened),
        scope: contract.scope,
        limits: {},
        tasks: [],
      },
      { type: 'steer', text: 'Mind this.' },
      contract && { type: 'comment', comments: [COMMENT] },
      { type: 'pause' },
      { type: 'pause' },
    ];
    const deed = dice.chance(8) ? { type: 'cancel' } : dice.pick(deeds);
    if (deed) this.#send(deed);
  }

  #answer() {
    const decision = this.#dice.pick(this.#stage.run.decisions);
    // Someone who is shown a weakened test may rather stop, and undo.
    if (decision.kind === 'guard' && this.#dice.chance(30)) return this.#send({ type: 'pause' });
    const option = this.#dice.pick(optionsOf(decision));
    const note = option.id === 'switch' ? 'spare' : option.note && 'Because.';
    this.#send({ type: 'answer', decision: decision.id, option: option.id, note });
  }

  /** Half of those who undo think better of it. */
  #undo() {
    const { run } = this.#stage;
    // The machine undoes in the run's home, and knows no undo of a delivery.
    if (run.closing.delivery || run.changes.length === 0) return;
    const isUndone = this.#undoTo(this.#dice.pick(run.checkpoints));
    if (isUndone && this.#dice.chance(50)) this.#undoTo(this.#stage.run.checkpoints.at(-1));
  }

  #undoTo(target) {
    const index = this.#stage.run.checkpoints.indexOf(target);
    const isUndone = this.#stage.undo(target.name);
    if (isUndone) this.#promises.undone(index);
    return isUndone;
  }

  /** After an undo to the start, all that is left is the person's. */
  #holdUndone() {
    const { run, machine } = this.#stage;
    this.#promises.holdLines();
    const left = Object.keys(machine.disks[run.home]).filter((path) => !EDITED.includes(path));
    assert.deepEqual(left, [], 'an undo left files of the run behind');
  }
}
