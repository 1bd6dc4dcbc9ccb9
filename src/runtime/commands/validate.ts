import path from 'node:path';
import type { Problem } from '../../core/base/errors';
import { loadConfig, parseConfig, REPOSITORY_FILE } from '../../formats/config';
import { readTextFile } from '../../formats/text-file';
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

/** The problems of a file that Belay would read as configuration, which its name tells. Null for any other file. */
export async function validateConfig(file: string, host: Host, configFile?: string): Promise<Problem[] | null> {
  if (file === configFile || file.endsWith(path.join(path.sep, 'belay', 'config.yaml')))
    return parseConfig(await readTextFile(file), 'user').problems;
  if (path.basename(file) !== REPOSITORY_FILE) return null;
  const text = await readTextFile(file);
  const place = await placeOf(path.dirname(file), host);
  const { problems } = parseConfig(text, 'repository', place.folder);
  // Only with the person's own file does it show whether the agents that it names exist.
  if (problems.length === 0) await loadConfig({ ...place, env: host.env, configFile });
  return problems;
}

async function placeOf(start: string, { env }: Host): Promise<{ root: string; folder: string }> {
  const outside = { root: start, folder: '' };
  if ((await findProgram('git', start, env)) === null) return outside;
  return findRepository(start, env).catch((error: unknown) => {
    if (error instanceof NotARepository) return outside;
    throw error;
  });
}
