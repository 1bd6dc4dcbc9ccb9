// Reading runs, for the front ends. They get summaries, and never a run's state.
import { type Summary, summaryOf } from '../../core/views/summary';
import type { Project } from './project';
import { readRun, watchRun } from './runs';

export { resolveRunId, runIds } from './listing';

export async function readSummary(project: Project, id: string): Promise<Summary> {
  return summaryOf(await readRun(project, id));
}

/** Reports at once, then whenever the run changes or its driver comes or goes. */
export function watchSummary(project: Project, id: string, onChange: (run: Summary) => void): { dispose(): void } {
  return watchRun(project, id, (view) => onChange(summaryOf(view)));
}
