// One iteration: everything up to the worker's reply.
import { listOf, oneLine } from '../../base/text';
import { FIX } from '../../contract/contract';
import type { Event } from '../../events/evolve';
import { hasFullProof, contractOf, taskOf } from '../../model/lookup';
import type { Run } from '../../model/run';
import type { Call } from '../../model/steps';
import type { TaskState } from '../../model/work-state';
import { checkSetOf, shortfalls } from '../../proof/evidence';
import { reviewFindings } from '../../proof/review';
import { answerTo, callTo, consult, isUnderWay, type CallTo } from '../common/calls';
import { inform, ask, reach, WAIT, type Move } from '../common/moves';
import { takeResponses } from '../review/ledger';
import { verify } from './checks';
import { tryAgain } from './flakes';
import { holdLosses, violationsOf } from './guard';
import { fresh } from './places';

function workerCall(run: Run, task: TaskState): CallTo<'worker'> {
  const { id, agent, investigate } = task.spec;
  const carriesFindings = id === FIX || (run.policy.review === 'each-turn' && !investigate);
  // The next link of a chain has one task, which answers for all that it took over.
  const reviewed =
    carriesFindings || run.setup.carried ? reviewFindings(run, 'code').filter(({ state }) => state === 'open') : [];
  const findings = [...violationsOf(run, task), ...reviewed].map((finding) => finding.id);
  const more = { agent: agent ?? run.roles.worker, task: id, place: task.place, readOnly: investigate, findings };
  return callTo(run, 'worker', `turn:${id}:${task.turns + 1}`, more);
}

export function takeTurn(run: Run, task: TaskState): Event[] {
  const call = workerCall(run, task);
  if (isUnderWay(run, call.key)) return WAIT;
  return (
    spareIteration(run) ??
    recover(run, task) ??
    passGate(run, task) ??
    fresh(run, task.place) ??
    holdLosses(run, task) ??
    consult(run, call)
  );
}

/** A turn under way may yet fail and give its iteration back, so the limit is not called reached until it ends. */
export function spareIteration(run: Run): Move {
  const underWay = run.steps.filter(({ work }) => work.kind === 'agent' && work.call.role === 'worker').length;
  if (run.iterations >= run.limits.max_iterations) return reach(run, 'max_iterations');
  return run.iterations + underWay >= run.limits.max_iterations ? WAIT : undefined;
}

function recover(run: Run, task: TaskState): Move {
  if (!task.recoveryDue) return undefined;
  const { id } = task.spec;
  const call = callTo(run, 'recovery', `recovery:${id}:${task.turns}`, { task: id, place: task.place });
  const reply = answerTo(run, call)?.reply;
  if (reply) {
    const given: Event = { type: 'recovery-given', task: id, hypothesis: reply.hypothesis };
    const reason = `Recovery advised stopping: ${reply.hypothesis}`;
    if (reply.action === 'retry') return [given];
    const set = checkSetOf(run, task);
    const checking = hasFullProof(run)
      ? (verify(run, set) ?? tryAgain(run, set, shortfalls(run, set, task)))
      : undefined;
    const wasChance = hasFullProof(run) && shortfalls(run, set, task).length === 0;
    return checking ?? (wasChance ? [given] : [given, { type: 'task-blocked', task: id, reason, stalled: false }]);
  }
  if (run.steps.some(({ work }) => work.kind === 'agent' && work.call.role === 'recovery')) return WAIT;
  return run.recoveries >= run.limits.max_recoveries ? reach(run, 'max_recoveries') : consult(run, call);
}

