// Lets the person edit a commit's message in a terminal, with the editor that git would open.
import fs from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { UserError } from '../../core/base/errors';
import { withoutGitLocation } from '../../workspace/git/git';
import { type Project, runDir } from '../store/project';
import { commitMessageOf } from './ship';

export async function editedMessage(project: Project, id: string, title: string | undefined): Promise<string> {
  // Editors know the file by this name. What is typed stays in it, should the ship then be refused.
  const file = path.join(runDir(project, id), 'COMMIT_EDITMSG');
  await fs.writeFile(file, await commitMessageOf(project, id, title), { flag: 'wx' }).catch(() => undefined);
  // `git config --edit` opens any file, and is the only command that does so by git's own rules on every system.
  const options = { cwd: project.root, env: withoutGitLocation(project.host.env), extendEnv: false, reject: false };
  const { failed } = await execa('git', ['config', '--file', file, '--edit'], { ...options, stdio: 'inherit' });
  if (failed)
    throw new UserError("Nothing was shipped, because git's editor failed. Set core.editor, or ship without editing.");
  const message = await fs.readFile(file, 'utf8');
  if (message.trim() === '') await fs.rm(file);
  return message;
}
