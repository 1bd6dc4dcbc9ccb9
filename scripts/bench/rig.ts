// Repositories, agents and contracts for the benchmarks.
import assert from 'node:assert/strict';
import { put } from '../../test/support/scratch';
import { succeeded, world, type Result, type World } from '../../test/support/world';
import { elapsedMs } from './measure';

export const DONE = '{"reply":{"status":"done"}}';
const APPROVAL = '{"reply":{"verdict":"approve"}}';

/** An agent or check that does next to nothing, as a Node program or as a shell script. */
export interface Programs {
  worker: string[];
  reviewer: string[];
  check: string[];
}

const nodeAgent = (code: string): string[] => ['node', '-e', `const request = fs.readFileSync(0, 'utf8'); ${code}`];

export const NODE_PROGRAMS: Programs = {
  worker: nodeAgent(`fs.writeFileSync('out-' + process.hrtime.bigint(), 'x'); console.log('${DONE}')`),
  reviewer: nodeAgent(`console.log('${APPROVAL}')`),
  check: ['node', '-e', "fs.accessSync('package.json')"],
};

export const SHELL_PROGRAMS: Programs = {
  worker: ['sh', '-c', `cat >/dev/null; echo x >>out-$$; echo '${DONE}'`],
  reviewer: ['sh', '-c', `cat >/dev/null; echo '${APPROVAL}'`],
  check: ['sh', '-c', 'test -e package.json'],
};

export function repositoryOf(fileCount: number, { worker, reviewer }: Programs): World {
  const files = Object.fromEntries(
    Array.from({ length: fileCount }, (_, i) => [`src/${i % 317}/${i}.js`, `exports.n = ${i};\n`]),
  );
  const w = world({}, { files: { ...files, 'package.json': '{}' } });
  w.git('config', 'gc.auto', '0');
  useAgents(w, { worker, reviewer });
  return w;
}

export function useAgents(w: World, { worker, reviewer }: Omit<Programs, 'check'>): void {
  const agents = { maker: { type: 'command', command: worker }, critic: { type: 'command', command: reviewer } };
  put(w.config, JSON.stringify({ agents, roles: { worker: 'maker', reviewer: 'critic' } }));
}

/** Independent tasks. They share one scope and one check, unless each is to have its own. */
export function contractOf(
  w: World,
  taskCount: number,
  check: string[],
  { scoped = false, checkEach = false } = {},
): string {
  const tasks = Array.from({ length: taskCount }, (_, i) => ({
    id: `T${i}`,
    deliverable: `Make part ${i}`,
    check_ids: [checkEach ? `unit-${i}` : 'unit'],
    ...(scoped && { scope: [`T${i}/**`] }),
  }));
  // Checks with the same command would run as one.
  const own = tasks.map(({ check_ids: [id] }) => ({ id, command: [...check, id] }));
  return w.contract({ checks: checkEach ? own : [{ id: 'unit', command: check }], tasks });
}

/** From a clean checkout, which is not timed. */
export async function timeRun(w: World, ...args: string[]): Promise<{ ms: number; run: Result }> {
  w.git('clean', '-fdq');
  let run: Result | undefined;
  const ms = await elapsedMs(async () => (run = await w.belay('run', ...args)));
  assert.ok(run);
  succeeded(run);
  return { ms, run };
}
