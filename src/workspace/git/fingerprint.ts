// An untracked file that is huge, or is a secret of the person's, is not stored. Its entry is a gitlink, the one kind that
// needs no object behind it, whose id spells out the file's size and time. So it changes when the file does, and is
// known for what it is in any diff.
import { constants, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { type Entry, GITLINK, sameEntry } from './entries';
import { onDisk, statAt } from './paths';

export const HUGE_FILE_BYTES = 25 * 1024 * 1024;
export const FINGERPRINT_PREFIX = 'be1a4f11e0000000';

export function isHuge(stats: Stats): boolean {
  return stats.isFile() && stats.size > HUGE_FILE_BYTES;
}

export function fingerprintOf(stats: Stats, idLength: number): Entry {
  const fields = [stats.size, Math.abs(Math.round(stats.mtimeMs))].map((n) => n.toString(16).padStart(12, '0'));
  return { mode: GITLINK, id: [FINGERPRINT_PREFIX, ...fields].join('').padEnd(idLength, '0') };
}

export function isFingerprint(entry: Entry | null): boolean {
  return entry?.mode === GITLINK && entry.id.startsWith(FINGERPRINT_PREFIX);
}

/** Copies the file that `entry` stands for, with its time and mode, if `source` still has it. */
export async function copyHugeFile(source: string, target: string, file: string, entry: Entry): Promise<void> {
  const stats = await statAt(source, file);
  if (!stats?.isFile() || !sameEntry(fingerprintOf(stats, entry.id.length), entry)) return;
  await fs.rm(onDisk(target, file), { recursive: true, force: true });
  await fs.copyFile(onDisk(source, file), onDisk(target, file), constants.COPYFILE_FICLONE);
  await fs.utimes(onDisk(target, file), stats.atime, Math.round(stats.mtimeMs) / 1000);
}
