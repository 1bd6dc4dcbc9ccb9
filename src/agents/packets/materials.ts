import type { TreeId } from '../../core/model/steps';
import type { Environment } from '../../system/process';

export interface Changes {
  files: { path: string; status: string; added: number | null; removed: number | null }[];
  /** In pieces that end with a line. It can be read once. */
  patch: AsyncIterable<string> | string[];
}

/** What a packet needs from outside the run's own record. */
export interface Materials {
  installDir: string;
  env: Environment;
  changes(from: TreeId, to: TreeId, paths?: string[]): Promise<Changes>;
  /** `tree` as it would be without the run's changes. */
  withoutRun(tree: TreeId): Promise<TreeId>;
  /** The project's rule files, each by a path at which the agent can read it. */
  ruleFiles(): Promise<string[]>;
  /** Adds text that is too long for a prompt to a file that the agent can read, and returns its path. */
  attach(name: string, text: string): Promise<string>;
}
