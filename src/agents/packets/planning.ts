// The packets for writing and reviewing a plan.
import { required } from '../../core/base/errors';
import { commandLine } from '../../core/base/text';
import { planningOf } from '../../core/model/lookup';
import type { Direction, Frame, Planning, Statement } from '../../core/model/plan';
import { ROWS } from '../../core/model/rows';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { folderSection, goalSection, guidanceSection } from './context';
import { checksAsJson, draftParts } from './draft';
import { closedSection, findingPart, FINDINGS_BYTES, findingsOf, priorSection } from './findings';
import { bullets, firstBullets, introduced, quote, section, type Part, type Section } from './layout';
import { answersOf, factsSection } from './routing';

const DRAFT_BYTES = 90_000;
const NAMED_SCRIPTS = 40;

export function ideatorPacket(run: Run): Section[] {
  const { frame } = framed(run);
  return [goalSection(run), directionSection(frame.direction), folderSection(run), guidanceSection(run)];
}

export function plannerPacket(run: Run, call: Call): Section[] {
  const { planning, frame } = framed(run);
  const isBlind = isConverge(run) && planning.drafts.length === 0 && planning.rivals.own === null;
  return [
    ...frameSections(run, frame),
    factsSection(isBlind ? [] : frame.facts),
    ...sourceSections(planning, frame, isBlind),
    section('Findings', findingsOf(run, call).map(findingPart), FINDINGS_BYTES),
    guidanceSection(run),
    section('What is wanted now', [
      ...(call.step === 'dispose' ? disposeRequest(call) : draftRequest(run, call, planning)),
      ...settingsParts(run),
    ]),
    refusedSection(run, call, planning),
  ];
}

/** The two reviewers' packets differ in the last word alone. */
export function planReviewPacket(run: Run, call: Call): Section[] {
  const { planning, frame } = framed(run);
  const draft = required(planning.drafts.at(-1), 'a draft to review');
  const fixes = bullets(draft.fixes.map(({ id, row, change }) => `${id}, in ${row}: ${change}`));
  return [
    ...frameSections(run, frame),
    factsSection(frame.facts),
    section(
      'The draft',
      [...draftParts(draft, frame.rows), ...introduced('What the planner says it mended:', fixes)],
      DRAFT_BYTES,
    ),
    closedSection(run, 'plan'),
    priorSection(run, call),
    guidanceSection(run),
    section('This review', [
      isConverge(run)
        ? 'This is one round of several. Every finding counts, blocking or not: it stays open until the planner has mended it and a reviewer has confirmed that, or the person has rejected it. So raise only what should change the plan, and after the first round, settle the open findings and examine what changed.'
        : 'This is the only review. The planner may revise once to mend the blockers, and nobody reviews that revision. Findings that do not block are shown to the person as follow-ups, and change nothing.',
      `Your lens: ${String(call.lens)}`,
    ]),
  ];
}

function framed(run: Run): { planning: Planning; frame: Frame } {
  const planning = planningOf(run);
  return { planning, frame: required(planning.frame, 'a direction') };
}

function isConverge(run: Run): boolean {
  return run.policy.planning === 'converge';
}

/** What the planner and its reviewers are told alike. */
function frameSections(run: Run, frame: Frame): Section[] {
  return [
    goalSection(run),
    directionSection(frame.direction),
    folderSection(run),
    section('Mode', [
      `The mode is \`${frame.mode}\`. ${MODE_MEANINGS[frame.mode]}`,
      ...introduced('These risks were seen:', bullets(frame.triggers)),
    ]),
    section('Active rows', [frame.rows.map((row) => `- \`${row}\`: ${ROWS[row].asks}`).join('\n')]),
    checksSection(run),
  ];
}

function checksSection({ setup, policy }: Run): Section {
  const { givenChecks, projectChecks, toolchain, settings } = setup;
  return section('Available checks', [
    givenChecks.length + projectChecks.length === 0 && 'The person gave none, and none was found in the project.',
    ...introduced('The person gave these. They stay in the plan, with these ids:', checksAsJson(givenChecks)),
    ...introduced(
      "These are the project's own. A task or criterion may name one by its id:",
      checksAsJson(projectChecks),
    ),
    givenChecks.length === 0 &&
      projectChecks.length > 0 &&
      'They all run at the close whatever the plan lists, so a task needs only the checks that prove it.',
    ...introduced(
      'Belay runs these before the checks, wherever those run, so no task or check has to:',
      bullets(settings.prepare.map(commandLine)),
    ),
    policy.review === 'never' &&
      'Code review is off for this run, so the plan needs at least one check, and no criterion may have `review: true`.',
    ...introduced(
      "These scripts are the project's own too, so a check that runs one needs no special approval:",
      firstBullets(toolchain.scripts.map(commandLine), NAMED_SCRIPTS),
    ),
  ]);
}

