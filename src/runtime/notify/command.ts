// The person's own `notify` command.
import { maskSecrets } from '../../core/base/secrets';
import type { RecordedEvent } from '../../core/events/evolve';
import type { Setup } from '../../core/model/setup';
import { statusOf } from '../../core/views/status-json';
import type { Summary } from '../../core/views/summary';
import type { Launch } from '../../system/process';
import type { Project } from '../store/project';

const NOTIFY_TIMEOUT_MS = 30_000;

/** Gives the status to the person's `notify` command when a decision is due or the run ends. Says why if that fails. */
export async function runNotifyCommand(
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
