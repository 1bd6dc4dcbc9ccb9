// Installs the programs that the tests and `npm start` need, where they are missing. Only Node's modules are imported,
// because this also runs before `npm ci`.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '..');
const CACHE = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'), 'belay-test');

const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

function onPath(name) {
  const names = process.platform === 'win32' ? [`${name}.exe`, `${name}.bat`] : [name];
  const files = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    names.map((each) => path.join(folder, each)),
  );
  return files.find((file) => fs.existsSync(file));
}

/** Only a container or a CI machine is changed unasked. Anywhere else, this returns what to tell the person. */
function installDebianPackages(...names) {
  if (!onPath('apt-get')) return `Install ${names.join(' and ')} with your package manager.`;
  const isRoot = process.getuid() === 0;
  if (!isRoot && ['', 'false', '0'].includes(process.env.CI ?? ''))
    return `Run: sudo apt-get install ${names.join(' ')}`;
  const asRoot = isRoot ? [] : ['sudo'];
  run(...asRoot, 'apt-get', 'update');
  run(...asRoot, 'apt-get', 'install', '-y', '--no-install-recommends', ...names);
  return null;
}

export function ensureDependencies() {
  // npm writes this file last, so it is also missing after an install that was cut short.
  if (fs.existsSync(path.join(ROOT, 'node_modules/.package-lock.json'))) return;
  // Through a shell, because on Windows npm is a batch file.
  execSync('npm ci --include=dev --no-audit --no-fund', { cwd: ROOT, stdio: 'inherit' });
}

/** The prefix in which a conda-forge package is installed. */
export function ensureCondaTool(name, version) {
  const prefix = path.join(CACHE, version ? `${name}-${version}` : name);
  const marker = path.join(prefix, '.installed');
  if (fs.existsSync(marker)) return prefix;
  if (!onPath('micromamba')) {
    throw new Error(`${name} comes from conda-forge. Install micromamba (https://mamba.readthedocs.io) and try again.`);
  }
  fs.rmSync(prefix, { recursive: true, force: true });
  const spec = version ? `${name}=${version}` : name;
  run('micromamba', 'create', '-q', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec);
  fs.writeFileSync(marker, '');
  return prefix;
}

/** Where macOS and Windows keep such a browser, off the PATH. */
const BROWSERS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  `${process.env.ProgramFiles}\\Google\\Chrome\\Application\\chrome.exe`,
  `${process.env['ProgramFiles(x86)']}\\Microsoft\\Edge\\Application\\msedge.exe`,
];

/** The path of a Chromium for Playwright. Set CHROMIUM to use another. */
export function ensureChromium() {
  const find = () =>
    process.env.CHROMIUM ??
    onPath('chromium') ??
    onPath('google-chrome') ??
    BROWSERS.find((file) => fs.existsSync(file));
  const advice = find() ? null : installDebianPackages('chromium', 'fonts-dejavu-core');
  if (advice) throw new Error(`This needs Chromium or Chrome, whose path CHROMIUM may give. ${advice}`);
  return find();
}

/**
 * What some tests run inside their scratch repositories, where the PATH holds only the system's folders. The others run
 * without it, so what cannot be installed is only named.
 */
export function ensureSystemTools() {
  if (process.platform === 'win32') {
    console.error('Tests that start programs need a POSIX shell, and fail on Windows. WSL runs them all.');
    return;
  }
  const works = (...command) =>
    spawnSync(command[0], command.slice(1), { env: { PATH: '/usr/bin:/bin' } }).status === 0;
  const missing = [
    ['git-lfs', works('git', 'lfs', 'version')],
    ['python3-pytest', works('python3', '-m', 'pytest', '--version')],
    ['make', works('make', '--version')],
    ['procps', works('ps', '-p', String(process.pid))],
  ].flatMap(([name, present]) => (present ? [] : [name]));
  const advice = missing.length > 0 ? installDebianPackages(...missing) : null;
  if (advice) console.error(`The tests that need ${missing.join(' or ')} in /usr/bin will fail. ${advice}`);
}
