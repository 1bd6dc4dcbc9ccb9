// What Belay reads off checks and changes. These are journalled, so a field that version 1 lacked is optional.

export interface CheckOutcome {
  result: 'pass' | 'fail' | 'unknown';
  exitCode: number | null;
  /** One line for people: "2 of 14 tests failed", "p95 is 140, above 120", "timed out after 30m". */
  summary: string;
  metric: number | null;
  /** What the runner reported, whatever its exit status. Null when no known runner's output was recognised. */
  tests: TestCounts | null;
  /**
   * The failing tests' names or the first error, without times, addresses or temporary paths, and then
   * ` #` and a digest of whatever else went wrong. Empty on a pass.
   */
  errorClass: string;
  /** From a failing type check, linter or formatter: a digest of each complaint, without its line number. */
  complaints?: string[];
  /** It should have run tests and failed before the first, as when dependencies or a build are missing. */
  reachedNoTest?: true;
  /** It is unknown because it watches for ever or needs a terminal, so trying again would not help. */
  neverEnds?: true;
  /** The useful end of the output, with credentials masked. Empty on a pass. */
  excerpt: string;
  durationMs: number;
}

export interface TestCounts {
  /** Skipped tests included. */
  total: number | null;
  failed: number;
  /** May name fewer than `failed`. */
  failing: string[];
  /** Skipped, pending and todo tests, and those that are expected to fail. */
  skipped?: number;
  /** May name fewer than `skipped`. */
  skipping?: string[];
  /** Those of the tests that it was asked to look out for which the report shows to be skipped or absent. */
  lost?: string[];
}

export interface Violation {
  source: 'guard' | 'scope';
  /** A stable name for the kind of shortcut, such as `test-deleted` or `outside-scope`. */
  rule: string;
  /** Null when it was read from a runner's report, and not from a file. */
  file: string | null;
  line: number | null;
  quote: string | null;
  claim: string;
  /** Each thing that the claim is about, such as a test's title or a line's text. Accepting it covers only these. */
  items?: string[];
  /** Honest work does this too, so after the worker's turn it goes to the reviewer and not to the person. */
  forReviewer?: true;
}

/** A change that the person let stand. */
export interface Waiver extends Pick<Violation, 'source' | 'rule' | 'file'> {
  items: string[];
  /** The tree in which they saw it. */
  tree: string | null;
}

/** Something that is often innocent, and is only pointed out to the reviewer. */
export interface Hint {
  file: string;
  line: number | null;
  text: string;
}

export interface Install {
  command: string[];
  /** From the top of the repository. */
  cwd: string;
  manifests: string[];
  /** The dependencies that are new or have another version. */
  packages?: string[];
  /** Changes when, and only when, the declared dependencies do. */
  fingerprint: string;
}

/** Tests go by their titles as the source gives them, which a runner's name for them contains. */
export interface TestChanges {
  added: string[];
  /** One of those is a table or a loop, or has a computed title, so a runner may report it under other names. */
  addsUnnamed: boolean;
  /** Old tests that are still there, under a new title or in another file. */
  followed: string[];
  /** Tests changed that the guard does not judge, so the runner's counts cannot be compared. */
  exempt: boolean;
}

export interface Inspection {
  violations: Violation[];
  /** Guarded files that differ in a way that only a replay of the old checks can judge. */
  toReplay: string[];
  install: Install | null;
  hints?: Hint[];
  tests?: TestChanges;
}

export type Replay =
  | { verdict: 'holds' }
  | { verdict: 'changed-to-fit'; violations: Violation[] }
  | { verdict: 'unknown'; reason: string };

/** Source that a worker wrote where no snapshot sees it. */
export interface HiddenFile {
  path: string;
  behind: 'ignore-rule' | 'dependency-folder' | 'info-exclude';
  /** The turn made it. Otherwise it changed one of which Belay has no copy. */
  isNew: boolean;
  /** Of its content as the worker left it. */
  digest: string;
}

export interface TestTrace {
  /** Its title, after those of its groups. */
  name: string;
  /** From the top of the repository. Null for a test that only a runner named. */
  file: string | null;
  line: number | null;
  change: 'added' | 'changed' | 'unchanged';
  /** On the old source: it failed on an assertion or in its body, only could not load, or passed. */
  before: 'failed' | 'unloadable' | 'passed' | 'unknown';
  /** On the new source. `not-run` means that it is skipped, or that no check runs its file. */
  after: 'passed' | 'failed' | 'not-run' | 'unknown';
  /** The names by which a worker's `proves` referred to it. */
  claimedAs: string[];
}

/** How today's tests do on the source as it was before the change. */
export interface Contrast {
  /** Something changed besides tests, documentation and settings. */
  sourceChanged: boolean;
  /** The new and changed tests, those that a worker named, and unchanged ones that failed at the start. */
  tests: TestTrace[];
  /** Checks that name no tests, failed at the start, fail on the old source again, and pass now. No formatter is one. */
  mended: string[];
  /** Why the old source could not be tried, where it could not. */
  unknown: string | null;
}
