import { stat } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../core/base/errors';
import { typedLine } from '../core/base/typed-line';
import type { Host } from '../system/host';
import type { Output } from './output';

/** The options that may follow any command. */
export interface SharedOptions {
  C?: string;
  config?: string;
  debug?: boolean;
}

/** Where and how one command was called. */
export interface Session {
  host: Host;
  output: Output;
  /** Relative paths in the arguments start here. */
  cwd: string;
  configFile: string | undefined;
  debug: boolean;
  /** A command to suggest, with the -C and --config that it would need. */
  suggest: (...words: string[]) => string;
}

/** Carries out a command, and resolves to its exit code. */
export type Action = (session: Session) => Promise<number>;

export async function openSession(host: Host, output: Output, shared: SharedOptions): Promise<Session> {
  const cwd = path.resolve(shared.C ?? '.');
  if (shared.C !== undefined && !(await stat(cwd).catch(() => null))?.isDirectory())
    throw new UserError(`-C names ${cwd}, which is not a folder. Give the folder of a project.`);
  const flags = [...(shared.C ? ['-C', shared.C] : []), ...(shared.config ? ['--config', shared.config] : [])];
  return {
    host,
    output,
    cwd,
    configFile: shared.config === undefined ? undefined : path.resolve(cwd, shared.config),
    debug: shared.debug ?? false,
    suggest: (...words) => typedLine(['belay', ...words, ...flags]),
  };
}
