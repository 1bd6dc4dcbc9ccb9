// Claude Code and Codex also come inside their editor extensions, which put nothing on the PATH.
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Environment } from './process';

/** Named like the editor's own variables, which no agent or check inherits. */
const VARIABLE = 'VSCODE_BELAY_AGENT_EXTENSIONS';
const EXTENSION_IDS = ['anthropic.claude-code', 'openai.chatgpt'];
const EDITOR_FOLDERS = [
  '.vscode',
  '.vscode-server',
  '.vscode-insiders',
  '.vscode-server-insiders',
  '.vscode-oss',
  '.cursor',
  '.cursor-server',
];

/** Adds to the environment where the editor keeps those extensions, which it may do anywhere. */
export function withAgentExtensions(env: Environment, folderOf: (id: string) => string | undefined): Environment {
  return { ...env, [VARIABLE]: EXTENSION_IDS.flatMap((id) => folderOf(id) ?? []).join(path.delimiter) };
}

/** The folders of their programs: first those that the editor named, then the others, newest first. */
export async function extensionProgramFolders(env: Environment, home: string | undefined): Promise<string[]> {
  const roots = home ? EDITOR_FOLDERS.map((editor) => path.join(home, editor, 'extensions')) : [];
  const installed = (await foldersIn(roots)).filter((folder) =>
    EXTENSION_IDS.some(
      (id) =>
        path
          .basename(folder)
          .match(/^(.*?)-\d/)?.[1]
          ?.toLowerCase() === id,
    ),
  );
  const extensions = [...(env[VARIABLE]?.split(path.delimiter).filter(Boolean) ?? []), ...installed];
  const inside = extensions.map(async (folder) => [
    path.join(folder, 'resources/native-binary'),
    ...(await foldersIn([path.join(folder, 'bin')])),
  ]);
  return (await Promise.all(inside)).flat();
}

/** What these folders hold, with the highest version first. */
export async function foldersIn(parents: string[]): Promise<string[]> {
  const listed = parents.map(async (parent) =>
    (await readdir(parent).catch(() => [])).map((name) => path.join(parent, name)),
  );
  return (await Promise.all(listed))
    .flat()
    .sort((a, b) => path.basename(b).localeCompare(path.basename(a), 'en', { numeric: true }));
}