const MODE_MEANINGS = {
  light: 'The change is local and easy to revert, so a sentence or two for each row is enough.',
  standard: 'The change is ordinary work, and each row needs a short paragraph at most.',
  thorough: 'A mistake here would be costly, so the plan must deal with each risk by name.',
};

function directionSection({ criteria, nonGoals, constraints, assumptions }: Direction): Section {
  const line = ({ text, confirmed }: Statement): string => `${text} (${confirmed ? 'confirmed' : 'inferred'})`;
  const parts = [
    ...introduced('Criteria:', bullets(criteria.map((criterion) => `${criterion.id}: ${line(criterion)}`))),
    ...introduced('Non-goals:', bullets(nonGoals.map(line))),
    ...introduced('Constraints:', bullets(constraints.map(line))),
    ...introduced('Assumptions:', bullets(assumptions.map(line))),
  ];
  return section('Direction', parts.length > 0 ? parts : ['Nothing has been recorded beyond the goal.']);
}

/** The plans that the next draft starts from. */
function sourceSections({ drafts, rivals, earlier }: Planning, { rows }: Frame, isBlind: boolean): Section[] {
  const latest = drafts.at(-1);
  if (latest) return [section('Your draft', draftParts(latest, rows), DRAFT_BYTES)];
  if (rivals.own) {
    return [
      section('Your own plan', draftParts(rivals.own, rows), DRAFT_BYTES / 2),
      section("The other agent's plan", [quote(rivals.other ?? '', 'markdown')], DRAFT_BYTES / 2),
    ];
  }
  if (earlier === null || isBlind) return [];
  const parts = introduced(
    'Planning began again after this draft. Keep only what still fits.',
    ...draftParts(earlier, rows),
  );
  return [section('An earlier plan', parts, DRAFT_BYTES)];
}

function disposeRequest(call: Call): Part[] {
  return [
    `The step is \`dispose\`. Class each of these in \`dispositions\`: ${call.findings.join(', ')}.`,
    'If you accept them all, send the revised plan in the same reply, with an entry in `fixes` for each.',
  ];
}

function draftRequest(run: Run, call: Call, { drafts, rivals, requested, opened }: Planning): Part[] {
  const ids = call.findings.join(', ');
  const job =
    drafts.length > 0
      ? 'Revise your draft.'
      : rivals.own
        ? 'Merge the two plans, which were written independently. Take the better of each on its merits, and check against the code where they disagree. In the `handoff` section, note what came from which, and where they differed and why you chose as you did.'
        : 'Write the first draft.';
  return [
    `The step is \`draft\`. ${job}`,
    ids !== '' &&
      (isConverge(run)
        ? `Answer each of these in \`responses\`, and give an entry in \`fixes\` for each that you do not dispute: ${ids}.`
        : `Mend each of these, with an entry in \`fixes\`: ${ids}. They are settled, and can no longer be disputed.`),
    ...introduced('The person asks for these changes:', quote(requested ?? '')),
    opened !== null &&
      'Change only the parts that those notes are on. Give every other task, criterion and section word for word as it is, or the draft is refused. You may add what the notes call for, and mend links to it.',
  ];
}

function settingsParts({ setup }: Run): Part[] {
  const { workers, isolation, agents } = setup.settings;
  return [
    `Leave a task's \`agent\` null, unless the person asked for one of these: ${Object.keys(agents).join(', ')}.`,
    workers !== null && `The person has set \`workers\` to ${workers}.`,
    isolation !== null && `The person has set \`isolation\` to \`${isolation}\`.`,
  ];
}

/** The planner has a fresh context each time, so it is shown the reply that it has to mend. */
function refusedSection(run: Run, call: Call, { refusals }: Planning): Section {
  const problems = call.step === 'draft' ? (refusals.at(-1) ?? []) : [];
  const refused = problems.length > 0 && answersOf(run, 'planner').at(-1)?.reply;
  const parts = [
    ...introduced(
      'Belay refused your last draft. Give the whole plan again, with all of these mended:',
      bullets(problems),
    ),
    ...introduced('That reply was:', refused ? quote(JSON.stringify(refused), 'json') : false),
  ];
  return section('Problems to mend', parts, DRAFT_BYTES);
}
