import { messageOf } from '../../core/base/errors';
import type { Project } from '../../runtime/store/project';
import { readSummary, runIds } from '../../runtime/store/summaries';
import type { OpenRun } from '../runs/open-run';
import type { Entry } from './history-rows';

const FIRST_PAGE = 12;
const NEXT_PAGE = 50;

/** The runs that History shows. Only a page of journals is read, so it opens as fast with a thousand runs as with ten. */
export class HistoryShelf {
  private count = FIRST_PAGE;
  private readonly read = new Map<string, Promise<Entry>>();

  /** `live` gives a run that is being followed, which needs no reading. */
  constructor(private readonly live: (runId: string) => OpenRun | undefined) {}

  async page(projects: readonly Project[]): Promise<{ entries: Entry[]; older: number }> {
    const listed = await Promise.all(projects.map(async (project) => ({ project, ids: await runIds(project) })));
    const newest = listed
      .flatMap(({ project, ids }) => ids.slice(0, this.count).map((id) => ({ project, id })))
      .sort((a, b) => (a.id < b.id ? 1 : -1))
      .slice(0, this.count);
    const entries = await Promise.all(newest.map(({ project, id }) => this.entry(project, id)));
    return { entries, older: listed.reduce((sum, { ids }) => sum + ids.length, 0) - entries.length };
  }

  extend(): void {
    this.count += NEXT_PAGE;
  }

  forget(): void {
    this.read.clear();
  }

  private async entry(project: Project, runId: string): Promise<Entry> {
    const live = this.live(runId);
    if (live) {
      this.read.delete(runId);
      return live;
    }
    const entry =
      this.read.get(runId) ??
      readSummary(project, runId).then(
        (run) => ({ run, project }),
        (error: unknown) => ({ ref: { root: project.root, runId }, problem: messageOf(error) }),
      );
    this.read.set(runId, entry);
    return entry;
  }
}
