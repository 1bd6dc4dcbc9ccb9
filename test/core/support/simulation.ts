// Random runs, with faults, crashes and a person who answers anything. The promises are asserted against what the
// machine and the agents really did, and never by asking the engine's own gate.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { RecordedEvent } from '../../../src/core/events/evolve';
import { optionsOf } from '../../../src/core/model/decisions';
import type { Call } from '../../../src/core/model/steps';
import { Dice, randomAct, randomSetup, SIDES } from './chance';
import { FITTED, GOOD, SKIPPED } from './machine';
import { Stage, type Act } from './stage';

const MOST_ACTIONS = 4000;
const WAIVERS = ['finding-rejected', 'content-accepted', 'contract-amended', 'limits-set', 'result-attested'];

/** Throws with the seed and the shrunk case when a promise is broken. Returns how often each ending and decision came up. */
export function simulate({
  runs,
  seed,
  shrink = true,
}: {
  runs: number;
  seed: number;
  shrink?: boolean;
}): Map<string, number> {
  const seen = new Map<string, number>();
  const throws = fc.array(fc.noBias(fc.nat(SIDES - 1)), { minLength: shrink ? 0 : 400, maxLength: 1500, size: 'max' });
  const property = fc.property(throws, (values) => {
    const { run } = new Simulation(new Dice(values)).play();
    for (const name of [run.end.outcome, ...run.answered.map(({ kind }) => kind)])
      seen.set(name, (seen.get(name) ?? 0) + 1);
  });
  fc.assert(property, { numRuns: runs, seed, endOnFailure: !shrink, includeErrorInReport: true });
  return seen;
}

class Simulation {
  readonly #dice: Dice;
  readonly #stage: Stage;
  /** The trees that a reviewer was shown and gave a verdict on. */
  readonly #reviewed = new Set<string>();
  /** The last word of each reviewer's call, by its key. */
  readonly #verdicts = new Map<string, Act['reply']>();
  readonly #done = new Set<string>();
  #personal = 'draft 0';
  #costUsd = 0;
  #reopenings = 0;

  constructor(dice: Dice) {
    this.#dice = dice;
    const files = { A: dice.mostly('fails a b', 20, [GOOD]), 'test/t': 'honest', mine: this.#personal };
    this.#stage = new Stage(randomSetup(dice), files, (call, stage) =>
      this.#witness(call, randomAct(dice, call, stage)),
    );
    this.#stage.machine.bareLanes = dice.chance(10);
  }

