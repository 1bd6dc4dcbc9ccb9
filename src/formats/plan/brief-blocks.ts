// The brief, part by part. A part with nothing to say is left out.
import { oneLine, plural } from '../../core/base/text';
import { LIMIT_NAMES } from '../../core/contract/contract';
import type { Statement } from '../../core/model/plan';
import type { Brief, BriefCheck, BriefFinding, BriefReview, BriefTask } from '../../core/views/summary';
import type { Block, Phrase } from './blocks';
import { GUIDANCE_TITLE } from './saved-plan';

const ORIGINS: Record<BriefCheck['origin'], string> = {
  yours: 'you',
  project: 'the project',
  planner: 'the planner',
};

function list(items: (Phrase | false | null)[]): Block[] {
  const present = items.filter((item) => item !== false && item !== null);
  return present.length > 0 ? [{ kind: 'list', items: present }] : [];
}

function table(columns: string[], rows: Phrase[][]): Block[] {
  return rows.length > 0 ? [{ kind: 'table', columns, rows }] : [];
}

function quote(text: string | null): Block[] {
  return text?.trim() ? [{ kind: 'quote', text }] : [];
}

function part(level: 2 | 3, title: string, ...content: Block[][]): Block[] {
  const blocks = content.flat();
  return blocks.length > 0 ? [{ kind: 'heading', level, text: title }, ...blocks] : [];
}

const codes = (values: string[]): Exclude<Phrase, string | { code: string }> =>
  values.flatMap((code, index) => (index === 0 ? [{ code }] : [', ', { code }]));

const labelled = (label: string, values: string[]): Phrase | false =>
  values.length > 0 && [`${label}: `, ...codes(values)];

const statements = (all: Statement[]): Block[] =>
  list(all.map(({ text, confirmed }) => (confirmed ? text : `${text} (inferred)`)));

export function titleBlocks(brief: Brief): Block[] {
  const approver = brief.approvedBy === null ? '' : ` by ${brief.approvedBy}`;
  return [
    { kind: 'heading', level: 1, text: `Plan: ${oneLine(brief.summary || brief.goal, 100)}` },
    ...list([
      `Version ${brief.version}, ${brief.status}${approver}`,
      `Mode: ${brief.mode}${brief.modeReason ? `. ${brief.modeReason}` : ''}`,
    ]),
  ];
}

/** `rulings` are what the person said while it was planned. */
export function bodyBlocks(brief: Brief, rulings: string[]): Block[] {
  return [
    part(2, 'Goal', quote(brief.goal)),
    part(2, 'Needs attention', list(brief.attention.map(({ text }) => text))),
    part(2, 'Non-goals', statements(brief.nonGoals)),
    part(2, 'Constraints', statements(brief.constraints)),
    part(2, GUIDANCE_TITLE, guidance(brief, rulings)),
    part(2, 'Criteria', criteria(brief)),
    part(2, 'Tasks', table(['Task', 'Deliverable', 'After', 'Checks', 'Scope', 'Notes'], brief.tasks.map(taskRow))),
    part(2, 'Commands', commands(brief)),
    part(2, 'Scope and gates', boundaries(brief)),
    part(2, 'Review', brief.review ? review(brief.review) : []),
    part(2, 'Profile and limits', execution(brief)),
  ].flat();
}

function guidance(brief: Brief, rulings: string[]): Block[] {
  return [
    part(3, 'Summary', quote(brief.summary === brief.goal ? null : brief.summary)),
    part(3, 'Confirmed spec', quote(brief.spec)),
    part(3, 'Assumptions', statements(brief.assumptions)),
    ...brief.sections.map(({ title, text }) => part(3, title, quote(text))),
    part(3, 'Answers and rulings', list(rulings)),
  ].flat();
}

function criteria(brief: Brief): Block[] {
  const rows = brief.criteria.map(({ id, text, checks, human, review }) => {
    const proof = [...checks, ...(review ? ["the reviewer's ruling"] : []), ...(human ? ['your sign-off'] : [])];
    return [id, text, proof.join(', ')];
  });
  return [
    ...table(['Criterion', 'Must hold', 'Proved by'], rows),
    ...list([brief.successMode === 'any' && 'One check going from failing to passing is enough for success.']),
  ];
}

function taskRow(task: BriefTask): Phrase[] {
  const notes = [
    task.size && `size ${task.size}`,
    task.investigate && 'a read-only investigation',
    task.agent !== null && `by ${task.agent}`,
    ...task.side_effects.map(({ description, approval_gate }) => `waits for gate ${approval_gate}: ${description}`),
    task.rollback_plan !== null && `rollback: ${task.rollback_plan}`,
  ].filter(Boolean);
  return [
    task.id,
    task.deliverable,
    task.depends_on.join(', '),
    task.check_ids.join(', '),
    codes(task.scope),
    notes.join('; '),
  ];
}

function commands({ checks, setupCommands, prepareCommands }: Brief): Block[] {
  const rows = checks.map(({ id, command, terms, origin, baseline }) => [
    id,
    command === null ? 'none' : { code: command },
    terms.join('; '),
    ORIGINS[origin],
    baseline?.text ?? '',
  ]);
  return [
    ...table(['Check', 'Command', 'Terms', 'From', 'Baseline'], rows),
    ...list([labelled('Before the checks', prepareCommands), labelled('A new worktree is set up with', setupCommands)]),
  ];
}

function boundaries({ scope, gates, keyFiles }: Brief): Block[] {
  return list([
    labelled('May change', scope.allowed) || 'May change: the whole repository',
    labelled('Must not change', scope.prohibited),
    labelled('Exempt from the guard', scope.may_change_checks),
    labelled('Key files', keyFiles),
    ...gates.map(({ id, description }) => `Gate ${id}: ${description}`),
  ]);
}

function review({ verdict, note, reviewers, findings, followUps }: BriefReview): Block[] {
  const verdicts = reviewers.map(
    (it) => `${it.lens} (${it.agent}): ${it.verdict}${it.summary ? `. ${it.summary}` : ''}`,
  );
  const rows = findings.map((it) => [`${it.id} (${it.severity})`, it.claim, it.requiredAction, outcomeOf(it)]);
  const later = followUps.map(
    ({ severity, lens, claim, action }) => `${claim} (${severity}, ${lens})${action ? `: ${action}` : ''}`,
  );
  return [
    ...list([`Verdict: ${verdict}`, note, ...verdicts]),
    ...part(3, 'Findings and fixes', table(['Finding', 'Claim', 'Required action', 'Outcome'], rows)),
    ...part(3, 'Follow-ups', list(later)),
  ];
}

function outcomeOf({ waiver, fix, state }: BriefFinding): string {
  if (waiver) return `Waived by ${waiver.by}: ${waiver.reason}`;
  return fix ? `Fixed${fix.row ? ` in ${fix.row}` : ''}: ${fix.change}` : state;
}

function execution({ agents, profile, limits }: Brief): Block[] {
  const { expected_files: files } = profile;
  return list([
    `Worker: ${agents.worker}. Reviewer: ${agents.reviewer ?? 'none'}.`,
    `${plural(profile.workers, 'worker')}, ${profile.isolation}, ${profile.review_depth} review${profile.cleanup ? ', with a cleanup pass' : ''}.`,
    files !== null && `About ${plural(files, 'file')} should change. At twice as many, the run comes back to you.`,
    `Limits: ${LIMIT_NAMES.map((name) => `${name} ${limits[name]}`).join(', ')}.`,
  ]);
}
