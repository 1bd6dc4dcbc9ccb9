// The sections that say what is wanted, which most roles share.
import { plural } from '../../core/base/text';
import type { Contract, Criterion } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import { bullets, fields, introduced, quote, section, type Part, type Section } from './layout';

/** A goal is limited in size when the run starts, so it is never cut. */
export function goalSection(run: Run): Section {
  const { setup, contract, planning } = run;
  const objective = contract !== null && !restatesGoal(run, contract.objective) && contract.objective;
  const parts = [
    "In the person's own words:",
    quote(setup.goal),
    ...introduced('The objective of the contract:', objective && quote(objective)),
    ...introduced('The spec that the person confirmed, which outranks their first words:', quote(planning?.spec ?? '')),
  ];
  return section('Goal', parts, Infinity);
}

export function restatesGoal({ setup }: Run, text: string): boolean {
  return text.trim() === setup.goal.trim();
}

export function requirementsSection(contract: Contract, criteria: readonly Criterion[], ...more: Part[]): Section {
  return section('Requirements', [
    ...introduced('Constraints:', bullets(contract.constraints)),
    ...introduced('Non-goals, which are not to be done:', bullets(contract.non_goals)),
    ...introduced('Acceptance criteria:', bullets(criteria.map(criterionLine))),
    ...more,
  ]);
}

function criterionLine({ id, text, check_ids, human, review }: Criterion): string {
  const proof = [
    check_ids.length > 0 && `checks: ${check_ids.join(', ')}`,
    human && 'the person signs for it',
    review && 'the reviewer rules on it',
  ];
  return proof.some(Boolean) ? `${id}: ${text} (${proof.filter(Boolean).join('; ')})` : `${id}: ${text}`;
}

export function approvedPlanSection({ planning }: Run): Section {
  const draft = planning?.drafts.at(-1);
  const text = draft?.sections.map(({ row, text }) => `[${row}]\n${text.trim()}`).join('\n\n') ?? '';
  return section('The approved plan', [
    quote(text, 'markdown'),
    ...introduced('The risks that it foresaw:', bullets(planning?.frame?.triggers ?? [])),
  ]);
}

/** The newest come first, so that they are the ones shown if the section is cut short. */
export function guidanceSection({ guidance }: Run): Section {
  const said = bullets(guidance.map(({ kind, text }) => `(${kind}) ${text}`).reverse());
  return section(
    'What the person has said',
    introduced('These notes and rulings bind you. The newest is first.', said),
  );
}

export function folderSection({ setup }: Run): Section {
  const { folder } = setup.site;
  return section('Paths', [
    folder !== '' &&
      `You start in the project folder, \`${folder}\`. Globs and the checks' folders are relative to it. Paths in diffs and findings are from the top of the repository.`,
  ]);
}

/** Each agent reads only some of these by itself. */
export function rulesSection(files: string[]): Section {
  return section(
    "The project's rules",
    introduced(
      'These files, from the top of the repository, hold rules for work on this project. Read any that you have not been given, and keep to them:',
      bullets(files),
    ),
  );
}

export function earlierSection({ setup: { earlier, carried } }: Run): Section {
  const omitted = earlier?.omitted ?? 0;
  const runs = (earlier?.runs ?? []).flatMap(({ goal, outcome, summary }, index): Part[] => [
    index === 1 && omitted > 0 && `${plural(omitted, 'more request')} came here.`,
    fields([
      ['asked', goal],
      ['outcome', outcome],
      ["the worker's account", summary],
    ]),
  ]);
  return section('What came before', [
    ...introduced(
      carried
        ? 'The goal above goes on from these requests, oldest first. Their work is in the files, and has to stay sound unless the goal says otherwise.'
        : 'This run follows these, oldest first.',
      ...runs,
    ),
    ...introduced('They changed:', bullets(earlier?.files ?? [])),
  ]);
}
