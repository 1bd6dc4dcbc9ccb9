// What every detector starts from.
import path from 'node:path';
import type { Environment } from '../../system/process';
import { type Files, filesUnder, remembering } from './disk';
import { type PackageManager, packageManagerOf } from './toolchains';
import { type Member, packageIn, workspaceOf } from './workspaces';

export interface Survey {
  root: string;
  /** The project folder from `root`, which is "." at the top. */
  folder: string;
  /** The project folder as an absolute path, and the names in it. */
  here: string;
  names: string[];
  env: Environment;
  /** From `root`. Each is read once. */
  files: Files;
  /** A file of the project folder. One that is not there is empty. */
  text: (file: string) => Promise<string>;
  manager: PackageManager;
  own: Member;
  /** Empty unless the project folder is the top of a workspace. */
  members: Member[];
}

export async function surveyOf(root: string, given: string, env: Environment): Promise<Survey> {
  const folder = path.posix.normalize(given);
  const disk = filesUnder(root);
  const files = { read: remembering(disk.read), list: remembering(disk.list) };
  const workspace = await workspaceOf(folder, files);
  return {
    root,
    folder,
    here: path.join(root, folder),
    names: await files.list(folder),
    env,
    files,
    text: async (file) => (await files.read(path.posix.join(folder, file))) ?? '',
    manager: (await packageManagerOf(root, folder)).name,
    own: await packageIn(folder, files),
    members: workspace?.home === folder ? workspace.members.filter((member) => member.folder !== folder) : [],
  };
}

/** Whether the project's own package, or with `members` one of those, depends on `name`. */
export function declares({ own }: Survey, name: string, members: Member[] = []): boolean {
  return [own, ...members].some(
    ({ manifest }) => Object.hasOwn(manifest.dependencies, name) || Object.hasOwn(manifest.devDependencies, name),
  );
}
