// What CI says about a commit.
import * as z from 'zod';
import { maskSecrets } from '../../core/base/secrets';
import { inert, oneLine } from '../../core/base/text';
import { excerptOf } from '../../workspace/checks/excerpt';
import { getAll, getText, type GitHub, Refused } from './api';

/** A job that was cancelled, skipped or waits for an approval says nothing about the code. */
const FAILED = ['failure', 'timed_out', 'startup_failure', 'error'];
const TIMESTAMP = /^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm;

const text = z.string().nullish();
const runsSchema = z
  .object({
    check_runs: z.array(
      z.object({
        id: z.number(),
        name: z.string(),
        status: z.string(),
        conclusion: text,
        app: z.object({ slug: text }).nullish(),
        output: z.object({ title: text, summary: text, text }).nullish(),
      }),
    ),
  })
  .transform((page) => page.check_runs);
const statusesSchema = z
  .object({ statuses: z.array(z.object({ context: z.string(), state: z.string(), description: text })) })
  .transform((page) => page.statuses);

export interface CiCheck {
  name: string;
  state: 'pending' | 'failed' | 'over';
  /** Its job in GitHub Actions, which has a log. */
  job: number | null;
  summary: string;
}

/** Both kinds: check runs, and the statuses that older services set. None at all is an empty list. */
export async function checksOn(github: GitHub, repository: string, ref: string): Promise<CiCheck[]> {
  const commit = `repos/${repository}/commits/${ref.split('/').map(encodeURIComponent).join('/')}`;
  const runs = await getAll(github, `${commit}/check-runs`, runsSchema);
  const statuses = await getAll(github, `${commit}/status`, statusesSchema);
  const stateOf = (isOver: boolean, result: string): CiCheck['state'] =>
    isOver ? (FAILED.includes(result) ? 'failed' : 'over') : 'pending';
  return [
    ...runs.map(({ id, name, status, conclusion, app, output }) => ({
      name: oneLine(inert(name), 100),
      state: stateOf(status === 'completed', conclusion ?? ''),
      job: app && app.slug !== 'github-actions' ? null : id,
      summary: [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'),
    })),
    ...statuses.map(({ context, state, description }) => ({
      name: oneLine(inert(context), 100),
      state: stateOf(state !== 'pending', state),
      job: null,
      summary: description ?? '',
    })),
  ];
}

/** The useful part of a failed check's log, masked. One that has expired, or is another service's, leaves its summary. */
export async function failureOf(github: GitHub, repository: string, { job, summary }: CiCheck): Promise<string> {
  const log =
    job === null
      ? ''
      : await getText(github, `repos/${repository}/actions/jobs/${job}/logs`).catch((error: unknown) => {
          if (error instanceof Refused && [403, 404, 410].includes(error.status)) return '';
          throw error;
        });
  const plain = inert(log.replace(TIMESTAMP, '') || summary);
  // After the last error there is only the runner clearing up.
  const stdout = /^.*##\[error\][^\n]*/s.exec(plain)?.[0] ?? plain;
  return excerptOf({ stdout, stderr: '' }, (part) => maskSecrets(part, github.dir.env));
}
