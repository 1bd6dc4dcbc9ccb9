// Tells an edit by hand in a dependency folder from what an installer wrote there.
import fs from 'node:fs/promises';
import path from 'node:path';
import { ifPresent } from '../git/paths';
import { isSource } from './artifacts';
import { isGenerated } from './generated';
import { digestAt, filesAt, isBornSince, isWrittenSince, textAt, type Written } from './written';

/** What npm, pnpm and Yarn write last. */
const INSTALL_RECORD = /\/\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/;
const PACKAGE = /^.*(?:node_modules|bower_components)\/((?:@[^/]+\/)?[^/]+)\//;
/** Caches and generated clients. The two that are let through hold the packages themselves. */
const TOOLS_OWN = /node_modules\/\.(?!pnpm\/|store\/)[^/]+\/$|\/__pycache__\/$/;
const MADE_WITH_VIRTUALENV = /\/(_virtualenv\.(py|pth)|easy-install\.pth)$/;

export async function packageEdits(root: string, folder: string, sinceMs: number): Promise<Written[]> {
  const isCode = (file: string): boolean => isSource(file) || file.endsWith('.json');
  const wanted = (file: string): boolean =>
    file.endsWith('/') ? !TOOLS_OWN.test(file) : isCode(file) || INSTALL_RECORD.test(file);
  const written = (await filesAt(root, folder, wanted)).filter(({ stats }) => isWrittenSince(stats, sinceMs));
  const suspects = written.filter((file) => isCode(file.path) && !path.posix.basename(file.path).startsWith('.'));
  if (suspects.length === 0) return [];

  const records = written.filter((file) => INSTALL_RECORD.test(file.path));
  const installEnded = records.length === 0 ? null : Math.max(...records.map(({ stats }) => stats.ctimeMs));
  const manifest = await textAt(root, `${folder}../package.json`);
  const patches = (await ifPresent(fs.readdir(path.join(root, folder, '..', 'patches')))) ?? [];
  const edits: Written[] = [];
  for (const file of suspects) {
    const [home = folder, name = ''] = PACKAGE.exec(file.path) ?? [];
    const isUnpacked = isBornSince(await ifPresent(fs.stat(path.join(root, home))), sinceMs);
    const isInstalled = installEnded === null ? manifest.includes(`"${name}"`) : file.stats.ctimeMs <= installEnded;
    const isPatched = patches.some((patch) => patch.startsWith(`${name.replace('/', '+')}+`));
    if ((isUnpacked && isInstalled) || isPatched) continue;
    if (!isBornSince(file.stats, sinceMs) || !(await isGenerated(root, file.path, { byMarkOnly: true })))
      edits.push(file);
  }
  return edits;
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
