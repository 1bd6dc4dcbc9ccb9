import path from 'node:path';
import which from 'which';

type Variables = Record<string, string | undefined>;

/** Where VS Code's installers put its `code` command. On macOS none of them adds it to the PATH. */
export function installFolders(platform: NodeJS.Platform, env: Variables): string[] {
  if (platform === 'win32') {
    const roots = [env.LOCALAPPDATA && `${env.LOCALAPPDATA}\\Programs`, env.ProgramFiles];
    return roots.flatMap((root) => (root ? path.win32.join(root, 'Microsoft VS Code/bin') : []));
  }
  if (platform !== 'darwin') return ['/usr/share/code/bin', '/snap/bin', '/opt/visual-studio-code/bin'];
  return ['', env.HOME].flatMap((root) =>
    root === undefined ? [] : `${root}/Applications/Visual Studio Code.app/Contents/Resources/app/bin`,
  );
}

export function findVsCode(env: Variables, platform = process.platform): Promise<string | null> {
  return which('code', { nothrow: true, path: [env.PATH, ...installFolders(platform, env)].join(path.delimiter) });
}
