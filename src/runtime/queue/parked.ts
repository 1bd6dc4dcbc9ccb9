// Listens for answers from a phone to the runs that wait, which have no driver to do that.
import { keepAwakeCommand } from '../../system/keep-awake';
import { send } from '../driver/requests';
import { type Phone, phoneFor } from '../notify/phone';
import type { Project } from '../store/project';
import { readRun } from '../store/runs';
import { startSupervisor, type Supervisor } from '../supervisor/client';

export class ParkedRuns {
  readonly #project: Project;
  readonly #phones = new Map<string, Phone>();
  #awake: Supervisor | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  get isListening(): boolean {
    return this.#phones.size > 0;
  }

  /** For these runs, and no others. */
  async listenFor(ids: string[]): Promise<void> {
    for (const [id, phone] of [...this.#phones].filter(([each]) => !ids.includes(each))) {
      this.#phones.delete(id);
      await phone.close();
    }
    for (const id of ids.filter((each) => !this.#phones.has(each))) await this.#listen(id);
    await this.#keepAwake();
  }

  async #listen(id: string): Promise<void> {
    const project = this.#project;
    const { run, dir } = await readRun(project, id);
    const phone = phoneFor(run, {
      host: project.host,
      dir,
      latest: async () => (await readRun(project, id)).run,
      submit: (answer) => send(project, id, answer).then(() => true),
    });
    if (phone) this.#phones.set(id, phone);
    phone?.update();
  }

  /** A sleeping machine would not hear the phone. */
  async #keepAwake(): Promise<void> {
    const { host, root } = this.#project;
    if (this.isListening === (this.#awake !== undefined)) return;
    await this.#awake?.close();
    const command = this.isListening ? await keepAwakeCommand(process.platform, host.env) : null;
    this.#awake = command ? startSupervisor(host, {}) : undefined;
    const child = command && this.#awake?.launch({ command, cwd: root, signal: new AbortController().signal });
    child?.stdout.resume();
    child?.stderr.resume();
  }
}
