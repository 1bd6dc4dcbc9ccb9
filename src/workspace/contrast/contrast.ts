// Runs today's tests on the old source. A test that fails there and passes now shows that the change does something.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { CheckOutcome, Contrast } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { openCappedLog } from '../../system/capped-log';
import type { Launch } from '../../system/process';
import type { Dir } from '../git/git';
import { listFiles } from '../git/trees';
import { definitionOf } from '../guard/definition';
import { isTest, isVendored } from '../source/conventions';
import { filesUnder } from '../toolchain/disk';
import { invocationsOf } from '../toolchain/invocations';
import { purposesOf } from './commands';
import { compare } from './comparison';
import type { Probe } from './experiment';
import { isMendedWithoutNames, testsMendedIn } from './mended';
import { oldVersionOf, takeApart } from './old-source';
import { subjectsOf } from './subjects';
import { tracesOf } from './traces';

interface ContrastRequest {
  /** The project folder, from the top of the repository. */
  folder: string;
  /** The trees without and with the change. The working folder holds `to`. */
  from: TreeId;
  to: TreeId;
  checks: RunnableCheck[];
  /** By id, how each check did at the baseline, and how it does on `to`. */
  before: Record<string, CheckOutcome | undefined>;
  now: Record<string, CheckOutcome | undefined>;
  prepare: string[][];
  /** Globs of more files that count as tests. */
  patterns: string[];
  /** Tests, by the names that a worker gave. */
  claimed: string[];
  launch: Launch;
  logFile: string;
  signal: AbortSignal;
}

export async function contrastWithOldSource(dir: Dir, request: ContrastRequest): Promise<Contrast> {
  const { folder, to, claimed } = request;
  const definition = await definitionOf(dir, folder, request.checks, {}, request.prepare);
  const change = await takeApart(dir, request, definition);
  const { sourceChanged } = change;
  const probes = await probesOf(dir, request);
  const red = probes.flatMap(testsMendedIn);
  const hasClaimOrCure = claimed.length > 0 || red.length > 0 || probes.some(isMendedWithoutNames);
  if (!hasClaimOrCure && change.testEdits.length === 0) return { sourceChanged, tests: [], mended: [], unknown: null };

  const testFiles = (await listFiles(dir, to)).filter(
    (file) => (isTest(file) || file.endsWith('.rs')) && !isVendored(file),
  );
  const subjects = await subjectsOf({ top: dir.path, testFiles, change, scripts: definition.scripts, claimed, red });
  if (!hasClaimOrCure && (!sourceChanged || subjects.files?.size === 0))
    return { sourceChanged, tests: tracesOf(subjects.tests, []), mended: [], unknown: null };

  const log = openCappedLog(request.logFile);
  try {
    const bench = { ...request, dir, testFiles, undone: change.undone, log };
    const old = await oldVersionOf(dir, request, change);
    return { sourceChanged, ...(await compare(bench, probes, { old, now: to }, subjects)) };
  } finally {
    log.close();
  }
}

async function probesOf(dir: Dir, { folder, checks, before, now }: ContrastRequest): Promise<Probe[]> {
  const { read, list } = filesUnder(dir.path);
  const probes = checks.map(async (check) => {
    const invocations = await invocationsOf(check.command, path.posix.join(folder, check.cwd), read, list);
    return { check, invocations, purposes: purposesOf(invocations), before: before[check.id], now: now[check.id] };
  });
  return Promise.all(probes);
}
