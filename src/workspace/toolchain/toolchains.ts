// Which package manager a project uses.
import path from 'node:path';
import * as z from 'zod';
import { exists, firstIn, textOf, upFrom } from './disk';

const PACKAGE_MANAGERS = ['pnpm', 'yarn', 'bun', 'npm'] as const;
export type PackageManager = (typeof PACKAGE_MANAGERS)[number];

export const NODE_LOCKFILES: Record<PackageManager, string[]> = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};

const PACKAGE_SCHEMA = z.looseObject({
  name: z.string().catch(''),
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  dependencies: z.record(z.string(), z.unknown()).catch({}),
  devDependencies: z.record(z.string(), z.unknown()).catch({}),
  packageManager: z.string().catch(''),
  workspaces: z.unknown().optional(),
});
export type Package = z.infer<typeof PACKAGE_SCHEMA>;

/** A missing or malformed package.json declares nothing. */
export function parsePackage(text: string | null): Package {
  try {
    return PACKAGE_SCHEMA.parse(JSON.parse(text?.trim() ?? ''));
  } catch {
    return PACKAGE_SCHEMA.parse({});
  }
}

/** What `npm init` writes for a project that has no tests. */
export function isPlaceholder(script: string): boolean {
  return script.trim() === '' || /^echo .*no tests? /i.test(script);
}

/** The manager of the package in `folder`, and the folder to install from, which for a workspace member is its root. */
export async function packageManagerOf(root: string, folder: string): Promise<{ name: PackageManager; home: string }> {
  const folders = upFrom(folder);
  for (const home of folders) {
    const here = path.join(root, home);
    const { packageManager, workspaces } = parsePackage(await textOf(path.join(here, 'package.json')));
    const name = PACKAGE_MANAGERS.find((one) => packageManager.startsWith(`${one}@`)) ?? (await lockedBy(here));
    const isWorkspace = workspaces !== undefined || (await exists(path.join(here, 'pnpm-workspace.yaml')));
    if (name !== null || isWorkspace)
      return { name: name ?? 'npm', home: isWorkspace ? home : path.posix.normalize(folder) };
  }
  return { name: 'npm', home: path.posix.normalize(folder) };
}

async function lockedBy(folder: string): Promise<PackageManager | null> {
  for (const name of PACKAGE_MANAGERS) if (await firstIn(folder, NODE_LOCKFILES[name])) return name;
  return null;
}
