import { mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { inspect } from 'node:util';
import { version } from '../../package.json';
import { maskSecrets } from '../core/base/secrets';
import { clip, commandLine } from '../core/base/text';
import { stateFolder } from '../runtime/store/state-folder';
import type { Environment } from '../system/process';

/** Returns what to tell the person: where the log is or, if no folder would take it, the log itself. */
export function logCrash(env: Environment, args: string[], error: unknown): string {
  const name = `belay-crash-${Date.now()}-${process.pid}.log`;
  const about = `Belay ${version}, Node ${process.version}, ${process.platform} ${process.arch}`;
  const text = maskSecrets(`${about}\n${clip(commandLine(args), 2000)}\n\n${inspect(error)}\n`, env);
  for (const folder of [path.join(stateFolder(env), 'crashes'), os.tmpdir()]) {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path.join(folder, name), text, { mode: 0o600 });
      return `The details are in ${path.join(folder, name)}. A run that was under way can be resumed.`;
    } catch {
      continue;
    }
  }
  return text;
}
