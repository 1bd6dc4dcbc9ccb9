// What must stay flat as a run, a history or an output grows.
import fs from 'node:fs';
import { HistoryShelf } from '../../src/editor/views/history-shelf';
import { openProject } from '../../src/runtime/store/project';
import { load, readHistory } from '../../src/runtime/store/store';
import { PROJECT_ROOT } from '../../test/support/scratch';
import { BROKEN, exits, FIX, succeeded, world, type World } from '../../test/support/world';
import { elapsedMs, medians, ratioRow, type Row } from './measure';
import { contractOf, DONE, repositoryOf, SHELL_PROGRAMS, timeRun, useAgents } from './rig';

export async function prompt(): Promise<Row[]> {
  const turn = {
    write: { 'src/sum.js': `${BROKEN}// {n}\n` },
    reply: { status: 'done', summary: 'Turn {n}: tried another way. '.repeat(20) },
  };
  const w = world({ worker: [turn] });
  exits(await w.quick('--max-stalls', '99'), 5);
  const sizes = [30, 10].map((iteration) => w.calls('worker')[iteration - 1].prompt.length);
  return [ratioRow('Worker prompt at iteration 30 against iteration 10', sizes, 'characters', { atMost: 1.2 })];
}

export async function manyTasks(): Promise<Row[]> {
  const w = repositoryOf(1000, SHELL_PROGRAMS);
  const dirs = new Map<number, string>();
  const perTask = (count: number) => async () => {
    const { ms, run } = await timeRun(w, '--from', contractOf(w, count, SHELL_PROGRAMS.check));
    dirs.set(count, w.runDir(run.id));
    return ms / count;
  };
  const perEvent = (count: number) => async () => {
    const { events } = await readHistory(dirs.get(count));
    return (1000 * (await elapsedMs(() => load(dirs.get(count))))) / events.length;
  };
  return [
    ratioRow('Time per task, at 500 tasks against 50', await medians(3, perTask(500), perTask(50)), 'ms', {
      atMost: 1.5,
    }),
    ratioRow('Replay time per event, at 500 tasks against 50', await medians(15, perEvent(500), perEvent(50)), 'µs', {
      atMost: 1.5,
    }),
  ];
}

export async function history(): Promise<Row[]> {
  const [many, few] = [await worldWithRuns(1000), await worldWithRuns(10)];
  const opening = async (w: World) => {
    const project = await openProject(w.root, { installDir: PROJECT_ROOT, env: w.env, name: 'a benchmark' });
    const nothing = () => undefined;
    const shelf = new HistoryShelf(nothing, nothing);
    return () => elapsedMs(() => shelf.page([project])).finally(() => shelf.forget());
  };
  const openings = await medians(21, await opening(many), await opening(few));
  const [listing] = await medians(7, () => elapsedMs(async () => exits(await many.belay('list'), 0)));
  return [
    ratioRow('Opening History with 1,000 runs against 10', openings, 'ms', { atMost: 3 }),
    {
      measure: '`list --json` with 1,000 runs',
      figures: `${Math.round(listing)} ms`,
      ratio: null,
      target: 'under 1 s',
      met: listing < 1000,
    },
  ];
}

async function worldWithRuns(count: number): Promise<World> {
  const w = world({ worker: [FIX] });
  const { id } = await w.quick();
  for (let copy = 1; copy < count; copy++) fs.cpSync(w.runDir(id), w.runDir(`${id}-${copy}`), { recursive: true });
  return w;
}

/** The peaks of the driver and its supervisor, added up. The check ends by reading its parent's from Linux's /proc. */
async function peakMegabytes(w: World, script: string): Promise<number> {
  const [driver, supervisor] = [w.outside('driver-peak', ''), w.outside('supervisor-peak', '')];
  const hook = w.outside(
    'peak.cjs',
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(driver)}, String(process.resourceUsage().maxRSS)))`,
  );
  const check = ['sh', '-c', `${script}; grep VmHWM /proc/$PPID/status >"$0"`, supervisor];
  w.git('clean', '-fdq');
  succeeded(
    await w.spawn(['run', '--from', contractOf(w, 1, check), '--json'], { env: { NODE_OPTIONS: `--require ${hook}` } })
      .done,
  );
  const kilobytesIn = (file: string): number => Number(/\d+/.exec(fs.readFileSync(file, 'utf8'))[0]);
  return (kilobytesIn(driver) + kilobytesIn(supervisor)) / 1024;
}

export async function memory(): Promise<Row[]> {
  const w = repositoryOf(10, SHELL_PROGRAMS);
  const flood = (bytes: number): string =>
    `yes 'A line of output, about as long as a test runner would print it.' | head -c ${bytes}; echo`;
  const fromAgent = (bytes: number) => () => {
    useAgents(w, {
      ...SHELL_PROGRAMS,
      worker: ['sh', '-c', `cat >/dev/null; echo x >out; ${flood(bytes)}; echo '${DONE}'`],
    });
    return peakMegabytes(w, 'true');
  };
  const fromCheck = (bytes: number) => () => {
    useAgents(w, SHELL_PROGRAMS);
    return peakMegabytes(w, flood(bytes));
  };
  const fromDiff = (files: number) => () => {
    const write = `for n in $(seq ${files}); do (${flood(1e7)}) >part-$n.txt; done`;
    useAgents(w, { ...SHELL_PROGRAMS, worker: ['sh', '-c', `cat >/dev/null; ${write}; echo '${DONE}'`] });
    return peakMegabytes(w, 'true');
  };
  return [
    ratioRow('Peak memory with a diff of 200 MB against 20 MB', await medians(3, fromDiff(20), fromDiff(2)), 'MB', {
      atMost: 1.5,
    }),
    ratioRow(
      'Peak memory with 1 GB of agent output against 1 MB',
      await medians(3, fromAgent(1e9), fromAgent(1e6)),
      'MB',
      { atMost: 1.5 },
    ),
    ratioRow(
      'Peak memory with 1 GB of check output against 1 MB',
      await medians(3, fromCheck(1e9), fromCheck(1e6)),
      'MB',
      { atMost: 1.5 },
    ),
  ];
}
