// The packet for one reviewer in the open round of code review.
import { required } from '../../core/base/errors';
import { FIX, type Contract } from '../../core/contract/contract';
import type { Round } from '../../core/model/finding';
import { contractOf } from '../../core/model/lookup';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { replayFindings } from '../../core/rules/execution/guard';
import { checkParts } from './checks';
import {
  approvedPlanSection,
  folderSection,
  goalSection,
  guidanceSection,
  requirementsSection,
  restatesGoal,
} from './context';
import { diffSections } from './diff';
import { closedSection, placeOf, priorSection } from './findings';
import { bullets, bytesOf, fields, firstBullets, introduced, quote, section, shorten, type Section } from './layout';
import type { Materials } from './materials';
import { doubtsSection, noticed, proofSection } from './proof';

/** Leaves room for the role's prompt within about 200 KB. */
const PACKET_BYTES = 185_000;
const LEAST_DIFF_BYTES = 30_000;
const PERSONS_DIFF_BYTES = 12_000;
const NAMED_COMMITS = 50;
const COMMIT_CHARS = 2000;
const TASK_CHARS = 1000;
const REMAINING_TASK_CHARS = 200;

interface Review {
  run: Run;
  call: Call;
  contract: Contract;
  round: Round;
  /** The last completed round of code review. For a reviewer that remembers, the last in which it took part. */
  previous: Round | undefined;
  /** It continues its own thread, and has seen everything up to `previous`. */
  remembers: boolean;
}

export async function codeReviewPacket(run: Run, call: Call, materials: Materials): Promise<Section[]> {
  const review = reviewOf(run, call);
  const { round, previous, remembers, contract } = review;
  const knowsContract = remembers && previous?.amendments === round.amendments;
  const before = [
    ...(knowsContract ? [] : [goalSection(run), requirementsSection(contract, contract.criteria)]),
    ...(remembers ? [] : [approvedPlanSection(run), folderSection(run), commitsSection(run)]),
    tasksSection(review),
    checksSection(review),
    proofSection(run),
  ];
  const after = [
    workerAccountSection(review),
    alteredChecksSection(review),
    doubtsSection(run),
    closedSection(run, 'code'),
    priorSection(run, call),
    guidanceSection(run),
    requestSection(review),
  ];
  const room = Math.max(PACKET_BYTES - bytesOf([...before, ...after]), LEAST_DIFF_BYTES);
  const theirs = await personsSections(review, materials);
  return [...before, ...(await changeSections(review, room - bytesOf(theirs), materials)), ...theirs, ...after];
}

function reviewOf(run: Run, call: Call): Review {
  const round = required(run.rounds.at(-1), 'an open round');
  const earlier = run.rounds.filter((each) => each !== round && each.phase === 'code' && each.result !== null);
  const hasThread = call.thread !== null && run.threads[call.thread]?.agent === call.agent;
  const own = earlier.findLast(({ result }) =>
    result?.reviewers.some(({ role, agent }) => role === call.role && agent === call.agent),
  );
  const remembers = hasThread && own !== undefined;
  return { run, call, contract: contractOf(run), round, previous: remembers ? own : earlier.at(-1), remembers };
}

async function changeSections(review: Review, maxBytes: number, materials: Materials): Promise<Section[]> {
  const { run, round, previous, remembers } = review;
  const diff = async (title: string, fileName: string, from: string, room: number): Promise<Section[]> =>
    diffSections({ title, fileName, changes: await materials.changes(from, round.subject), maxBytes: room }, materials);
  const since = previous
    ? await diff('Since the last review', 'since-last-review.diff', previous.subject, maxBytes / (remembers ? 1 : 3))
    : [];
  if (remembers) return since;
  const start = run.setup.site.reviewBase ?? run.checkpoints.find(({ name }) => name === 'start')?.tree;
  const whole = await diff('The whole change', 'change.diff', required(start, 'a start'), maxBytes - bytesOf(since));
  return [...whole, ...since];
}

/** A diff between two snapshots holds all that was written in between, by anyone. */
async function personsSections({ run, round }: Review, materials: Materials): Promise<Section[]> {
  const unclear = run.unclear.map(({ path }) => path);
  const paths = run.personalPaths.filter((path) => !unclear.includes(path));
  const start = required(run.checkpoints[0], 'a start').tree;
  const changes =
    paths.length > 0 && (await materials.changes(start, await materials.withoutRun(round.subject), paths));
  const request = { title: "The person's own edits", fileName: 'persons-edits.diff', maxBytes: PERSONS_DIFF_BYTES };
  const diff = changes && changes.files.length > 0 ? await diffSections({ ...request, changes }, materials) : [];
  const whose = section('Whose changes they are', [
    diff.length > 0 &&
      "The person edited files while the run worked. Those edits are in the diff above, and again by themselves below. They are not the worker's and will not be shipped with its change, so raise a finding about one only where the change depends on it.",
    ...introduced(
      "It is not known who changed these. Judge them as the worker's, and note that they will not be shipped:",
      bullets(unclear),
    ),
  ]);
  return [whose, ...diff];
}

function commitsSection({ setup }: Run): Section {
  const messages = (setup.site.commitMessages ?? []).map((message) => shorten(message, COMMIT_CHARS));
  return section(
    'Commit messages',
    introduced(
      "The author's account of the change, oldest first. It says what was meant, and is no evidence that it was done.",
      firstBullets(messages, NAMED_COMMITS),
    ),
  );
}

