// The report for people. Without its front matter it is also a pull request's description, so what a
// reader of the change needs comes first, and it names no path of the machine's where it can help it.
import path from 'node:path';
import { stringify } from 'yaml';
import { clip, commandLine, duration, grouped, listOf, oneLine, plural } from '../../core/base/text';
import type { ProofView, Summary } from '../../core/views/summary';
import { isUnsettled } from './ledger-record';
import { disputesSection, findingsSection, planReviewSection, roundsSection } from './markdown-review';
import { code, list, paragraphs, quotation, section, sentences, table, text } from './markup';
import type { Report, ResultRecord, SpendRecord } from './record';

const TITLE_CHARS = 160;
const GOAL_CHARS = 4000;
const SUMMARY_CHARS = 1000;
const LISTED_PATHS = 200;

/** All that an agent or a person wrote comes from `report`, where it has been cleaned. */
export function markdownOf(report: Report, run: Summary): string {
  const body = paragraphs(
    opening(report),
    criteriaSection(report),
    run.hasProof && proofSection(report, run.proof),
    remainsSection(report),
    tasksSection(report),
    filesSection(report),
    checksSection(report),
    planReviewSection(report),
    roundsSection(report),
    findingsSection(report),
    disputesSection(report),
    decisionsSection(report),
    choicesSection(report),
    section('Notices', list(report.notices.map((notice) => `Note: ${text(notice)}`))),
    usageSection(report),
    stateSection(report, run.root),
  );
  return `---\n${frontMatter(report)}---\n\n${body}\n`;
}

/** It holds nothing that an agent wrote, since not every reader of Markdown knows it from the body. */
function frontMatter(report: Report): string {
  const { id, state, outcome, preset, labels, assurance, tree, started_at, ended_at, rope, dir } = report;
  const { iterations, reviews, tokens, cost_usd, partial } = report.usage;
  const usage = { iterations, reviews, tokens, cost_usd, partial };
  const open_findings = report.findings.filter(isUnsettled).length;
  const fields = { id, state, outcome, preset, labels, assurance, tree, open_findings, rope, usage };
  return stringify({ ...fields, started_at, ended_at, dir }, { lineWidth: 0 });
}

function opening({ goal, outcome, title: standing, headline, labels }: Report): string {
  const title = titleOf(goal);
  const verdict = `**Outcome: ${outcome === null ? 'none yet, ' : ''}${standing.toLowerCase()}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}.**`;
  return paragraphs(
    `# ${text(title)}`,
    sentences(verdict, text(headline)),
    goal.trim() !== title && quotation(clip(goal, GOAL_CHARS)),
  );
}

