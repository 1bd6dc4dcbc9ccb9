// From a goal to the frame of a plan: routing, the interview, requirements, the mode and the active rows.
import { required } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import { isExtra, isUnattended } from '../../model/lookup';
import type { Direction, Frame, Planning, Statement } from '../../model/plan';
import type { Reply } from '../../model/replies';
import { activeRows } from '../../model/rows';
import type { Run } from '../../model/run';
import { answerTo, type CallTo, callTo, consult, untilAnswered } from '../common/calls';
import { ask, together, type Move } from '../common/moves';

const MOST_HELPERS = 5;
const OPENING_QUESTION = 'What should be different once this is done, and how would you check it?';

type Helper = 'explorer' | 'analyst';
type Requirements = Pick<Reply<'analyst'>, 'criteria' | 'non_goals' | 'constraints' | 'assumptions'>;

interface Note {
  role: Helper;
  key: string;
  topic: string;
  reply: Reply<Helper>;
}

export function framePlan(run: Run, planning: Planning): Event[] {
  const pass = `${planning.cycle}.${planning.reroutes}`;
  const call = callTo(run, 'router', `route:${pass}`);
  const route = answerTo(run, call)?.reply;
  if (!route) return consult(run, call);

  const explorers = helpers(run, 'explorer', `explore:${pass}`, route.explore);
  const analysts = helpers(run, 'analyst', `analyse:${pass}`, route.gaps);
  const gathering =
    interview(planning, route) ??
    confirmSpec(run, planning, route) ??
    recommendQuick(run, planning, route) ??
    together(explorers, (explorer) => untilAnswered(run, explorer)) ??
    together(analysts, (analyst) => untilAnswered(run, analyst));
  if (gathering) return gathering;

  const notes = [...explorers, ...analysts].map((each) => required(answerTo(run, each), 'a note').reply);
  const analyses = analysts.map((each) => required(answerTo(run, each), 'an analysis').reply);
  const mode = route.triggers.length > 0 ? 'thorough' : (route.mode ?? 'standard');
  const frame: Frame = {
    direction: directionFrom(run, planning, route, analyses),
    mode,
    reason: route.reason,
    triggers: route.triggers,
    showPlan: route.show_plan,
    rows: activeRows(mode, route.rows, run.setup.settings.workers),
    facts: notesOf(run).map(({ topic, reply }) => ({ topic, summary: reply.summary })),
  };
  return (
    putQuestions(
      planning,
      notes.flatMap(({ questions }) => questions),
      false,
    ) ?? [{ type: 'plan-framed', frame }]
  );
}

/** What explorers and analysts have found in the whole run, oldest first. */
export function notesOf(run: Run): Note[] {
  return Object.values(run.calls).flatMap(({ answer }): Note[] => {
    if (!answer) return [];
    const { role, key, topic } = answer.call;
    const isNote = role === 'explorer' || role === 'analyst';
    return isNote ? [{ role, key, topic: topic ?? '', reply: answer.reply as Reply<Helper> }] : [];
  });
}

/**
 * Leaves out the topics of an earlier pass. Their notes stay as facts, but the person has spoken since, so it is for the
 * router to say which of their requirements still hold.
 */
function helpers<R extends Helper>(run: Run, role: R, pass: string, topics: string[]): CallTo<R>[] {
  const earlier = notesOf(run).filter((note) => note.role === role && !note.key.startsWith(`${pass}:`));
  return topics
    .slice(0, MOST_HELPERS)
    .map((topic, i) => callTo(run, role, `${pass}:${i}`, { topic }))
    .filter((call) => answerTo(run, call) ?? !earlier.some(({ topic }) => topic === call.topic));
}

/** All at once, so that the person is interrupted once. None is ever asked twice. */
function putQuestions(planning: Planning, asked: readonly string[], isInterview: boolean): Move {
  const questions = [...new Set(asked)].filter(
    (question) => question.trim() !== '' && !planning.asked.includes(question),
  );
  const [first] = questions;
  if (first === undefined) return undefined;
  const more = questions.length > 1 ? ` (and ${questions.length - 1} more)` : '';
  const detail = questions.length > 1 ? questions.map((question, i) => `${i + 1}. ${question}`).join('\n') : first;
  return [
    { type: 'questions-put', questions, interview: isInterview },
    ask('question', `${oneLine(first, 300)}${more}`, { detail }),
  ];
}

function interview(planning: Planning, { route, questions }: Reply<'router'>): Move {
  const isInterview = route === 'interview';
  const needsOpening = isInterview && questions.length === 0 && !planning.interviewed;
  const asking = putQuestions(planning, needsOpening ? [OPENING_QUESTION] : questions, isInterview);
  return asking && [...asking, { type: 'route-reopened' }];
}

function confirmSpec(run: Run, planning: Planning, route: Reply<'router'>): Move {
  if (!planning.interviewed || planning.spec !== null) return undefined;
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`${title}:\n${items.map((item) => `- ${item}`).join('\n')}`] : [];
  const spec = [
    route.spec ?? [run.setup.goal, ...run.guidance.map(({ text }) => text)].join('\n\n'),
    ...section('Criteria', route.criteria),
    ...section('Non-goals', route.non_goals),
    ...section('Constraints', route.constraints),
    ...section('Assumptions', route.assumptions),
  ];
  return [ask('spec', 'Is this what you want built? Planning starts from this spec.', { detail: spec.join('\n\n') })];
}

function recommendQuick(run: Run, planning: Planning, route: Reply<'router'>): Move {
  const { planOnly, givenChecks, projectChecks } = run.setup;
  const wantsPlan =
    planning.quickDeclined || planOnly || isUnattended(run) || route.show_plan || run.policy.planning === 'converge';
  const hasProof =
    run.policy.review !== 'never' || [...givenChecks, ...projectChecks].some((check) => !isExtra(run, check));
  if (route.route !== 'quick' || route.triggers.length > 0 || wantsPlan || !hasProof) return undefined;
  return [
    ask('route', 'This looks like one obvious edit. Skip the plan and use the quick loop?', { detail: route.reason }),
  ];
}

/** What the router states is confirmed once the person has confirmed the spec that lists it. */
function directionFrom(run: Run, { spec }: Planning, route: Requirements, analyses: Requirements[]): Direction {
  const gather = (field: keyof Requirements): Statement[] => {
    const texts = new Set([route, ...analyses].flatMap((source) => source[field]));
    return [...texts].map((text) => ({ text, confirmed: (spec ?? run.setup.goal).includes(text) }));
  };
  return {
    source: spec === null ? 'request' : 'spec',
    goal: run.setup.goal,
    spec,
    criteria: gather('criteria').map((criterion, i) => ({ id: `AC-${i + 1}`, ...criterion })),
    nonGoals: gather('non_goals'),
    constraints: gather('constraints'),
    assumptions: gather('assumptions'),
  };
}
