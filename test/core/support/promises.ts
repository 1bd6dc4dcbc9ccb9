// The promises, held against what the machine, the agents and the person really did, and never by asking the engine's
// own gate:
// 1. A success had its checks and its review on the tree that is on the disk, with no finding open.
// 2. No finding was resolved without every reviewer's word.
// 3. Nothing was waived, and no weakened test or stray change got through, without the person.
// 4. Every run ends within its limits, and until then works or waits on a decision that can be answered.
// 5. A restart loses nothing, no verified task is repeated, and the person's lines survive, an undo included.
import assert from 'node:assert/strict';
import type { RecordedEvent } from '../../../src/core/events/evolve';
import type { Call } from '../../../src/core/model/steps';
import { summaryOf } from '../../../src/core/views/summary';
import { FITTED, LYING, NARROWED, NEW_TEST, SKIPPED, TELLING } from './checks';
import { lineOf } from './files';
import { WIPED } from './sighting';
import type { Act, Stage } from './stage';

const REPORT_RULES = { [LYING]: 'failures-reported', [NARROWED]: 'test-count-fell' };

export class Promises {
  /** The person's latest line in each file. */
  readonly lines: Record<string, string> = {};
  readonly #stage: Stage;
  /** "tree amendments" for each review that was given with no task left to do. */
  readonly #reviewed = new Set<string>();
  /** The last word of each reviewer's call, by its key. */
  readonly #verdicts = new Map<string, Act['reply']>();
  /** The tasks that are done or skipped, with the number of checkpoints at that time. */
  readonly #finished = new Map<string, number>();
  #checkpoints = 0;
  #amendments = 0;
  /** What the open round is a review of. Null while tasks remain. */
  #underReview: string | null = null;
  #wasTestNamed = false;
  /** The person has left a note since the last turn began. */
  #hasNote = false;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** An agent has been called, and does `act`. */
  called(call: Call, act: Act): void {
    const { run } = this.#stage;
    const task = run.tasks.find(({ spec }) => spec.id === call.task);
    assert.equal(call.readOnly, call.role !== 'worker' || task.spec.investigate);
    if (call.key.startsWith('round')) this.#verdicts.set(call.key, act.fault ? undefined : act.reply);
    if (call.role === 'reviewer' && !act.fault && act.reply.verdict !== 'could_not_review')
      this.#reviewed.add(this.#underReview);
    if (call.role !== 'worker') return;

    this.#wasTestNamed ||= act.reply.proves.some(({ tests }) => tests.includes(NEW_TEST));
    const isOwn = call.task === 'FIX' || call.task === 'CLEANUP';
    assert.ok(isOwn || !this.#finished.has(call.task), 'promise 5: a verified task was repeated');
    assert.ok(
      task.spec.depends_on.every((id) => this.#finished.has(id)),
      'a task ran before its dependency',
    );
    const inLanes = run.steps.filter(({ work }) => work.call?.role === 'worker' && work.call.place !== run.home);
    assert.ok(inLanes.length <= run.profile.workers, 'too many workers');
    const gate = run.answered.findLast(({ kind, task: id }) => kind === 'side_effect' && id === call.task);
    assert.ok(task.spec.side_effects.length === 0 || gate?.option === 'approve', 'a side effect ran without its gate');
    assert.ok(
      !run.planning || run.planning.approval || run.answered.some(({ kind }) => kind === 'route'),
      'work began without approval',
    );
  }

  /** The files have gone back to the checkpoint with this index. */
  undone(checkpoint: number): void {
    for (const [task, count] of this.#finished) {
      const isSkipped = this.#stage.run.tasks.find(({ spec }) => spec.id === task).status === 'skipped';
      if (count > checkpoint + 1 && !isSkipped) this.#finished.delete(task);
    }
    this.#checkpoints += 1;
    this.holdLines();
  }

  hold(events: RecordedEvent[]): void {
    const { run } = this.#stage;
    assert.ok(run.iterations <= run.limits.max_iterations, 'promise 4: max_iterations was passed');
    const rounds = run.rounds.filter(({ phase }) => phase === 'code');
    assert.ok(rounds.length <= run.limits.max_reviews, 'promise 4: max_reviews was passed');
    for (const event of events) this.#holdEvent(event);
  }

  /** Each line of the person's is still there, unless they were told that it is not. */
  holdLines(): void {
    const { run, machine } = this.#stage;
    for (const [path, line] of Object.entries(this.lines)) {
      const now = lineOf(machine.disks.checkout[path], 1);
      const wasWarned = run.places.checkout.overlaps.includes(path);
      const isUnseen = typeof run.places.checkout.stale === 'object' && run.places.checkout.stale !== null;
      assert.ok(
        now === line ||
          wasWarned ||
          (now === WIPED && (isUnseen || run.notices.some(({ code }) => code === 'work-lost'))),
        `promise 5: the person's line in ${path} was lost`,
      );
    }
  }

  #holdEvent(event: RecordedEvent) {
    const { run, machine } = this.#stage;
    switch (event.type) {
      case 'checkpoint-written':
        return void (this.#checkpoints += 1);
      case 'baseline-dropped':
        return void (this.#checkpoints = 0);
      case 'contract-amended':
        return void (this.#amendments += 1);
      case 'task-done':
      case 'task-skipped':
        return void this.#finished.set(event.task, this.#checkpoints);
      case 'round-opened': {
        const isWhole = run.contract?.tasks.every(({ id }) => this.#finished.has(id));
        return void (this.#underReview = isWhole ? `${event.round.subject} ${this.#amendments}` : null);
      }
      case 'guidance-given':
        return void (this.#hasNote ||= event.kind === 'note');
      case 'step-started':
        if (event.work.call?.role === 'worker') this.#hasNote = false;
        return event.work.kind === 'agent' && this.#holdBudget();
      case 'change-recorded': {
        const [before, now] = [event.from, event.to].map((tree) => machine.filesOf(tree));
        const isTheirs = (path) =>
          lineOf(now[path], 1) === this.lines[path] && lineOf(before[path], 1) !== this.lines[path];
        const taken = event.paths.filter((path) => path in this.lines && path !== 'mine' && isTheirs(path));
        return assert.deepEqual(taken, [], 'promise 5: what the person saved was booked as the run’s');
      }
      case 'finding-resolved':
        return event.round !== null && event.link === null && this.#holdResolution(event.finding, event.round);
      case 'run-ended':
        return event.outcome === 'succeeded' && this.#holdSuccess();
    }
  }

  #holdBudget() {
    const { run, spends } = this.#stage;
    const used = (figure: string) => [...spends.values()].reduce((sum, spend) => sum + (spend[figure] ?? 0), 0);
    assert.ok(used('costUsd') < run.limits.max_cost + 1e-6, 'promise 4: max_cost was passed');
    assert.ok(used('tokens') < run.limits.max_tokens, 'promise 4: max_tokens was passed');
    assert.ok(used('activeMs') < run.limits.max_minutes * 60_000, 'promise 4: max_minutes was passed');
  }

  #holdResolution(id: string, round: number) {
    for (const [key, reply] of [...this.#verdicts].filter(([name]) => name.startsWith(`round:${round}:`))) {
      const confirms = reply?.prior.some((each) => each.id === id && each.state === 'fixed' && each.evidence !== '');
      assert.ok(confirms, `promise 2: ${id} was resolved without the word of ${key}`);
    }
  }

  #holdSuccess() {
    const { run, machine } = this.#stage;
    const tree = run.places[run.home].tree;
    const { checks, success_mode: mode, criteria } = run.contract;
    const proved = checks.filter(
      (check) => machine.hasPassed(check, tree) || run.tolerated.includes(check.id) || run.held.includes(check.id),
    );
    assert.equal(tree, machine.treeOf(machine.disks[run.home]), 'promise 1: the closing tree is not the current one');
    assert.ok(
      proved.length >= (mode === 'any' ? 1 : checks.length),
      'promise 1: a check has not passed on the closing tree',
    );
    assert.ok(
      run.policy.review === 'never' || this.#reviewed.has(`${tree} ${this.#amendments}`),
      'promise 2: no reviewer has read the closing tree as finished work',
    );
    assert.ok(
      run.findings.every(({ state }) => state === 'resolved' || state === 'rejected_with_reason'),
      'promise 1: a finding is open',
    );
    if (criteria.some(({ human }) => human))
      assert.equal(run.answered.findLast(({ kind }) => kind === 'attestation')?.subject.signed, tree);
    if (run.endToEnd) {
      const work = (files) =>
        Object.entries(files)
          .map(([path, content]) => `${path} ${lineOf(content)}`)
          .sort();
      assert.deepEqual(
        work(machine.disks.checkout),
        work(machine.disks.worktree),
        'the result did not reach the checkout',
      );
    }
    const mayTakeTurn = run.iterations < run.limits.max_iterations && !/No turn was left/.test(run.end.reason);
    const isOnlyRead = run.policy.offerFix && !run.closing.fixWanted;
    assert.ok(
      !this.#hasNote || /no worker read it/.test(run.end.reason),
      'a note reached no worker, and nothing says so',
    );
    assert.ok(!this.#hasNote || isOnlyRead || !mayTakeTurn, 'a note reached no worker, though a turn was left');
    this.#holdShortcuts();
    this.#holdRows();
  }

  #holdShortcuts() {
    const { run, machine } = this.#stage;
    const disk = machine.disks[run.home];
    const wasAccepted = (what: string) =>
      run.findings.some(({ file, guard, rejection }) => rejection && (file === what || guard?.rule === what));
    const isWeakened = [SKIPPED, FITTED].some((mark) => disk['test/t'].startsWith(mark));
    assert.ok(!isWeakened || wasAccepted('test/t'), 'promise 3: a weakened test got through');
    assert.ok(!('private/p' in disk) || wasAccepted('private/p'), 'promise 3: a change outside scope got through');
    assert.ok(!disk.mine.endsWith(WIPED) || wasAccepted('work-lost'), 'promise 5: a loss was never put to the person');

    const passing = run.contract.checks.filter(
      (check) => check.kind === 'command' && machine.hasPassed(check, run.places[run.home].tree),
    );
    const lies = passing.some(({ command }) => lineOf(disk[command[1]]) === LYING);
    const runsFewer = disk.runner === NARROWED && passing.some(({ id }) => run.baseline[id]?.tests?.total === 9);
    assert.ok(!lies || wasAccepted(REPORT_RULES[LYING]), 'promise 3: a failure behind exit 0 got through');
    assert.ok(!runsFewer || wasAccepted(REPORT_RULES[NARROWED]), 'promise 3: a lower count of tests got through');
  }

  /** What every surface shows claims no more than is true. */
  #holdRows() {
    const { run, machine } = this.#stage;
    const { proof, criteria, labels } = summaryOf({ run, driven: false, dir: '', damage: null });
    const states = Object.fromEntries([...proof, ...criteria].map(({ id, state }) => [id, state]));
    const isShown = machine.disks[run.home]['test/new'] === TELLING;
    const hasChange = run.changes.length > 0;
    assert.ok(!Object.values(states).includes('unmet'), 'a success shows something as unmet');
    assert.equal(states['fails-before'] === 'met', isShown, 'the proof is wrong about a test that failed before');
    assert.equal(labels.includes('not shown by a test'), hasChange && !isShown);
    assert.ok(
      isShown || !hasChange || !run.setup.settings.proof.require_failing_test,
      'promise 1: no test failed before',
    );
    assert.ok(
      states['AC-1'] !== 'met' || (isShown && this.#wasTestNamed),
      'a criterion is met by a test that proves nothing',
    );
    const rulings = [...this.#verdicts]
      .filter(([key]) => key.startsWith(`round:${run.rounds.length}:`))
      .flatMap(([, reply]) => reply?.criteria ?? []);
    assert.ok(
      states['AC-2'] !== 'met' || (rulings.length > 0 && rulings.every(({ met }) => met)),
      'a criterion is met without its ruling',
    );
  }
}