function passGate(run: Run, task: TaskState): Move {
  const { id, side_effects: effects } = task.spec;
  if (effects.length === 0 || task.gateOpen) return undefined;
  const turns = run.attempts.filter(({ call }) => call.task === id && call.role === 'worker');
  const lines = effects.map(({ description, approval_gate: gateId, idempotency_key: key }) => {
    const gate = contractOf(run).approval_gates.find((each) => each.id === gateId);
    const earlier =
      run.probe && Object.hasOwn(run.probe.usedKeys, key)
        ? `\nRun ${run.probe.usedKeys[key] ?? ''} already recorded this key.`
        : '';
    return `${description} (gate ${gateId}: ${gate?.description ?? ''}; key ${key})${earlier}`;
  });
  const repeated = effects.some(({ idempotency_key: key }) => run.probe && Object.hasOwn(run.probe.usedKeys, key));
  const what = oneLine(listOf(effects.map(({ description }) => description)));
  let question = `Task ${id} is about to do something that cannot be taken back: ${what}`;
  if (repeated) question = `An earlier run may already have done what task ${id} is about to do: ${what}`;
  if (turns.length > 0) question = `Task ${id} was undone, but its side effect may already have happened: ${what}`;
  if (turns.some(({ result }) => result !== 'replied'))
    question = `Task ${id} was interrupted, and its side effect may already have happened: ${what}`;
  return [ask('side_effect', question, { task: id, detail: lines.join('\n') })];
}

/** The iteration is charged together with the reply, so that no other turn can start in between and pass the limit. */
export function turnTaken(run: Run, call: Call): Event[] {
  const answer = answerTo(run, { ...call, role: 'worker' });
  if (call.role !== 'worker' || call.task === null || !answer) return [];
  const { reply, denials } = answer;
  const task = taskOf(run, call.task);
  const { id } = task.spec;
  const isNew = (text: string): boolean => !run.choices.some((choice) => choice.text === text);
  const choices = reply.choices.filter(({ text, salience }) => salience > run.rope && isNew(text));
  const isUnforeseen = (risk: string): boolean =>
    !run.planning?.frame?.triggers.includes(risk) &&
    !run.answered.some(({ kind, detail }) => kind === 'design_choice' && detail === risk);
  const risks = run.planning?.approval ? reply.triggers.filter(isUnforeseen) : [];
  const responses = takeResponses(run, 'worker', call.findings, reply.responses);
  const disputes = responses.filter(({ type }) => type === 'dispute-opened').length;
  // Whatever status comes with it, disputing every finding leaves FIX nothing to do until the person has ruled.
  const disputesAll = id === FIX && disputes > 0 && disputes === call.findings.length && reply.status !== 'question';
  const refusals = `The worker on ${id} was refused: ${listOf(denials)}`;
  return [
    {
      type: 'turn-taken',
      task: id,
      reply: disputesAll ? { ...reply, status: 'done' } : reply,
      findings: call.findings,
      denials,
    },
    ...responses,
    ...claims(run, reply.proves),
    ...(disputes > 0 && !disputesAll && reply.status === 'blocked' ? [{ type: 'review-due', due: true } as const] : []),
    // A side effect changes what checks see, though the tree stays the same.
    ...(task.spec.side_effects.length > 0 ? [{ type: 'evidence-expired' } as const] : []),
    ...(denials.length > 0 && !run.notices.some(({ text }) => text === refusals)
      ? [inform('permission-refused', refusals)]
      : []),
    ...choices.map(({ text, salience }) =>
      ask('design_choice', `The worker on ${id} made a choice of salience ${salience}: ${oneLine(text)}`, {
        task: id,
        detail: text,
        subject: { about: 'choice' },
      }),
    ),
    ...risks.map((risk) =>
      ask('design_choice', `Task ${id} met a risk that the plan did not foresee: ${oneLine(risk)}`, {
        task: id,
        detail: risk,
        subject: { about: 'risk' },
      }),
    ),
  ];
}

/** The latest word on a criterion replaces the earlier, so that a wrong claim can be corrected or withdrawn. */
function claims(run: Run, proves: Run['proves']): Event[] {
  const named = contractOf(run)
    .criteria.map(({ id }) => id)
    .filter((id) => proves.some(({ criterion }) => criterion === id));
  if (named.length === 0 || !hasFullProof(run)) return [];
  const testsFor = (id: string): string[] => [
    ...new Set(proves.flatMap(({ criterion, tests }) => (criterion === id ? tests : []))),
  ];
  const kept = run.proves.filter(({ criterion }) => !named.includes(criterion));
  return [
    {
      type: 'tests-claimed',
      proves: [...kept, ...named.map((criterion) => ({ criterion, tests: testsFor(criterion) }))],
    },
  ];
}
