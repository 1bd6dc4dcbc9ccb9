import { readFileSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Kept } from './messages';

const MOST_RUNS = 100;

/**
 * What the person has typed, folded or chosen in the panel, by run. These are files because VS Code writes a webview's
 * own state late, and a browser that reloads does not wait for it.
 */
export class PanelMemory {
  private readonly known = new Map<string, Kept>();
  private writing = Promise.resolve();

  constructor(private readonly folder: string) {}

  of(runId: string): Kept {
    try {
      return this.known.get(runId) ?? (JSON.parse(readFileSync(path.join(this.folder, runId), 'utf8')) as Kept);
    } catch {
      return {};
    }
  }

  keep(runId: string, values: Kept): Promise<void> {
    const isNew = !this.known.has(runId);
    this.known.set(runId, values);
    const write = async (): Promise<void> => {
      if (isNew) await this.makeRoom();
      await writeFile(path.join(this.folder, runId), JSON.stringify(values));
    };
    return (this.writing = this.writing.then(write, write));
  }

  /** An id begins with its time. */
  private async makeRoom(): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    const oldest = (await readdir(this.folder)).sort().slice(0, -MOST_RUNS);
    await Promise.all(oldest.map((runId) => rm(path.join(this.folder, runId), { force: true })));
  }
}
