/** A way forward that a terminal and an editor name differently. Each front end has a table that words these. */
export type Remedy =
  | 'give-note'
  | 'give-check'
  | 'give-check-or-review'
  | 'replace-check'
  | 'split-check'
  | 'give-base'
  | 'other-base'
  | 'plan-from-file'
  | 'start-linked-run'
  | 'start-run'
  | 'list-runs'
  | 'use-worktree'
  | 'try-demo'
  | 'skip-hooks'
  | 'apply-first'
  | 'ship-all'
  | 'include-secret'
  | 'ask-for-more'
  | 'give-request'
  | 'name-run';

/** Something that the person can put right. The message says what happened and, unless `remedy` does, what to do. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    message: string,
    readonly remedy: Remedy | null = null,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A fault in one of the person's files, which a front end can open at its line. */
export class FileError extends UserError {
  constructor(
    message: string,
    readonly file: string,
    readonly line: number,
  ) {
    super(message);
  }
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
