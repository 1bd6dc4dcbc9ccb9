import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';

export interface Changes {
  files: { path: string; status: string; added: number | null; removed: number | null }[];
  patch: string;
}

/** What a packet needs from outside the run's own record. */
export interface Materials {
  installDir: string;
  env: Environment;
  changes(from: TreeId, to: TreeId): Promise<Changes>;
  /** Saves text that is too long for a prompt where the agent can read it, and returns the path. */
  attach(name: string, text: string): Promise<string>;
}
