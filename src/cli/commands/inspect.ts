// Commands that only read.
import { messageOf } from '../../core/base/errors';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import { openProject, type Project } from '../../runtime/store/project';
import { type ReportFormat, reportOf } from '../../runtime/store/report';
import { readSummary, resolveRunId, runIds } from '../../runtime/store/summaries';
import { EXIT } from '../exit-codes';
import { jsonText } from '../output';
import type { Session } from '../session';
import { type Line, table, toned } from '../text/lines';
import { nextSteps } from '../text/next-steps';
import { listRow, statusLines, totalLines } from '../text/status';
import { findRun } from './locate';

const RUNS_SHOWN = 20;
const JOURNALS_READ_AT_ONCE = 32;

export interface ReportFlags {
  format?: ReportFormat;
}

export async function status(session: Session, given: string | undefined): Promise<number> {
  const { project, run } = await findRun(session, given);
  await (await import('../../runtime/driver/requests')).clearUpAfter(project, run);
  session.output.result(statusOf(run), [...statusLines(run), ...nextSteps(run, session.suggest)]);
  return EXIT.ok;
}

export async function list({ cwd, host, output, suggest }: Session, limit: number | undefined): Promise<number> {
  const project = await openProject(cwd, host);
  const all = await runIds(project);
  const ids = all.slice(0, limit ?? (output.json ? all.length : RUNS_SHOWN));
  const entries: ListEntry[] = [];
  for (let from = 0; from < ids.length; from += JOURNALS_READ_AT_ONCE) {
    const batch = ids.slice(from, from + JOURNALS_READ_AT_ONCE);
    entries.push(...(await Promise.all(batch.map((id) => listEntry(project, id, output.json)))));
  }
  const usages = entries.flatMap(({ usage }) => usage ?? []);
  const lines = output.json ? [] : [...table(entries.map((entry) => entry.row)), ...totalLines(usages)];
  if (all.length === 0) lines.push(`There are no runs here yet. Start one with: ${suggest('run', 'GOAL')}`);
  if (all.length > ids.length)
    lines.push(toned('quiet', `and ${all.length - ids.length} older: ${suggest('list', '--limit', `${all.length}`)}`));
  output.result(
    entries.map((entry) => entry.value),
    lines,
  );
  return EXIT.ok;
}

/** It holds on to no run, since a thousand of them in memory keep the collector busy. */
interface ListEntry {
  value: object;
  usage?: Summary['usage'];
  row: Line[];
}

async function listEntry(project: Project, id: string, isJson: boolean): Promise<ListEntry> {
  try {
    const run = await readSummary(project, id);
    return { value: statusOf(run), usage: run.usage, row: isJson ? [] : listRow(run) };
  } catch (error) {
    const damage = messageOf(error);
    return {
      value: { id, state: 'unreadable', outcome: null, damage },
      row: [id, '', toned('bad', 'unreadable'), '', damage],
    };
  }
}

export async function report(session: Session, given: string | undefined, flags: ReportFlags): Promise<number> {
  const { format = session.output.json ? 'json' : 'md' } = flags;
  const { project, run } = await findRun(session, given);
  const text = await reportOf(project, run, format);
  const value: unknown = format === 'md' ? { id: run.id, report: text } : JSON.parse(text);
  session.output.result(value, [toned('verbatim', format === 'md' ? text.trimEnd() : jsonText(value))]);
  return EXIT.ok;
}

export async function audit(session: Session, given: string | undefined, flags: { recheck: boolean }): Promise<number> {
  const project = await openProject(session.cwd, session.host);
  const id = await resolveRunId(project, given);
  const { auditRun } = await import('../../runtime/commands/audit');
  const { ok, items } = await auditRun(project, id, { recheck: flags.recheck });
  const rows = items.map((item) => [item.ok ? toned('good', 'ok') : toned('bad', 'FAIL'), item.name, item.detail]);
  const verdict = ok ? toned('good', `Run ${id} passes its audit.`) : toned('bad', `Run ${id} fails its audit.`);
  session.output.result({ id, ok, items }, [...table(rows), '', verdict]);
  return ok ? EXIT.ok : EXIT.failed;
}
