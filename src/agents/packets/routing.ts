// The packets for the roles that settle what is wanted before anything is planned.
import { commandLine } from '../../core/base/text';
import { isRunnable, type Check } from '../../core/contract/contract';
import type { Reply } from '../../core/model/replies';
import type { Run } from '../../core/model/run';
import type { Role } from '../../core/model/setup';
import type { Call } from '../../core/model/steps';
import { notesOf } from '../../core/rules/planning/route';
import { folderSection, goalSection, guidanceSection } from './context';
import { compact } from './draft';
import { bullets, fields, introduced, quote, section, type Section } from './layout';

const FACTS_BYTES = 60_000;

export function routerPacket(run: Run): Section[] {
  const { setup, planning } = run;
  const needsSpec = planning?.interviewed === true && planning.spec === null;
  const sentBack = run.answered.findLast(({ kind }) => kind === 'spec');
  return [
    goalSection(run),
    folderSection(run),
    section("The project's checks", [bullets([...setup.givenChecks, ...setup.projectChecks].flatMap(commandOf))]),
    ...learnedSections(run),
    guidanceSection(run),
    section('What is wanted now', [
      'Route this goal.',
      needsSpec &&
        'The person has answered your questions. Unless something blocking is still unknown, choose `plan` and write `spec` from their answers, for them to confirm.',
      ...introduced(
        'They asked for changes to this earlier spec:',
        needsSpec && sentBack?.option === 'revise' && quote(sentBack.detail),
      ),
      (planning?.quickDeclined === true || setup.planOnly || run.policy.planning === 'converge') &&
        'The person wants a plan, so do not choose `quick`.',
      ...introduced('These have been answered, so do not ask them again:', bullets(planning?.asked ?? [])),
    ]),
  ];
}

/** The router has a fresh context each time, and would otherwise read the repository again for every answer. */
function learnedSections(run: Run): Section[] {
  const earlier = answersOf(run, 'router').at(-1)?.reply;
  const notes = notesOf(run).map(({ topic, reply }) => quote(compact({ topic, ...reply }), 'json'));
  return [
    section(
      'Your earlier reply',
      introduced(
        'You gave this before the person last spoke. Start from it, and read only what their words make necessary. Your new reply replaces it, so repeat all that still holds.',
        earlier !== undefined && quote(compact(earlier), 'json'),
      ),
    ),
    section(
      'What other agents found',
      introduced(
        "The planner gets each `summary`, so do not ask for these again. An analyst's requirements count only if your reply repeats them.",
        ...notes,
      ),
      FACTS_BYTES,
    ),
  ];
}

export function explorerPacket(run: Run, call: Call): Section[] {
  return [
    goalSection(run),
    folderSection(run),
    guidanceSection(run),
    section('Your question', [quote(call.topic ?? '')]),
  ];
}

export function analystPacket(run: Run, call: Call): Section[] {
  const routed = answersOf(run, 'router').at(-1)?.reply;
  const facts = answersOf(run, 'explorer').map(({ topic, reply }) => ({ topic: topic ?? '', summary: reply.summary }));
  return [
    goalSection(run),
    folderSection(run),
    section('Already recorded', [
      ...introduced('Criteria:', bullets(routed?.criteria ?? [])),
      ...introduced('Non-goals:', bullets(routed?.non_goals ?? [])),
      ...introduced('Constraints:', bullets(routed?.constraints ?? [])),
      ...introduced('Assumptions:', bullets(routed?.assumptions ?? [])),
    ]),
    factsSection(facts),
    guidanceSection(run),
    section('Your gap', [quote(call.topic ?? '')]),
  ];
}

export function factsSection(facts: readonly { topic: string; summary: string }[]): Section {
  const parts = facts.map(({ topic, summary }) =>
    fields([
      ['asked', topic],
      ['found', summary],
    ]),
  );
  return section('What other agents found', parts, FACTS_BYTES);
}

/** The answers that a role has given, oldest first. */
export function answersOf<R extends Role>(run: Run, role: R): { topic: string | null; reply: Reply<R> }[] {
  return Object.values(run.calls).flatMap(({ answer }) =>
    answer?.call.role === role ? [{ topic: answer.call.topic, reply: answer.reply as Reply<R> }] : [],
  );
}

function commandOf(check: Check): string[] {
  return isRunnable(check) ? [commandLine(check.command)] : [];
}