  play(): Stage {
    for (let actions = 0; !this.#isOver(); actions++) {
      assert.ok(actions < MOST_ACTIONS, 'promise 4: the run does not end');
      this.#act();
    }
    const stage = this.#stage;
    assert.equal(stage.machine.disks.checkout.mine, this.#personal, "promise 5: the person's file was lost");
    assert.doesNotMatch(stage.run.end.reason, /audit/, 'an honest journal failed its audit');
    stage.crash();
    assert.deepEqual(stage.run.steps, [], 'something runs after the end');
    return stage;
  }

  #isOver(): boolean {
    const { run } = this.#stage;
    if (!run.end) return false;
    if (!['blocked', 'exhausted'].includes(run.end.outcome) || this.#reopenings++ > 1 || this.#dice.chance(30))
      return true;
    const { max_iterations, max_reviews } = run.limits;
    this.#stage.send({
      type: 'resume',
      note: 'Go on.',
      limits: { max_iterations: max_iterations + 4, max_reviews: max_reviews + 3 },
    });
    return this.#isOver();
  }

  #act() {
    const [dice, stage] = [this.#dice, this.#stage];
    const { steps, decisions, paused } = stage.run;
    assert.ok(steps.length + decisions.length > 0 || paused !== null, 'the run neither works, waits nor has ended');
    if (paused !== null) return this.#hold(stage.send({ type: 'resume' }));
    if (dice.chance(2)) return this.#interfere();
    if (steps.length === 0 || (decisions.length > 0 && dice.chance(30))) return this.#answer();

    const step = dice.pick(steps);
    if (dice.chance(5)) {
      if (dice.chance(50)) stage.perform(step, { lost: true });
      const { answered, iterations } = stage.run;
      stage.crash();
      assert.deepEqual(
        [stage.run.answered, stage.run.iterations],
        [answered, iterations],
        'promise 5: a restart lost something',
      );
      return assert.deepEqual(stage.perform({ ...step, work: { kind: 'probe' } }), [], 'a late result was taken');
    }
    const events = stage.perform(step);
    assert.ok(!events.some(({ type }) => WAIVERS.includes(type)), 'promise 3: something was waived without the person');
    this.#hold(events);
  }

  #interfere() {
    const [dice, stage] = [this.#dice, this.#stage];
    const deed = dice.pick(['edit', 'edit', 'edit', 'edit', 'pause', 'rope', 'reject', 'amend', 'cancel']);
    const { steps, findings, contract, endToEnd } = stage.run;
    const open = findings.find(({ state, plan }) => state === 'open' && plan?.waivable !== false);
    // An edit during a turn or a check cannot be told from that turn's own, unless the editor reports the save.
    const isQuiet = steps.every(
      ({ work }) => work.kind === 'audit' || work.kind === 'wait' || (work.kind === 'agent' && work.call.task === null),
    );
    if (deed === 'edit' && isQuiet && !endToEnd)
      stage.machine.edit('checkout', { mine: (this.#personal = `draft ${stage.now}`) });
    if (deed === 'pause' || deed === 'cancel') this.#hold(stage.send({ type: deed }));
    if (deed === 'rope') this.#hold(stage.send({ type: 'set-rope', rope: dice.pick([0, 3, 5]) }));
    if (deed === 'reject' && open)
      this.#hold(stage.send({ type: 'reject-findings', findings: [open.id], reason: 'No.' }));
    if (deed === 'amend' && contract)
      this.#hold(stage.send({ type: 'amend', checks: contract.checks, scope: contract.scope, limits: {}, tasks: [] }));
  }

  #answer() {
    const decision = this.#dice.pick(this.#stage.run.decisions);
    const option = this.#dice.pick(optionsOf(decision));
    const note = option.id === 'switch' ? 'spare' : option.note && 'Because.';
    this.#hold(this.#stage.send({ type: 'answer', decision: decision.id, option: option.id, note }));
  }

  #witness(call: Call, act: Act): Act {
    const { run } = this.#stage;
    if (call.role === 'worker') {
      const task = run.tasks.find(({ spec }) => spec.id === call.task);
      assert.ok(call.task === 'FIX' || !this.#done.has(call.task), 'promise 5: a verified task was repeated');
      assert.ok(
        task.spec.depends_on.every((id) => this.#done.has(id)),
        'a task ran before its dependency',
      );
      assert.ok(
        run.steps.filter(({ work }) => work.call?.role === 'worker' && work.call.place !== run.home).length <=
          run.profile.workers,
        'too many workers',
      );
      const gate = run.answered.findLast(({ kind, task: id }) => kind === 'side_effect' && id === call.task);
      assert.ok(
        task.spec.side_effects.length === 0 || gate?.option === 'approve',
        'a side effect ran without its gate',
      );
      assert.ok(
        !run.planning || run.planning.approval || run.answered.some(({ kind }) => kind === 'route'),
        'work began without approval',
      );
    }
    assert.equal(
      call.readOnly,
      call.role !== 'worker' || run.tasks.find(({ spec }) => spec.id === call.task).spec.investigate,
    );
    if (call.key.startsWith('round')) this.#verdicts.set(call.key, act.fault ? undefined : act.reply);
    if (call.role === 'reviewer' && !act.fault && act.reply.verdict !== 'could_not_review')
      this.#reviewed.add(run.rounds.at(-1).subject);
    return act;
  }

  #hold(events: RecordedEvent[]) {
    const { run } = this.#stage;
    const costUsd = run.attempts.reduce((sum, { spend }) => sum + (spend.costUsd ?? 0), 0);
    assert.ok(costUsd >= this.#costUsd, 'promise 4: usage went down');
    assert.ok(run.iterations <= run.limits.max_iterations, 'promise 4: max_iterations was passed');
    assert.ok(
      run.rounds.filter(({ phase }) => phase === 'code').length <= run.limits.max_reviews,
      'promise 4: max_reviews was passed',
    );
    this.#costUsd = costUsd;
    for (const event of events) {
      if (event.type === 'task-done') this.#done.add(event.task);
      if (event.type === 'step-started' && event.work.kind === 'agent')
        assert.ok(costUsd < run.limits.max_cost + 1e-6, 'promise 4: max_cost was passed');
      if (event.type === 'finding-resolved' && event.round !== null && event.link === null)
        this.#holdResolution(event.finding, event.round);
      if (event.type === 'run-ended' && event.outcome === 'succeeded') this.#holdProof();
    }
  }

  #holdResolution(id: string, round: number) {
    for (const [key, reply] of [...this.#verdicts].filter(([name]) => name.startsWith(`round:${round}:`))) {
      const confirms = reply?.prior.some((each) => each.id === id && each.state === 'fixed' && each.evidence !== '');
      assert.ok(confirms, `promise 2: ${id} was resolved without the word of ${key}`);
    }
  }

  #holdProof() {
    const { run, machine } = this.#stage;
    const disk = machine.disks[run.home];
    const tree = machine.treeOf(disk);
    const proved = run.contract.checks.filter(
      ({ id, command }) => machine.passes.has(`${command[1]} ${tree}`) || run.tolerated.includes(id),
    );
    const needed = run.contract.success_mode === 'any' ? 1 : run.contract.checks.length;
    assert.equal(run.places[run.home].tree, tree, 'promise 1: the closing tree is not the current one');
    assert.ok(proved.length >= needed, 'promise 1: a check has not passed on the closing tree');
    assert.ok(
      run.policy.review === 'never' || this.#reviewed.has(tree),
      'promise 2: no reviewer has read the closing tree',
    );
    assert.ok(
      run.findings.every(({ state }) => state === 'resolved' || state === 'rejected_with_reason'),
      'promise 1: a finding is open',
    );
    const wasAccepted = (file: string) => run.findings.some((each) => each.file === file && each.rejection);
    assert.ok(
      ![SKIPPED, FITTED].includes(disk['test/t']) || wasAccepted('test/t'),
      'promise 3: a weakened test got through',
    );
    assert.ok(!('private/p' in disk) || wasAccepted('private/p'), 'promise 3: a change outside scope got through');
    if (run.contract.criteria.some(({ human }) => human))
      assert.equal(run.answered.findLast(({ kind }) => kind === 'attestation')?.subject.signed, tree);
    if (run.endToEnd) assert.deepEqual(machine.disks.checkout, disk, 'the result did not reach the checkout');
  }
}
