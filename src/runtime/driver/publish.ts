// What a driver leaves for people besides the journal: the plan, the report, the pinned trees and the notification.
import fs from 'node:fs/promises';
import path from 'node:path';
import { maskSecrets } from '../../core/base/secrets';
import type { RecordedEvent } from '../../core/events/evolve';
import type { Run } from '../../core/model/run';
import type { Setup } from '../../core/model/setup';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import { renderPlan } from '../../formats/plan-document';
import type { Launch } from '../../system/process';
import { gitLine } from '../../workspace/git/git';
import { pin } from '../../workspace/git/trees';
import { planFile, type Project } from '../store/project';
import { reportOf } from '../store/report';

const NOTIFY_TIMEOUT_MS = 30_000;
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

/** Gives the status to the person's `notify` command when a decision is due or the run ends. Says why if that fails. */
export async function notify(
  { host }: Project,
  { settings, site }: Setup,
  run: Summary,
  events: readonly RecordedEvent[],
  launch: Launch,
): Promise<string | null> {
  const { command } = settings.notify;
  if (command.length === 0 || !events.some(({ type }) => type === 'decision-asked' || type === 'run-ended'))
    return null;
  const child = launch({ command, cwd: site.root, signal: AbortSignal.timeout(NOTIFY_TIMEOUT_MS) });
  child.stdout.resume();
  child.stderr.resume();
  const masked = JSON.stringify(statusOf(run), (_key, value: unknown) =>
    typeof value === 'string' ? maskSecrets(value, host.env) : value,
  );
  child.stdin.on('error', () => undefined).end(`${masked}\n`);
  const { code, startFailure } = await child.exited;
  return code === 0
    ? null
    : `The notify command failed: ${startFailure ?? `exit ${code ?? 'by signal'}`}. Try it by hand.`;
}
