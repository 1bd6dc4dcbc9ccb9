/** Something that the person can put right. The message says what happened and what to do next. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** One fault in a file or a draft, with its remedy in the message. */
export interface Problem {
  message: string;
  line: number | null;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For values whose absence would be a bug in Belay. */
export function required<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`Expected ${what}`);
  return value;
}
