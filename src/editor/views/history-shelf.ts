import { messageOf } from '../../core/base/errors';
import type { Project } from '../../runtime/store/project';
import { runIds } from '../../runtime/store/listing';
import type { OpenRun } from '../runs/open-run';
import type { Entry } from './history-rows';

const FIRST_PAGE = 12;
const NEXT_PAGE = 50;

interface Shelved {
  entry: Promise<Entry>;
  watcher: { dispose(): void };
}

/** The runs that History shows. Only a page of journals is read, so it opens as fast with a thousand runs as with ten. */
export class HistoryShelf {
  private count = FIRST_PAGE;
  private readonly shelved = new Map<string, Shelved>();

  /** `live` gives a run that is being followed. Any other is watched here, since a terminal may ship or undo it. */
  constructor(
    private readonly live: (runId: string) => OpenRun | undefined,
    private readonly onChange: () => void,
  ) {}

  async page(projects: readonly Project[]): Promise<{ entries: Entry[]; older: number }> {
    const listed = await Promise.all(projects.map(async (project) => ({ project, ids: await runIds(project) })));
    const newest = listed
      .flatMap(({ project, ids }) => ids.slice(0, this.count).map((id) => ({ project, id })))
      .sort((a, b) => (a.id < b.id ? 1 : -1))
      .slice(0, this.count);
    const entries = await Promise.all(newest.map(async ({ project, id }) => this.live(id) ?? this.entry(project, id)));
    // A chain is one thing, so its earlier links come along from whatever page they are on.
    for (const entry of entries) {
      const earlier = 'run' in entry && entry.run.continues;
      if (!earlier || entries.some((other) => ('run' in other ? other.run.id : other.ref.runId) === earlier)) continue;
      if (listed.some(({ ids }) => ids.includes(earlier)))
        entries.push(this.live(earlier) ?? (await this.entry(entry.project, earlier)));
    }
    return { entries, older: listed.reduce((sum, { ids }) => sum + ids.length, 0) - entries.length };
  }

  extend(): void {
    this.count += NEXT_PAGE;
  }

  /** The next page is read afresh. */
  forget(): void {
    for (const { watcher } of this.shelved.values()) watcher.dispose();
    this.shelved.clear();
  }

  private async entry(project: Project, runId: string): Promise<Entry> {
    const { readSummary, watchSummary } = await import('../../runtime/store/summaries');
    const shelved: Shelved = this.shelved.get(runId) ?? {
      entry: readSummary(project, runId).then(
        (run) => ({ run, project }),
        (error: unknown) => ({ ref: { root: project.root, runId }, problem: messageOf(error) }),
      ),
      watcher: watchSummary(project, runId, (run) => {
        shelved.entry = Promise.resolve({ run, project });
        this.onChange();
      }),
    };
    this.shelved.set(runId, shelved);
    return shelved.entry;
  }
}
