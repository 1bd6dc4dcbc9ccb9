// What a driver leaves for people besides the journal: the plan, the report and the pinned trees.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { RecordedEvent } from '../../core/events/evolve';
import type { Run } from '../../core/model/run';
import type { Summary } from '../../core/views/summary';
import { renderPlan } from '../../formats/plan-document';
import { gitLine } from '../../workspace/git/git';
import { pin } from '../../workspace/git/trees';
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

/** Undo, diffs and findings name trees between the checkpoints too. One tree that holds them all keeps git from collecting them. */
export async function pinHistory({ checkout }: Project, run: Run): Promise<void> {
  const trees = new Set([
    ...run.changes.flatMap(({ from, to }) => [from, to]),
    ...run.rounds.flatMap(({ phase, subject }) => (phase === 'code' ? [subject] : [])),
    ...run.findings.flatMap(({ tree, guard }) => [tree ?? [], Object.values(guard?.originals ?? {})].flat()),
    ...Object.values(run.guarded),
    ...run.tasks.flatMap(({ base, touched }) => [...Object.values(touched), ...(base === null ? [] : [base])]),
    ...Object.values(run.places).flatMap((place) => place?.tree ?? []),
  ]);
  if (trees.size === 0) return;
  const input = [...trees].map((tree) => `040000 tree ${tree}\t${tree}\n`).join('');
  await pin(checkout, run.setup.id, '.history', await gitLine(checkout, ['mktree'], { input }));
}
