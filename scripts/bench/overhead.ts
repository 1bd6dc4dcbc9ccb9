// What Belay adds to the calls that any loop has to make.
import { execFileSync } from 'node:child_process';
import { commandLine } from '../../src/core/base/text';
import type { World } from '../../test/support/world';
import { elapsedMs, medians, ratioRow, type Row } from './measure';
import {
  contractOf,
  DONE,
  NODE_PROGRAMS,
  repositoryOf,
  SHELL_PROGRAMS,
  timeRun,
  useAgents,
  type Programs,
} from './rig';

const TASKS = 20;

/** The same agent calls, checks and checkpoints, and two snapshots a task, starting from a warm copy of the index. */
function bareLoop(w: World, { worker, reviewer, check }: Programs, checkEach: boolean): Promise<number> {
  // Every check runs at the start, and at the close unless it has just passed on that tree.
  const checks = (count: number): string => `for each in $(seq ${count}); do ${commandLine(check)}; done`;
  const script = `set -e
    cp .git/index .git/bare-index; export GIT_INDEX_FILE=.git/bare-index
    snapshot() { git add -A; git write-tree; }
    ${checks(checkEach ? TASKS : 1)}
    for task in $(seq ${TASKS}); do
      snapshot
      echo request | ${commandLine(worker)}
      tree=$(snapshot)
      ${commandLine(check)}
      git update-ref refs/bare/$task $tree
    done
    ${checks(checkEach ? TASKS - 1 : 0)}
    echo request | ${commandLine(reviewer)}`;
  w.git('clean', '-fdq');
  return elapsedMs(() => execFileSync('sh', ['-c', script], { cwd: w.root, env: w.env, stdio: 'ignore' }));
}

async function againstBareLoop(w: World, programs: Programs, times: number, checkEach = false): Promise<number[]> {
  useAgents(w, programs);
  // Files written in the same second as the index would be read again by every snapshot, on both sides.
  w.git('status');
  const contract = contractOf(w, TASKS, programs.check, { checkEach });
  return medians(
    times,
    async () => (await timeRun(w, '--from', contract)).ms,
    () => bareLoop(w, programs, checkEach),
  );
}

export async function overhead(): Promise<Row[]> {
  const w = repositoryOf(1000, SHELL_PROGRAMS);
  const title = '20 tasks, 1,000 files, shell one-liners as agent and check, against a bare shell loop';
  return [
    ratioRow(title, await againstBareLoop(w, SHELL_PROGRAMS, 15), 'ms', { atMost: 3.2 }),
    ratioRow('The same, with a check for each task', await againstBareLoop(w, SHELL_PROGRAMS, 15, true), 'ms', {
      atMost: 4,
    }),
    ratioRow('The same as the first, with Node programs', await againstBareLoop(w, NODE_PROGRAMS, 5), 'ms', {
      atMost: 2.5,
    }),
  ];
}

export async function largeRepository(): Promise<Row[]> {
  const w = repositoryOf(100_000, NODE_PROGRAMS);
  return [
    ratioRow('20 tasks, 100,000 files, against a bare shell loop', await againstBareLoop(w, NODE_PROGRAMS, 3), 'ms', {
      atMost: 1.5,
    }),
  ];
}

export async function parallel(): Promise<Row[]> {
  const work = `const { task } = JSON.parse(fs.readFileSync(0, 'utf8')); fs.mkdirSync(task); fs.writeFileSync(task + '/out', 'x')`;
  const w = repositoryOf(1000, {
    ...NODE_PROGRAMS,
    worker: ['node', '-e', `${work}; setTimeout(() => console.log('${DONE}'), 6000)`],
  });
  const contract = contractOf(w, 6, NODE_PROGRAMS.check, { scoped: true });
  const withWorkers = (count: string) => async () => (await timeRun(w, '--from', contract, '--workers', count)).ms;
  return [
    ratioRow(
      'Six independent 6 s tasks, 1 worker against 3',
      await medians(3, withWorkers('1'), withWorkers('3')),
      'ms',
      { atLeast: 2.5 },
    ),
  ];
}
