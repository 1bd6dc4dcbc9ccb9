/** What was detected of a project beside its tests. Commands are relative to the project folder. */
export interface Toolchain {
  /** The ids of those project checks that check types, lint or format. They never ask the person anything. */
  extras: string[];
  /** The project's own package scripts and make targets, without those that publish, deploy or migrate. */
  scripts: string[][];
  /** What a worker may run beside the checks, also with more arguments. */
  grants: string[][];
  /** For each extra that was found and cannot start, a sentence that says why. */
  leftOut: string[];
}

export const NO_TOOLCHAIN: Toolchain = { extras: [], scripts: [], grants: [], leftOut: [] };