function titleOf(description: string): string {
  const [firstLine = ''] = description.trim().split('\n');
  return oneLine(firstLine.replace(/^#+\s+/, ''), TITLE_CHARS);
}

function remainsSection({ decisions, tasks, checks, findings, outcome }: Report): string {
  if (outcome === 'succeeded') return '';
  const items = [
    ...decisions.map(({ id, question, options }) => `Decision ${id}: ${text(question)} (${options.join(', ')})`),
    ...tasks.filter(({ finished }) => !finished).map(unfinished),
    ...checks
      .filter(({ passes, tolerated }) => !passes && !tolerated)
      .map((check) => `Check ${text(check.id)}: ${latestOf(check)}`),
    ...findings
      .filter(isUnsettled)
      .map(({ id, state, claim, required_action }) =>
        sentences(
          `Finding ${id} is ${state}: ${text(claim)}`,
          required_action !== '' && `(To do: ${text(required_action)})`,
        ),
      ),
  ];
  return section('What remains', list(items));
}

function unfinished({ id, status, deliverable, reason, rollback_plan }: Report['tasks'][number]): string {
  const head = `Task ${text(id)} is ${status === 'running' ? 'unfinished' : status}: ${text(reason ?? titleOf(deliverable))}`;
  if (status !== 'blocked' || rollback_plan === null) return head;
  return `${head}\n  - Its rollback plan, which Belay has not run: ${text(rollback_plan)}`;
}

function tasksSection({ tasks, goal }: Report): string {
  const items = tasks.map(({ id, status, deliverable, turns, summary }) => {
    const head = `**${text(id)}**, ${status}${turns > 0 ? ` after ${plural(turns, 'turn')}` : ''}`;
    const account = summary ? `\n  - The worker says: ${text(clip(summary, SUMMARY_CHARS))}` : '';
    return `${head}${deliverable === goal ? '' : `: ${text(titleOf(deliverable))}`}${account}`;
  });
  return section('Tasks', list(items));
}

function filesSection({ files, artifacts, tasks, unclear }: Report): string {
  const items = files.slice(0, LISTED_PATHS).map(({ path: file, status, added, removed }) => {
    const size = added === null || removed === null ? 'binary' : `+${added} -${removed}`;
    return `${code(file)} (${status}, ${size})`;
  });
  return section(
    'Changed files',
    files.length === 0 && tasks.length > 0 && 'The run changed no file.',
    list([...items, files.length > items.length && `${files.length - items.length} more, which the JSON report lists`]),
    unclear.length > 0 &&
      `It is unclear whether the run or you changed these, so they were judged as the run's, and are neither undone nor shipped: ${listOf(unclear.map(code), LISTED_PATHS)}.`,
    artifacts.length > 0 &&
      `Artifacts of the checks, which are not part of the change: ${listOf(artifacts.map(code), LISTED_PATHS)}.`,
  );
}

function checksSection({ checks }: Report): string {
  const rows = checks.map((check) => [
    text(check.id),
    check.command ? code(commandLine(check.command)) : 'a count of iterations',
    resultOf(check.before),
    latestOf(check),
  ]);
  return section('Checks', table(['Check', 'Command', 'Before', 'After'], rows));
}

function latestOf({ after, caveats }: Report['checks'][number]): string {
  return sentences(resultOf(after), caveats.length > 0 && `(${caveats.join(', ')})`);
}

function resultOf(record: ResultRecord | null): string {
  if (record === null) return 'not run';
  const { result, summary } = record;
  return text(summary.startsWith(result) ? summary : [result, summary].filter(Boolean).join(': '));
}

function stateOf(state: ProofView['state']): string {
  return state === 'unmet' ? '**unmet**' : state;
}

function criteriaSection({ criteria }: Report): string {
  const rows = criteria.map(({ id, text: statement, state, evidence }) => [
    text(id),
    text(statement),
    stateOf(state),
    text(evidence),
  ]);
  return section('Criteria', table(['Id', 'Criterion', 'State', 'Evidence'], rows));
}

function proofSection({ proof }: Report, titled: ProofView[]): string {
  const rows = proof.map((row, index) => [titled[index]?.title ?? row.id, stateOf(row.state), text(row.text)]);
  return section('Proof', table(['Row', 'State', 'Evidence'], rows));
}

function decisionsSection({ answered, notes }: Report): string {
  const answers = answered.map(({ id, question, option, note, by }) =>
    sentences(`${id}: ${text(question)}\n  - **${option}**, by ${text(by)}${note ? ':' : '.'}`, note && text(note)),
  );
  return section('Decisions', list([...answers, ...notes.map((note) => `A note to the agents: ${text(note)}`)]));
}

function choicesSection({ choices }: Report): string {
  const items = choices.map(
    ({ task, salience, text: choice }) => `In ${text(task)}, salience ${salience}: ${text(choice)}`,
  );
  return section('Design choices', list(items));
}

function usageSection({ usage, limits }: Report): string {
  const row = (name: string, spend: SpendRecord): string[] => [
    name,
    String(spend.calls),
    duration(spend.active_ms),
    figure(spend.tokens === null ? undefined : grouped(spend.tokens), spend.tokens_partial),
    figure(spend.cost_usd?.toFixed(spend.cost_usd > 0 && spend.cost_usd < 0.01 ? 4 : 2), spend.cost_partial),
  ];
  const columns = ['Calls', 'Time', 'Tokens', 'Cost (USD)'];
  const rows = (spends: typeof usage.by_role): string[][] => spends.map((spend) => row(text(spend.name), spend));
  return section(
    'Usage',
    `${usage.iterations} of ${plural(limits.max_iterations, 'iteration')}, and ${plural(usage.reviews, 'review round')}.`,
    usage.calls > 0 && table(['Role', ...columns], [...rows(usage.by_role), row('**Total**', usage)]),
    table(['Task', ...columns], rows(usage.by_task)),
  );
}

function figure(amount: string | undefined, partial: boolean): string {
  if (amount === undefined) return 'unknown';
  return partial ? `at least ${amount} (partial)` : amount;
}

function stateSection(report: Report, root: string): string {
  const { id, dir, workdir, tree, plan, previous, attested_by, shipped } = report;
  const fromRoot = path.relative(root, dir);
  const folder = fromRoot.startsWith('..') ? dir : fromRoot;
  const items = [
    `Belay run ${code(id)}${previous === null ? '' : `, which follows ${code(previous)}`}`,
    `Journal, ${plan === null ? '' : 'plan, '}transcripts and logs: ${code(folder)}`,
    workdir !== root && shipped.length === 0 && `The work is in ${code(workdir)}`,
    tree !== null && `Tree: ${code(tree)}`,
    attested_by !== null && `Attested by ${text(attested_by)}`,
    ...shipped.map(({ how, where }) => `Shipped (${how}): ${code(where)}`),
  ];
  return section('State', list(items));
}
