// What a driver leaves for people besides the journal: the plan and the report.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { RecordedEvent } from '../../core/events/evolve';
import type { Summary } from '../../core/views/summary';
import { renderPlan } from '../../formats/plan-document';
import { planFile, type Project } from '../store/project';
import { reportOf } from '../store/report';

const PLAN_EVENTS: RecordedEvent['type'][] = [
  'draft-accepted',
  'plan-reviewed',
  'plan-approved',
  'checks-surveyed',
  'decision-asked',
  'run-ended',
];

export async function writePlan(run: Summary, events: readonly RecordedEvent[]): Promise<void> {
  const isPlanning = !run.contract || events.some(({ type }) => type === 'plan-approved');
  if (!isPlanning || !run.actions.includes('plan') || !events.some(({ type }) => PLAN_EVENTS.includes(type))) return;
  await fs.writeFile(planFile(run.dir), renderPlan(run));
}

export async function writeReport(project: Project, run: Summary): Promise<void> {
  await fs.writeFile(path.join(run.dir, 'report.md'), await reportOf(project, run, 'md'));
}
