// The proof for a change that anyone wrote. It is a run that calls no agent, kept apart from the repository's runs so
// that `ship` and `undo` never take it for the latest.
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Setup } from '../../core/model/setup';
import type { RunRequest } from '../preflight/request';
import type { Project } from '../store/project';
import { runIds } from '../store/runs';
import { deleteRun } from './clean';
import { prepareRun } from './start';

export type VerifyRequest = Pick<RunRequest, 'base' | 'allow' | 'checks' | 'configFile'>;

/** Start `setup` in `project`, as any other run. Only the latest verification is kept, for its logs. */
export async function prepareVerification(
  repository: Project,
  request: VerifyRequest,
): Promise<{ project: Project; setup: Setup }> {
  const project = { ...repository, runsDir: path.join(repository.commonDir, 'belay', 'verifications') };
  const setup = await prepareRun(project, { ...request, preset: 'verify' });
  for (const id of await runIds(project)) {
    await deleteRun(project, id).catch((error: unknown) => {
      // One that is still under way, as in another worktree, stays.
      if (!(error instanceof UserError)) throw error;
    });
  }
  return { project, setup };
}
