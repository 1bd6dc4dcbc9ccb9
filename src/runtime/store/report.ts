import type { RunView } from '../../core/views/status';
import { renderReport } from '../../formats/report/render';
import { runFiles } from './changes';
import type { Project } from './project';

export const REPORT_FORMATS = ['md', 'json', 'sarif'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function reportOf(project: Project, view: RunView, format: ReportFormat): Promise<string> {
  return renderReport({ ...view, files: await runFiles(project, view.run), env: project.host.env }, format);
}
