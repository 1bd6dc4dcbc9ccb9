// A plan, as its planner and its reviewers are shown it.
import { commandCheck, type Check } from '../../core/contract/contract';
import type { Draft, Row } from '../../core/model/plan';
import { introduced, quote, type Part } from './layout';

const CHECK_DEFAULTS: Record<string, unknown> = { ...commandCheck('', []) };

/** `rows` are the active ones, which a draft from an earlier cycle may not have kept to. */
export function draftParts(draft: Draft, rows: readonly Row[]): Part[] {
  const { contract, profile } = draft;
  const written = { ...contract, objective: draft.summary, checks: contract.checks.map(withoutDefaults) };
  const sections = draft.sections.filter(({ row }) => rows.includes(row));
  return [
    'Its contract, without the values that are empty or default:',
    json({ ...written, schema_version: null, limits: null }),
    ...sections.flatMap(({ row, text }) => introduced(`Its section for the row \`${row}\`:`, quote(text, 'markdown'))),
    'Its profile:',
    json(profile),
  ];
}

/** In the form that a draft's `checks` takes. */
export function checksAsJson(checks: readonly Check[]): Part {
  return quote(checks.map((check) => compact(withoutDefaults(check))).join('\n'), 'json');
}

function withoutDefaults(check: Check): object {
  return Object.fromEntries(Object.entries(check).filter(([key, value]) => CHECK_DEFAULTS[key] !== value));
}

/** One line for each key, and for each record in a list. */
function json(record: object): Part {
  const lines = Object.entries(record)
    .filter(([, value]) => !isEmpty(value))
    .map(([key, value]: [string, unknown]) => {
      const text = Array.isArray(value) ? `[\n    ${value.map(compact).join(',\n    ')}\n  ]` : compact(value);
      return `  "${key}": ${text}`;
    });
  return quote(`{\n${lines.join(',\n')}\n}`, 'json');
}

/** JSON on one line, without the values that are empty. */
export function compact(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) => (isEmpty(inner) ? undefined : inner));
}

function isEmpty(value: unknown): boolean {
  return value === null || value === false || (Array.isArray(value) && value.length === 0);
}
