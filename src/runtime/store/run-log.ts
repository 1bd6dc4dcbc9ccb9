// Logs for whoever has to find a fault in Belay. They are never read back, so failing to write one stops nothing.
import fs from 'node:fs/promises';
import path from 'node:path';
import { inspect } from 'node:util';

export interface RunLog {
  /** Kept only with --debug. */
  debug(what: string, detail: unknown): Promise<void>;
  crash(error: unknown): Promise<void>;
}

export function openRunLog(dir: string, isDebugging: boolean): RunLog {
  const write = (name: string, text: string): Promise<void> =>
    fs
      .appendFile(path.join(dir, name), `${new Date().toISOString()} ${text}\n`, { mode: 0o600 })
      .catch(() => undefined);
  return {
    debug: (what, detail) =>
      isDebugging ? write('debug.log', `${what} ${JSON.stringify(detail)}`) : Promise.resolve(),
    crash: (error) => write('crash.log', inspect(error)),
  };
}
