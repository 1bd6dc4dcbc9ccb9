// Keeps what is really under way equal to what the engine says should be.
import { messageOf, UserError } from '../../core/base/errors';
import { next } from '../../core/inputs/decide';
import type { Report } from '../../core/model/inputs';
import type { Run } from '../../core/model/run';
import type { Place, Spend, Step } from '../../core/model/steps';
import { describeWork } from '../../core/views/progress';
import type { Launch } from '../../system/process';
import { isDiskFull } from '../../workspace/git/git';
import { perform } from '../effects/perform';
import type { Project } from '../store/project';
import type { RunLog } from '../store/run-log';
import { DISK_REMEDY } from '../store/store';
import { oneAtATime, type JobQueue } from './one-at-a-time';

interface Surroundings {
  project: Project;
  dir: string;
  launch: Launch;
  log: RunLog;
  latest: () => Run;
  report: (report: Report) => void;
}

interface Running {
  abort: AbortController;
  done: Promise<void>;
  spent?: () => Spend;
}

export class StepRunner {
  readonly #surroundings: Surroundings;
  readonly #running = new Map<string, Running>();
  readonly #queues = new Map<Place, JobQueue>();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  /** Ends the steps that `run` no longer lists. They are gone when this resolves, so nothing new can overlap them. */
  async stopUnwanted(run: Run | null): Promise<void> {
    const wanted = new Set(run ? next(run).map(({ id }) => id) : []);
    const unwanted = [...this.#running].filter(([id]) => !wanted.has(id));
    for (const [, { abort }] of unwanted) abort.abort();
    await Promise.all(unwanted.map(([, { done }]) => done));
    for (const [id] of unwanted) this.#running.delete(id);
  }

  startWanted(run: Run): void {
    for (const step of next(run).filter(({ id }) => !this.#running.has(id))) {
      const running: Running = { abort: new AbortController(), done: Promise.resolve() };
      this.#running.set(step.id, running);
      running.done = this.#carryOut(run, step, running);
    }
  }

  spends(): Record<string, Spend> {
    return Object.fromEntries([...this.#running].flatMap(([id, { spent }]) => (spent ? [[id, spent()]] : [])));
  }

  async #carryOut(run: Run, { id: stepId, work }: Step, running: Running): Promise<void> {
    const { project, dir, launch, latest, report, log } = this.#surroundings;
    const { signal } = running.abort;
    const meter = (spent: () => Spend): void => void (running.spent = spent);
    const inTurn = <T>(place: Place, job: () => Promise<T>): Promise<T> => this.#queueOf(place)(job);
    try {
      report({
        type: 'step-finished',
        stepId,
        finished: await perform({ project, run, latest, dir, stepId, launch, signal, meter, inTurn }, work),
      });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof UserError)) await log.crash(error);
      const remedy = isDiskFull(error) ? DISK_REMEDY : 'Mend that, then resume the run.';
      report({
        type: 'step-failed',
        stepId,
        message: `${describeWork(run, work)} failed: ${messageOf(error).trim()} ${remedy}`,
      });
    }
  }

  #queueOf(place: Place): JobQueue {
    const existing = this.#queues.get(place) ?? oneAtATime();
    this.#queues.set(place, existing);
    return existing;
  }
}
