// What the person has told Codex themselves, which Belay's defaults yield to.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Environment } from '../../system/process';

const OWN_SETTINGS = z.object({
  model_reasoning_effort: z.string().optional(),
  windows: z.object({ sandbox: z.string().optional() }).optional(),
});

export type OwnSettings = z.output<typeof OWN_SETTINGS>;

export function codexHome(env: Environment): string {
  return env.CODEX_HOME ?? path.join(env.HOME ?? env.USERPROFILE ?? '', '.codex');
}

/** A file that cannot be read is Codex's to complain of. */
export function ownSettings(env: Environment): Promise<OwnSettings> {
  return readFile(path.join(codexHome(env), 'config.toml'), 'utf8')
    .then((text) => OWN_SETTINGS.parse(parse(text)))
    .catch(() => ({}));
}
