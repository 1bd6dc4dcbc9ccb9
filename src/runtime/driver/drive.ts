// The driver's loop. An input is decided, its events are flushed to the journal, and only then do effects follow.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UserError } from '../../core/base/errors';
import type { RecordedEvent } from '../../core/events/evolve';
import { decide, note, transition } from '../../core/inputs/decide';
import type { Report, Request } from '../../core/model/inputs';
import { newsOf } from '../../core/views/narration';
import { type News, type Summary, summaryOf } from '../../core/views/summary';
import { keepAwakeCommand } from '../../system/keep-awake';
import { runNotifyCommand } from '../notify/command';
import { type Phone, phoneFor } from '../notify/phone';
import type { Project } from '../store/project';
import { openRunLog, type RunLog } from '../store/run-log';
import type { Store } from '../store/store';
import { startSupervisor, type Supervisor } from '../supervisor/client';
import type { CheckoutClaim } from './checkout-claim';
import { personAt } from './control';
import { oneAtATime } from './one-at-a-time';
import { writePlan, writeReport } from './publish';
import { StepRunner } from './step-runner';

/** The most usage that a crash can lose. */
const TICK_MS = 10_000;

export interface DriveOptions {
  /** Keep the lock while only decisions remain, and go on when one is answered from anywhere. */
  stay?: boolean;
  debug?: boolean;
  onChange?(run: Summary, news: News[]): void;
}

/** What a driver holds, and gives up at its end. */
export interface Holdings {
  dir: string;
  store: Store;
  checkout: CheckoutClaim;
  release(): Promise<void>;
}

export class Drive {
  readonly finished: Promise<Summary>;
  readonly #project: Project;
  readonly #held: Holdings;
  readonly #options: DriveOptions;
  readonly #log: RunLog;
  readonly #supervisor: Supervisor;
  readonly #steps: StepRunner;
  readonly #phone: Phone | undefined;
  readonly #inTurn = oneAtATime();
  readonly #ticker = setInterval(() => this.#report(this.#tick()), TICK_MS);
  /** Notifications go out in order and hold nothing up. This gives the last reason why one failed. */
  #notifications = Promise.resolve<string | null>(null);
  #awake: AbortController | undefined;
  #settle: (ending: Promise<Summary>) => void = () => undefined;
  #isOver = false;

