// What the person changes in a brief before approving it.
import type { AnswerRequest, Brief, LimitName } from '../../src/editor/plan-panel/messages';

export interface Edits {
  profile: NonNullable<AnswerRequest['profile']>;
  /** As typed. */
  limits: Partial<Record<LimitName, string>>;
}

export const NO_EDITS: Edits = { profile: {}, limits: {} };

interface LimitField {
  label: string;
  rule: string;
  allows: (value: number) => boolean;
}

const COUNT = { rule: 'a whole number above 0', allows: (value: number) => Number.isSafeInteger(value) && value > 0 };
const COUNT_OR_NONE = { rule: 'a whole number', allows: Number.isSafeInteger };
const AMOUNT = { rule: 'a number above 0', allows: (value: number) => Number.isFinite(value) && value > 0 };

export const LIMIT_FIELDS: Record<LimitName, LimitField> = {
  max_cost: { label: 'Cost in USD', ...AMOUNT },
  max_minutes: { label: 'Agent minutes', ...AMOUNT },
  max_iterations: { label: 'Iterations', ...COUNT },
  max_reviews: { label: 'Review rounds', ...COUNT },
  max_tokens: { label: 'Tokens', ...COUNT },
  max_stalls: { label: 'Stalls in a row', ...COUNT },
  max_recoveries: { label: 'Recoveries', ...COUNT_OR_NONE },
  max_wait_minutes: { label: 'Minutes to wait', rule: 'a number', allows: Number.isFinite },
};

export const LIMIT_NAMES = Object.keys(LIMIT_FIELDS) as LimitName[];

/** Null for anything but digits with at most one point: "1,5" could mean two different limits. */
function valueOf(name: LimitName, typed: string): number | null {
  return /^\s*\d*\.?\d+\s*$/.test(typed) && LIMIT_FIELDS[name].allows(Number(typed)) ? Number(typed) : null;
}

export function invalidLimits({ limits }: Edits): LimitName[] {
  return LIMIT_NAMES.filter((name) => limits[name] !== undefined && valueOf(name, limits[name]) === null);
}

/** Only those that are valid. */
export function editedLimits({ limits }: Edits): Partial<Brief['limits']> {
  const values = LIMIT_NAMES.map((name) => [name, valueOf(name, limits[name] ?? '')] as const);
  return Object.fromEntries(values.filter(([, value]) => value !== null));
}
