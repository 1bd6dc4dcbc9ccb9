// Finds source that a worker wrote where no snapshot sees it: the checks run on it, and nothing reviews or ships it.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { HiddenFile } from '../../core/model/readings';
import type { TreeId } from '../../core/model/steps';
import { type Dir, git, orNull } from '../git/git';
import { type IgnoreRule, isAmongRules, rulesHiding } from '../git/ignore-rules';
import { coveredBy, ifPresent, statAt } from '../git/paths';
import { unknownPaths } from '../git/repository';
import { cacheFolderOf, DEPENDENCY_FOLDERS, isCache, isSource } from './artifacts';
import { packageEdits, virtualenvEdits } from './dependency-edits';
import { writtenByHand } from './generated';
import { reclaimedAmong } from './reclaimed';
import { digestAt, filesAt, isBornSince, isWrittenSince, type Written } from './written';

interface Search {
  /** When the turn began. Null when no worker has had one since the last search. */
  sinceMs: number | null;
  known: readonly HiddenFile[];
  artifacts: readonly string[];
  /** Where `noteArtifacts` keeps its notes. */
  stateFile: string;
  /** The tree at the start of the run, or else HEAD's. What a rule newer than that hides is the guard's to report. */
  base?: TreeId;
}

/** `reclaimed` are those of `artifacts` that hold work now. */
export async function findHiddenWork(dir: Dir, search: Search): Promise<{ hidden: HiddenFile[]; reclaimed: string[] }> {
  const { sinceMs, known, artifacts, stateFile, base = 'HEAD' } = search;
  const files = new Map<string, HiddenFile>();
  for (const file of known) {
    const digest = await digestAt(dir.path, file.path);
    if (digest !== null && (sinceMs !== null || digest === file.digest)) files.set(file.path, { ...file, digest });
  }
  for (const file of sinceMs === null ? [] : await hiddenSince(dir, sinceMs)) {
    if (!files.has(file.path)) files.set(file.path, file);
  }
  return {
    hidden: await stillHidden(dir, [...files.values()], base),
    reclaimed: sinceMs === null ? [] : await reclaimedAmong(dir, artifacts, sinceMs, stateFile),
  };
}

/** Moves those that a worker made to the same paths under `into`. One that it only changed has nothing to go back to. */
export async function setAside(dir: Dir, files: readonly HiddenFile[], into: string): Promise<void> {
  for (const file of files.filter(({ isNew }) => isNew)) {
    const from = path.join(dir.path, file.path);
    // The run's folder may be on another disk.
    await ifPresent(fs.cp(from, path.join(into, file.path)));
    await ifPresent(fs.unlink(from));
  }
}

async function hiddenSince(dir: Dir, sinceMs: number): Promise<HiddenFile[]> {
  const { ignored, untracked } = await unknownPaths(dir);
  const installed = untracked.flatMap((file) => cacheFolderOf(file) ?? []).filter(isDependencyFolder);
  const isInstalled = coveredBy(installed);
  const hidden: HiddenFile[] = [];
  for (const place of new Set([...installed, ...ignored.filter((file) => !isInstalled(file))])) {
    const edits = await dependencyEdits(dir, place, sinceMs);
    for (const { path: file, stats } of edits ?? (await ignoredSource(dir, place, sinceMs))) {
      // Many editors replace the file that they change, so in a package only a new folder shows that a file is new.
      const made = edits ? await statAt(dir.path, path.posix.dirname(file)) : stats;
      const behind = edits ? 'dependency-folder' : 'ignore-rule';
      const digest = await digestAt(dir.path, file);
      if (digest !== null) hidden.push({ path: file, behind, isNew: isBornSince(made, sinceMs), digest });
    }
  }
  return hidden;
}

function isDependencyFolder(folder: string): boolean {
  return DEPENDENCY_FOLDERS.includes(path.posix.basename(folder));
}

/** Null for a place that is no dependency folder. */
async function dependencyEdits(dir: Dir, place: string, sinceMs: number): Promise<Written[] | null> {
  if (/(^|\/)(node_modules|bower_components)\/$/.test(place)) return packageEdits(dir.path, place, sinceMs);
  // A virtualenv that ignores itself is listed by the folders in it.
  const markers = place.endsWith('/') ? [`${place}pyvenv.cfg`, `${place}../pyvenv.cfg`] : [];
  for (const marker of markers) if (await statAt(dir.path, marker)) return virtualenvEdits(dir.path, place, sinceMs);
  return null;
}

async function ignoredSource(dir: Dir, place: string, sinceMs: number): Promise<Written[]> {
  const wanted = (file: string): boolean => !isCache(file, []) && (file.endsWith('/') || isSource(file));
  const written = (await filesAt(dir.path, place, wanted)).filter(({ stats }) => isWrittenSince(stats, sinceMs));
  return writtenByHand(dir, place, written, sinceMs);
}

/** Also says what each is behind. */
async function stillHidden(dir: Dir, files: HiddenFile[], base: string): Promise<HiddenFile[]> {
  const ruled = files.filter(({ behind }) => behind !== 'dependency-folder').map((file) => file.path);
  const rules = new Map((await rulesHiding(dir, ruled)).map((rule) => [rule.file, rule]));
  const hidden: HiddenFile[] = [];
  for (const file of files) {
    const behind = file.behind === 'dependency-folder' ? file.behind : await kindOf(dir, rules.get(file.path), base);
    if (behind !== null) hidden.push({ ...file, behind });
  }
  return hidden;
}

/** Null when the rule hides nothing, or is new. */
async function kindOf(dir: Dir, hiding: IgnoreRule | undefined, base: string): Promise<HiddenFile['behind'] | null> {
  if (!hiding || hiding.rule.startsWith('!')) return null;
  const { source, rule } = hiding;
  if (path.isAbsolute(source) || path.posix.basename(source) !== '.gitignore') return 'info-exclude';
  return isAmongRules(await orNull(git(dir, ['cat-file', 'blob', `${base}:${source}`])), rule) ? 'ignore-rule' : null;
}
