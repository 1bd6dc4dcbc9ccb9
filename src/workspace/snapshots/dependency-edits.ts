// Tells an edit by hand in a dependency folder from what an installer wrote there.
import { statSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { foldersAbove, ifPresent, onDisk, statAt } from '../git/paths';
import { isSource, MANY_FILES } from './artifacts';
import { isGenerated } from './generated';
import { digestAt, filesAt, isBornSince, isWrittenSince, textAt, type Written } from './written';

/** What npm, pnpm, Yarn and Bun write last, at the top of a workspace. */
const INSTALL_RECORDS = [
  ...['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'].map(
    (name) => `node_modules/${name}`,
  ),
  ...['bun.lock', 'bun.lockb'],
];
const PACKAGE = /^.*(?:node_modules|bower_components)\/((?:@[^/]+\/)?[^/]+)\//;
/** Caches and generated clients. The two that are let through hold the packages themselves. */
const TOOLS_OWN = /node_modules\/\.(?!pnpm\/|store\/)[^/]+\/$|\/__pycache__\/$/;
const MADE_WITH_VIRTUALENV = /\/(_virtualenv\.(py|pth)|easy-install\.pth)$/;

export async function packageEdits(root: string, folder: string, sinceMs: number): Promise<Written[]> {
  const wanted = (file: string): boolean =>
    file.endsWith('/') ? !TOOLS_OWN.test(file) : (isSource(file) || file.endsWith('.json')) && !/\/\.[^/]+$/.test(file);
  const written = (await filesAt(root, folder, wanted)).filter(({ stats }) => isWrittenSince(stats, sinceMs));
  if (written.length === 0) return [];

  const installEnded = await lastInstall(root, folder);
  const manifest = await textAt(root, `${folder}../package.json`);
  const patches = (await ifPresent(fs.readdir(path.join(root, folder, '..', 'patches')))) ?? [];
  const paths = new Set(written.map((file) => file.path));
  const [inNew, inOld]: [Written[], Written[]] = [[], []];
  for (const file of written) {
    const [home = folder, name = ''] = PACKAGE.exec(file.path) ?? [];
    if (patches.some((patch) => patch.startsWith(`${name.replace('/', '+')}+`))) continue;
    const isInstalled = installEnded < sinceMs ? manifest.includes(`"${name}"`) : file.stats.ctimeMs <= installEnded;
    // Yarn updates a package in the folder that it has.
    const isUnpacked =
      isBornSince(statSync(onDisk(root, home), { throwIfNoEntry: false }), sinceMs) ||
      (installEnded >= sinceMs && paths.has(`${home}package.json`));
    if (!isUnpacked) inOld.push(file);
    else if (!isInstalled) inNew.push(file);
  }
  const edits: Written[] = [];
  // An install that failed leaves no record, and more files than anyone writes by hand.
  for (const file of [inOld, inNew].filter((files) => files.length < MANY_FILES).flat()) {
    const isClient = isBornSince(file.stats, sinceMs) && (await isGenerated(root, file.path, { byMarkOnly: true }));
    if (!isClient) edits.push(file);
  }
  return edits;
}

async function lastInstall(root: string, folder: string): Promise<number> {
  const records = ['', ...foldersAbove(folder)].flatMap((top) =>
    INSTALL_RECORDS.map((file) => statAt(root, top + file)),
  );
  return Math.max(...(await Promise.all(records)).map((stats) => stats?.ctimeMs ?? 0));
}

/** An installer lists each file that it wrote, with its digest, in a `RECORD`. */
export async function virtualenvEdits(root: string, folder: string, sinceMs: number): Promise<Written[]> {
  const wanted = (file: string): boolean =>
    file.endsWith('/') ? !TOOLS_OWN.test(file) : /\/site-packages\/.*(\.py|\.pth|\.dist-info\/RECORD)$/.test(file);
  const files = await filesAt(root, folder, wanted);
  const isRecord = (file: Written): boolean => file.path.endsWith('/RECORD');
  const suspects = files.filter(
    (file) => isWrittenSince(file.stats, sinceMs) && !isRecord(file) && !MADE_WITH_VIRTUALENV.test(file.path),
  );
  if (suspects.length === 0) return [];

  const installed = new Set<string | null>();
  for (const record of files.filter(isRecord)) {
    for (const [, digest = ''] of (await textAt(root, record.path)).matchAll(/,sha256=([\w-]+)/g))
      installed.add(digest);
  }
  const edits: Written[] = [];
  for (const file of suspects) if (!installed.has(await digestAt(root, file.path))) edits.push(file);
  return edits;
}
