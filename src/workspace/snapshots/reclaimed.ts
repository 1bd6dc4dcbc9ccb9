// A file that a check made is left out of snapshots, until a worker edits it or adds work beside it.
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import type { Dir } from '../git/git';
import { isCache, isLeftByTool, isOutput, isSource } from './artifacts';
import { isGenerated } from './generated';
import { digestAt, filesAt, isWrittenSince, type Written } from './written';

/** `rewritten` is for a file that the check writes anew whenever it runs. */
const notesSchema = z.record(
  z.string(),
  z.object({ digest: z.string().nullable(), ctimeMs: z.number(), rewritten: z.boolean() }),
);
type Notes = z.infer<typeof notesSchema>;

/** Records the artifacts at `paths` as a check has just left them. */
export async function noteArtifacts(dir: Dir, paths: readonly string[], stateFile: string): Promise<void> {
  const files = (await Promise.all(paths.map((entry) => artifactFiles(dir, entry)))).flat();
  if (files.length === 0) return;
  const notes = await readNotes(stateFile);
  for (const { path: file, stats } of files) {
    const earlier = notes[file];
    if (earlier?.ctimeMs === stats.ctimeMs) continue;
    notes[file] = { digest: await digestAt(dir.path, file), ctimeMs: stats.ctimeMs, rewritten: earlier !== undefined };
  }
  await fs.mkdir(path.dirname(stateFile), { recursive: true });
  await fs.writeFile(stateFile, JSON.stringify(notes));
}

export async function reclaimedAmong(
  dir: Dir,
  artifacts: readonly string[],
  sinceMs: number,
  stateFile: string,
): Promise<string[]> {
  const notes = artifacts.length === 0 ? {} : await readNotes(stateFile);
  const reclaimed: string[] = [];
  for (const entry of artifacts) if (await holdsWork(dir, entry, sinceMs, notes)) reclaimed.push(entry);
  return reclaimed;
}

async function holdsWork(dir: Dir, entry: string, sinceMs: number, notes: Notes): Promise<boolean> {
  const files = await artifactFiles(dir, entry);
  const written = files.filter(({ stats }) => isWrittenSince(stats, sinceMs));
  const isRerun = files.length > 1 && written.length > files.length / 2;
  if (isRerun) return false;
  for (const { path: file } of written) {
    const note = notes[file];
    if (note?.rewritten || (!note && entry !== file && !isSource(file))) continue;
    if (note?.digest !== (await digestAt(dir.path, file)) && !(await isGenerated(dir.path, file))) return true;
  }
  return false;
}

/** Leaves out what is output whoever wrote it. */
function artifactFiles(dir: Dir, entry: string): Promise<Written[]> {
  return filesAt(dir.path, entry, (file) => !isCache(file, []) && !isLeftByTool(file) && !isOutput(file));
}

async function readNotes(stateFile: string): Promise<Notes> {
  try {
    return notesSchema.parse(JSON.parse(await fs.readFile(stateFile, 'utf8')));
  } catch {
    return {};
  }
}
