// The ledger as SARIF 2.1.0, for code scanning.
import type { Location, Log, Result } from 'sarif';
import { type FindingRecord, isUnsettled } from './ledger-record';
import type { Report } from './record';

const RULES: Record<FindingRecord['source'] | 'person', string> = {
  reviewer: 'A fault that the independent reviewer found',
  self: 'A fault that the self-reviewer found',
  plan: 'A fault in the plan',
  person: 'A comment of the person who started the run',
  guard: 'A change that weakens the checks, or changes them to fit',
  scope: 'A change outside the agreed scope',
};
const LEVELS = { H: 'error', M: 'warning', L: 'note' } as const;

export function sarifOf(report: Report): Log {
  const { id, state, outcome, reason, labels, assurance, tree, started_at, ended_at } = report;
  const rules = Object.entries(RULES).map(([source, text]) => ({ id: source, shortDescription: { text } }));
  const failures = report.checks
    .filter(({ result, tolerated }) => result !== 'pass' && !tolerated)
    .map((check) => ({ level: 'error' as const, message: messageOf(`Check ${check.id}: ${check.result}`) }));
  const unplaced = report.findings
    .filter((finding) => isFromReport(finding) && isUnsettled(finding))
    .map((finding) => ({ level: LEVELS[finding.severity], message: messageOf(`${finding.id}: ${finding.claim}`) }));
  const invocation = {
    executionSuccessful: state === 'waiting' || (outcome !== null && outcome !== 'cancelled'),
    startTimeUtc: started_at,
    endTimeUtc: ended_at ?? undefined,
    toolExecutionNotifications: [...failures, ...unplaced],
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Belay', rules } },
        invocations: [invocation],
        results: report.findings.filter((finding) => !isFromReport(finding)).map(resultOf),
        properties: { id, state, outcome, reason, labels, assurance, tree },
      },
    ],
  };
}

/** What the guard read in a runner's report is in no file, and code scanning refuses a result with no location. */
function isFromReport({ source, file }: FindingRecord): boolean {
  return source === 'guard' && file === null;
}

function resultOf(finding: FindingRecord): Result {
  const { id, source, severity, salience, state, claim, required_action, confirmed, rejection } = finding;
  return {
    ruleId: source,
    ...(state === 'resolved' ? { kind: 'pass', level: 'none' } : { kind: 'fail', level: LEVELS[severity] }),
    message: messageOf(claim),
    locations: locationsOf(finding),
    suppressions: rejection ? [{ kind: 'external', justification: rejection.reason }] : [],
    properties: { id, severity, salience, state, required_action, confirmed },
  };
}

/** Even in plain text, SARIF reads `[text](address)` as a link and `{0}` as a placeholder. */
function messageOf(text: string): { text: string } {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: unlinked.replace(/\{\d+\}/g, '{$&}') };
}

function locationsOf({ file, line, quote, confirmed }: FindingRecord): Location[] {
  if (file === null) return [];
  const uri = file.toWellFormed().split('/').map(encodeURIComponent).join('/');
  const snippet = confirmed && quote !== null ? { text: quote } : undefined;
  const region = line !== null && line >= 1 ? { startLine: line, snippet } : undefined;
  return [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }];
}
