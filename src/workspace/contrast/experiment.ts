// Runs checks in a scratch copy of one version of the project.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome } from '../../core/model/readings';
import type { CappedLog } from '../../system/capped-log';
import type { Environment, Launch } from '../../system/process';
import { prepareFolder } from '../checks/prepare';
import { runCheckInto } from '../checks/run-check';
import { withScratchCopy } from '../copies/scratch-copy';
import type { Dir } from '../git/git';
import type { TestReport } from '../runners/report';
import type { Invocation } from '../toolchain/invocations';
import { rewriteCommand, type Purpose } from './commands';
import { applyOverlay, goFilter, withoutOtherTests, withRewrittenScripts } from './narrowing';
import { removeBuildsOf, type Version } from './old-source';

/** A check, with what is known of it before the experiment. */
export interface Probe {
  check: RunnableCheck;
  invocations: Invocation[];
  purposes: Purpose[];
  before: CheckOutcome | undefined;
  now: CheckOutcome | undefined;
}

export interface Run {
  probe: Probe;
  outcome: CheckOutcome;
  report: TestReport | null;
  /** The copy held no test files but the wanted ones. */
  isNarrowed: boolean;
  /** Otherwise the outcome is that of the command which should have prepared the copy. */
  isPrepared: boolean;
}

export interface Bench {
  dir: Dir;
  folder: string;
  prepare: string[][];
  /** Those of today's files that may hold tests. */
  testFiles: string[];
  /** The files in which the two versions differ. */
  undone: string[];
  launch: Launch;
  log: CappedLog;
  signal: AbortSignal;
}

/** What a run on the old source and its control share. */
export interface Setting extends Bench {
  probes: Probe[];
  /** The test files to run, or null for all. */
  wanted: ReadonlySet<string> | null;
  omitted: Purpose[];
}

/** A test may hang on the old source. It gets this much longer than the check took on the new. */
const PATIENCE = { times: 4, seconds: 20, toCompile: 300 };
const COMPILES = /^(?:cargo|go|make|mvnw?|gradlew?|dotnet|swift|cmake|ctest|bazel|sbt|mix|turbo|nx)$/;

export function experiment<T>(
  setting: Setting,
  title: string,
  { tree, texts }: Version,
  use: (run: (probe: Probe) => Promise<Run>) => Promise<T>,
): Promise<T> {
  const { dir, launch, log, signal, wanted, omitted } = setting;
  const invocations = setting.probes.flatMap((probe) => probe.invocations);
  return withScratchCopy(dir, tree, async (copy) => {
    log.write(`# ${title}\n`);
    await applyOverlay(copy.path, texts);
    await removeBuildsOf(copy, setting.undone);
    if (wanted)
      await applyOverlay(copy.path, await withoutOtherTests(dir.path, setting.testFiles, wanted, invocations));
    await applyOverlay(copy.path, await withRewrittenScripts(copy.path, invocations, omitted, wanted));
    const context = { folder: path.join(copy.path, setting.folder), env: copy.env, launch, signal };
    const unprepared = await prepareFolder(log, setting.prepare, context);
    const env = talkativeEnvironment(copy.env, wanted ? await goFilter(dir.path, wanted) : []);

    return use(async (probe) => {
      const run = { probe, isNarrowed: wanted !== null, isPrepared: unprepared === null };
      if (unprepared) return { ...run, outcome: unprepared, report: null };
      const check: RunnableCheck = {
        ...probe.check,
        command: rewriteCommand(probe.check.command, omitted).map((word) =>
          word.replaceAll(dir.path + path.sep, () => copy.path + path.sep),
        ),
        timeout_seconds: patienceFor(probe),
      };
      const reports: (TestReport | null)[] = [];
      const outcome = await runCheckInto(log, check, {
        ...context,
        env,
        onReport: (report) => reports.push(report),
      });
      return { ...run, outcome, report: reports.at(-1) ?? null };
    });
  });
}

/** These reach a runner behind a Makefile or a script too. */
function talkativeEnvironment(env: Environment, goFlags: string[]): Environment {
  const more = (name: string, flags: string[]): Environment => ({
    [name]: [env[name], ...flags].filter(Boolean).join(' '),
  });
  return {
    ...env,
    ...more('GOFLAGS', ['-v', ...goFlags]),
    ...more('PYTEST_ADDOPTS', ['--verbosity=1', '--maxfail=0', '--continue-on-collection-errors']),
  };
}

function patienceFor({ check, invocations, now }: Probe): number {
  // A copy starts with no build cache.
  const compiles = invocations.some(({ words }) => COMPILES.test(path.basename(words[0] ?? '')));
  const usual = (now?.durationMs ?? 60_000) / 1000;
  return Math.min(
    check.timeout_seconds,
    Math.ceil(usual * PATIENCE.times) + (compiles ? PATIENCE.toCompile : PATIENCE.seconds),
  );
}