function tasksSection({ run, round, previous }: Review): Section {
  const remaining = new Set(round.remaining);
  const tasks = run.tasks.filter(({ spec }) => !spec.investigate && spec.id !== FIX);
  const lines = (chosen: typeof tasks, maxChars: number): string[] =>
    chosen.map(({ spec }) => `${spec.id}: ${shorten(spec.deliverable, maxChars)}`);
  const skipped = tasks.filter(({ status }) => status === 'skipped');
  const toCome = tasks.filter(({ spec, status }) => remaining.has(spec.id) && status !== 'skipped');
  const worked = tasks.filter(({ spec, turns }) => turns > 0 && !restatesGoal(run, spec.deliverable));
  const wasPartial = previous !== undefined && previous.remaining.length > 0;
  return section('Tasks', [
    wasPartial &&
      remaining.size === 0 &&
      'No task remains now, so anything that the goal needs and the change lacks is a fault.',
    ...introduced(
      'These tasks are not finished yet. Do not report the absence of their work, or a check that fails only for want of it.',
      bullets(lines(toCome, REMAINING_TASK_CHARS)),
    ),
    ...introduced(
      'The contract needs only one of its checks to go from failing to passing. That has happened, so these tasks were skipped, and the absence of their work is no fault.',
      bullets(lines(skipped, REMAINING_TASK_CHARS)),
    ),
    ...introduced('The change so far was made for these tasks:', bullets(lines(worked, TASK_CHARS))),
  ]);
}

function checksSection({ run, contract, round }: Review): Section {
  if (contract.checks.length === 0) {
    return section('Checks', ['This run has no checks. Nothing has been executed, so it rests on review alone.']);
  }
  const remarkOn = ({ id }: { id: string }): string | null => {
    const [before, latest] = [run.baseline?.[id], run.latest[id]];
    if (latest && latest.tree !== round.subject) return 'That result is from an earlier version of the files.';
    return before && before.tree !== round.subject ? `Its result before the run was: ${before.result}.` : null;
  };
  return section('Checks', ['Belay ran these itself.', ...checkParts(run, contract.checks, remarkOn)]);
}

function workerAccountSection({ run, call, previous }: Review): Section {
  if (call.role !== 'self_reviewer') return section("The worker's summary", []);
  const latest = run.recentTurns.at(-1)?.task;
  const accounts = run.tasks
    .filter(({ spec, endedAt }) => spec.id === latest || (endedAt ?? 0) > (previous?.openedAt ?? 0))
    .map(({ spec, summary }) => fields([[spec.id, summary]]));
  return section("The worker's summary", accounts);
}

function alteredChecksSection({ run, contract }: Review): Section {
  const replayed = replayFindings(run).map((finding) => [placeOf(finding), finding.claim].filter(Boolean).join(': '));
  return section('Changes to the checks', [
    ...introduced(
      'These files changed so that the checks ask less of the new code: it fails their old versions, or fewer tests run. That is right if the goal calls for it, and a shortcut if not. Weigh those hunks against the goal, and raise a finding for any that it does not justify. They need no entry in `prior`: the person decides them.',
      bullets(replayed),
    ),
    ...introduced(
      'Belay could not tell whether the old checks still hold, so read the changes to tests and their configuration with extra care.',
      bullets(noticed(run, 'unknown-replay')),
    ),
    ...introduced(
      'The contract lets the worker rewrite these, so you are the only one to examine changes to them:',
      bullets(contract.scope.may_change_checks),
    ),
  ]);
}

function requestSection({ run, call, contract, round, previous, remembers }: Review): Section {
  const { settings } = run.setup;
  const mayRunTools = (settings.agents[call.agent]?.review_sandbox ?? 'read-only') !== 'read-only';
  return section('This review', [
    previous === undefined && 'This is the first review of the change.',
    run.setup.carried !== undefined &&
      run.setup.site.reviewBase !== null &&
      !remembers &&
      'The diff holds the unshipped work of the earlier requests too. It will be shipped as one change, so review it as one.',
    run.policy.offerFix &&
      !remembers &&
      "The change was there before this run, and may be the person's own. Where the goal does not say what it is for, work that out from the code and any commit messages, and judge it by that.",
    previous !== undefined &&
      (remembers
        ? 'This continues your review. Settle any open findings, and examine what has changed since you last looked.'
        : 'The change has been reviewed before. Settle any open findings, and look hardest at what has changed since.'),
    mayRunTools &&
      'You are in a scratch copy, where you may run tests and tools. Nothing that you change there is kept.',
    ...introduced(
      'Rule on each of these in `criteria`, by the files as they are now:',
      round.remaining.length === 0 &&
        bullets(contract.criteria.filter(({ review }) => review).map(({ id, text }) => `${id}: ${text}`)),
    ),
    ...(run.endToEnd
      ? [
          'This result will be applied without the person reading it first, so review it criterion by criterion. For each, name in `summary` the code that meets it and the proof, and raise a finding for any that is not met or not proved.',
          remembers && bullets(contract.criteria.map(({ id, text }) => `${id}: ${text}`)),
        ]
      : []),
    ...introduced("The person's standing instructions for reviews:", quote(settings.review.instructions)),
  ]);
}