  constructor(project: Project, held: Holdings, options: DriveOptions) {
    const { dir, store } = held;
    this.#project = project;
    this.#held = held;
    this.#options = options;
    this.#log = openRunLog(dir, options.debug ?? false);
    this.#supervisor = startSupervisor(project.host, { BELAY_RUN: store.run.setup.id });
    const { launch } = this.#supervisor;
    this.#steps = new StepRunner({
      project,
      dir,
      launch,
      log: this.#log,
      latest: () => store.run,
      report: (report) => this.#report(report),
    });
    this.#phone = phoneFor(store.run, {
      host: project.host,
      dir,
      latest: () => store.run,
      submit: (answer) => this.#take(answer, this.#byPhone()),
    });
    this.finished = new Promise((resolve) => (this.#settle = resolve));
  }

  /** Acts on events that were recorded before the loop began, and on answers that have come from a phone since. */
  begin(events: RecordedEvent[]): void {
    const all = [...events];
    const { store } = this.#held;
    this.#inTurn(async () => {
      await this.#phone?.catchUp(async (answer) => {
        const answered = decide(store.run, { ...answer, at: Date.now(), by: this.#byPhone() });
        await store.record(answered);
        all.push(...answered);
        return true;
      });
      await this.#actOn(all);
    }).catch((error: unknown) => this.#end(error));
  }

  /** Resolves to false when the driver has ended. Throws UserError when the engine refuses. */
  async submit(input: Request | Report, by?: string): Promise<boolean> {
    // An agent that is about to be stopped has spent something since the last tick.
    if (input.type === 'pause' || input.type === 'cancel') await this.#take(this.#tick());
    return this.#take(input, by);
  }

  /** Ends every agent and check and records nothing, as a crash would. */
  async abandon(): Promise<void> {
    await this.#inTurn(() => this.#end());
    await this.finished.catch(() => undefined);
  }

  #take(input: Request | Report, by = personAt(this.#project.host)): Promise<boolean> {
    return this.#inTurn(async () => {
      if (this.#isOver) return false;
      const { store } = this.#held;
      await this.#log.debug('input', input);
      const { events, run } = transition(store.run, { ...input, at: Date.now(), by });
      if (events.length === 0) return true;
      try {
        await store.record(events, run);
        await this.#actOn(events);
        return true;
      } catch (error) {
        this.#end(error);
        throw error;
      }
    });
  }

  #byPhone(): string {
    return `${personAt(this.#project.host)}, through ntfy`;
  }

  #tick(): Report {
    return { type: 'tick', spends: this.#steps.spends() };
  }

  #report(report: Report): void {
    this.#take(report).catch((error: unknown) => this.#end(error));
  }

  #summary(driven: boolean): Summary {
    return summaryOf({ run: this.#held.store.run, driven, dir: this.#held.dir, damage: null });
  }

  async #actOn(events: RecordedEvent[]): Promise<void> {
    const { run } = this.#held.store;
    const isIdle = run.steps.length === 0;
    await this.#log.debug('events', events);
    await this.#steps.stopUnwanted(run);
    const obstacle = await this.#held.checkout.follow(run);
    if (obstacle === null) this.#steps.startWanted(run);
    else this.#report({ type: 'obstructed', reason: obstacle });
    // A sleeping machine would not hear the phone.
    await this.#keepAwake(!isIdle || (this.#phone !== undefined && this.#options.stay === true));

    // The steps get under way first, so that telling people takes place beside them.
    await nextTurn();
    const summary = this.#summary(true);
    const sideJobs = [writePlan(summary, events), ...(isIdle ? [writeReport(this.#project, summary)] : [])];
    await Promise.all(sideJobs.map((job) => job.catch((error: unknown) => this.#log.crash(error))));
    this.#notifications = this.#notifications.then(
      async (failure) =>
        (await runNotifyCommand(this.#project, run.setup, summary, events, this.#supervisor.launch)) ?? failure,
    );
    this.#phone?.update();
    this.#options.onChange?.(summary, newsOf(run, events));
    if (isIdle && (run.end || run.paused !== null || !this.#options.stay)) this.#end();
  }

  async #keepAwake(isWorking: boolean): Promise<void> {
    if (isWorking === (this.#awake !== undefined)) return;
    this.#awake?.abort();
    this.#awake = isWorking ? new AbortController() : undefined;
    const command = this.#awake && (await keepAwakeCommand(process.platform, this.#project.host.env));
    if (!this.#awake || !command) return;
    const child = this.#supervisor.launch({ command, cwd: this.#held.dir, signal: this.#awake.signal });
    child.stdout.resume();
    child.stderr.resume();
  }

  #end(error?: unknown): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#settle(this.#shutDown(error));
  }

  async #shutDown(error: unknown): Promise<Summary> {
    clearInterval(this.#ticker);
    if (error !== undefined && !(error instanceof UserError)) await this.#log.crash(error);
    await this.#steps.stopUnwanted(null);
    const failures = await Promise.all([this.#notifications, this.#phone?.close()]);
    const text = failures.filter(Boolean).join(' ');
    const { store } = this.#held;
    if (text !== '' && error === undefined) {
      await store
        .record(
          note(store.run, { type: 'noticed', notice: { code: 'notify-failed', text }, at: Date.now(), by: 'Belay' }),
        )
        .catch((failure: unknown) => this.#log.crash(failure));
    }
    await this.#supervisor.close();
    await this.#held.release();
    if (error !== undefined) throw error as Error;
    return this.#summary(false);
  }
}
