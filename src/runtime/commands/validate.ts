import { loadConfig } from '../../formats/config';
import { readWorkFile, type WorkFile } from '../../formats/work-file';
import type { Host } from '../../system/host';
import { findProgram } from '../../system/programs';
import { findRepository, NotARepository } from '../../workspace/git/repository';
import { outfitOf } from '../preflight/outfit';

/** Reads a file as `run --from` would from `start`, which need not be in a repository. It creates no state. */
export async function validateFile(file: string, start: string, host: Host, configFile?: string): Promise<WorkFile> {
  const { root, folder } = await placeOf(start, host);
  const config = await loadConfig({ root, folder, env: host.env, configFile });
  const { checks } = await outfitOf({ root, folder, host }, config);
  return readWorkFile(file, { checks, agents: Object.keys(config.agents), folder });
}

async function placeOf(start: string, { env }: Host): Promise<{ root: string; folder: string }> {
  const outside = { root: start, folder: '' };
  if ((await findProgram('git', start, env)) === null) return outside;
  return findRepository(start, env).catch((error: unknown) => {
    if (error instanceof NotARepository) return outside;
    throw error;
  });
}
