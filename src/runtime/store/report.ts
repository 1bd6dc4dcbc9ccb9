import type { Summary } from '../../core/views/summary';
import { renderReport } from '../../formats/report/render';
import { runFiles } from './changes';
import type { Project } from './project';

export const REPORT_FORMATS = ['md', 'json', 'sarif'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export async function reportOf(project: Project, run: Summary, format: ReportFormat): Promise<string> {
  return renderReport(run, format, { files: await runFiles(project, run), env: project.host.env });
}
