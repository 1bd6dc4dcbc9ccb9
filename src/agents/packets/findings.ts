// The ledger, as an agent is told it.
import { bySeverity, type Finding, type Phase } from '../../core/model/finding';
import type { Run } from '../../core/model/run';
import type { Call } from '../../core/model/steps';
import { bullets, fields, introduced, section, shorten, type Part, type Section } from './layout';

/** A call must answer each of these, so they get more room than other sections. */
export const FINDINGS_BYTES = 60_000;
const EXCHANGE_ENTRIES = 6;
const ENTRY_CHARS = 1500;
const CLOSED_CLAIM_CHARS = 240;

const RULINGS = {
  uphold: 'The person upheld this finding after a dispute. It stands, and is not to be disputed again.',
  modify: 'The person set the required action after a dispute. That action binds, and is not to be disputed again.',
  reject: 'The person once rejected this finding, and new evidence has reopened it.',
};

export function findingsOf(run: Run, call: Call): Finding[] {
  const asked = new Set(call.findings);
  return run.findings.filter(({ id }) => asked.has(id)).sort(bySeverity);
}

export function placeOf({ file, line }: Finding): string | null {
  return file !== null && line !== null ? `${file}:${line}` : file;
}

/** One finding, with the latest of what has been said about it. */
export function findingPart(finding: Finding): Part {
  const { plan, dispute, quote } = finding;
  const unconfirmed = quote !== null && !finding.confirmed && finding.guard === null;
  const exchange = finding.history
    .filter(({ text }) => text !== finding.claim)
    .slice(-EXCHANGE_ENTRIES)
    .map(({ by, text }): [string, string] => [`${by} said`, shorten(text, ENTRY_CHARS)]);
  return fields([
    ['id', finding.id],
    ['raised by', finding.source === 'person' && 'the person, as a comment'],
    ['severity', finding.severity],
    ['claim', finding.claim],
    ['where', placeOf(finding) ?? plan?.row ?? null],
    [unconfirmed ? 'quote (Belay could not find it in the file)' : 'quote', quote],
    ['basis', plan?.basis ?? null],
    ['consequence', plan?.consequence ?? null],
    ['required action', finding.requiredAction],
    ...exchange,
    ['dispute', dispute?.ruling === null && 'It is open. The person will read both positions and rule.'],
    ['ruling', dispute?.ruling ? RULINGS[dispute.ruling] : null],
  ]);
}

/** What a reviewer must answer in `prior`. */
export function priorSection(run: Run, call: Call): Section {
  const ask = `Answer each of these in \`prior\`: ${call.findings.join(', ')}.`;
  return section('Open findings', introduced(ask, ...findingsOf(run, call).map(findingPart)), FINDINGS_BYTES);
}

/** Keeps a reviewer from raising again what has been settled. */
export function closedSection({ findings }: Run, phase: Phase): Section {
  const line = (finding: Finding): string =>
    [finding.id, placeOf(finding), shorten(finding.claim, CLOSED_CLAIM_CHARS)].filter(Boolean).join(': ');
  const rejected = findings.flatMap((each) =>
    each.rejection ? [`${line(each)}\nThe person's reason: ${each.rejection.reason}`] : [],
  );
  const sources: Finding['source'][] = phase === 'plan' ? ['plan'] : ['reviewer', 'self', 'person'];
  const fixed = findings.filter(
    ({ state, link, source }) => state === 'resolved' && link === null && sources.includes(source),
  );
  return section('Closed findings', [
    ...introduced('The person rejected these. Do not raise one again without new evidence.', bullets(rejected)),
    ...introduced('These were fixed. If one has come back, raise it with `duplicate_of`.', bullets(fixed.map(line))),
  ]);
}
