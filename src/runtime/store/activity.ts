import { open } from 'node:fs/promises';
import { transcriptFile } from './project';

const TAIL_BYTES = 2048;

/** What an agent did last. It is read from the transcript, so it does not matter who drives the run. */
export async function latestActivity(dir: string, stepId: string): Promise<string | undefined> {
  const handle = await open(transcriptFile(dir, stepId)).catch(() => null);
  if (!handle) return undefined;
  try {
    const position = Math.max(0, (await handle.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    // An indented line is the output of the action above it.
    return lines.findLast((line) => /^\S/.test(line));
  } finally {
    await handle.close();
  }
}
