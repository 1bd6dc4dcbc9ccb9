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
  // Code scanning refuses the whole file for one result with no location. So a finding about the change as a whole is
  // put on a file of the change, and where there is none it is a notification.
  const anchor = report.files.find(({ status }) => !/^d/i.test(status))?.path ?? report.files[0]?.path ?? null;
  const unplaced = report.findings
    .filter((finding) => (finding.file ?? anchor) === null && isUnsettled(finding))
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
        results: report.findings.flatMap((finding) => resultOf(finding, anchor) ?? []),
        properties: { id, state, outcome, reason, labels, assurance, tree },
      },
    ],
  };
}

function resultOf(finding: FindingRecord, anchor: string | null): Result | null {
  const file = finding.file ?? anchor;
  if (file === null) return null;
  const { id, source, severity, salience, state, claim, required_action, confirmed, rejection } = finding;
  return {
    ruleId: source,
    ...(state === 'resolved' ? { kind: 'pass', level: 'none' } : { kind: 'fail', level: LEVELS[severity] }),
    message: messageOf(claim),
    locations: [locationOf(finding, file)],
    suppressions: rejection ? [{ kind: 'external', justification: rejection.reason }] : [],
    properties: { id, severity, salience, state, required_action, confirmed },
  };
}

/** Even in plain text, SARIF reads `[text](address)` as a link and `{0}` as a placeholder. */
function messageOf(text: string): { text: string } {
  const unlinked = text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
  return { text: unlinked.replace(/\{\d+\}/g, '{$&}') };
}

/** Code scanning wants a line too, so a finding with none is on the first. */
function locationOf({ file: own, line, quote, confirmed }: FindingRecord, file: string): Location {
  const uri = file.toWellFormed().split('/').map(encodeURIComponent).join('/');
  const snippet = confirmed && quote !== null ? { text: quote } : undefined;
  const region = own !== null && line !== null && line >= 1 ? { startLine: line, snippet } : { startLine: 1 };
  const message = own === null ? { text: 'This is about the change as a whole, and not this file.' } : undefined;
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region }, message };
}
