// Tells what tools leave behind from what is work.
import { foldersAbove } from '../git/paths';

/** Installed, large, and not worth walking. */
export const DEPENDENCY_FOLDERS = ['node_modules', 'bower_components', '.venv', 'venv', '.tox', '.nox', '.pnpm-store'];

const CACHE_FOLDERS = [
  ...['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.hypothesis', '.ipynb_checkpoints', 'htmlcov'],
  ...['.nyc_output', '.parcel-cache', '.turbo', '.next', '.nuxt', '.svelte-kit', '.sass-cache', 'lcov-report'],
  ...['.gradle', '.dart_tool', '.phpunit.cache', '.zig-cache'],
];
const CACHE_FILE =
  /(^|\/)(\.DS_Store|\.eslintcache|\.coverage|\.phpunit\.result\.cache|coverage\/(lcov\.info|clover\.xml|coverage-final\.json|tmp\/coverage-[\d-]+\.json))$|\.(pyc|tsbuildinfo)$/;
const TOOLS_FOLDERS = new Set([
  ...['coverage', 'target', 'obj', '_build', '.build', '.cache'],
  ...['test-results', 'TestResults', 'playwright-report'],
]);
/** Work is put in the last three too, and would be lost if a check's output there excluded the whole folder. */
const OUTPUT_FOLDERS = new Set([...TOOLS_FOLDERS, 'dist', 'build', 'out']);
const REPORT_FILE = /(^|\/)[^/]*(junit|coverage|report|results?)[^/]*\.(xml|info|lcov|out|tap|sarif)$/i;
const LEFT_BY_TOOL =
  /(?:^|\/)(?:node_modules|dist|build|out|target|obj|bin\/(?:Debug|Release)|coverage|htmlcov|venv|test-results|playwright-report|__pycache__|[^/]+\.egg-info|\.(?:venv|tox|nox|next|nuxt|svelte-kit|turbo|vite|yarn|gradle|idea|nyc_output|hypothesis|[\w-]*cache))(?:\/|$)|\.(?:py[co]|o|class|log|tsbuildinfo|lcov|swp)$|(?:^|\/)(?:\.DS_Store|\.coverage|(?:coverage|junit)\.\w+)$/;
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kts?|scala|cs|fs|swift|[ch]|cc|[ch]pp|php|exs?|dart|lua|sh|sql|s?css)$/;
const TEST_SNAPSHOT =
  /(^|\/)(__(image_|file_)?snapshots__|[^/]+-snapshots|snapshots)\/|\.(snap|snapshot|ambr|golden)$|\.(approved|verified)\.\w+$/;
/** A new folder with this many files in it is output, whatever its name. */
export const MANY_FILES = 50;

const FOLDER_NAMES = [...DEPENDENCY_FOLDERS, ...CACHE_FOLDERS].map((name) => name.replaceAll('.', '\\.')).join('|');
const CACHE_FOLDER = new RegExp(`(?:^|/)(?:${FOLDER_NAMES}|[^/]+\\.egg-info)/`);

/** The outermost well-known cache or dependency folder that `file` is, or is in. */
export function cacheFolderOf(file: string): string | null {
  const match = CACHE_FOLDER.exec(file.endsWith('node_modules') ? `${file}/` : file);
  return match && match.input.slice(0, match.index + match[0].length);
}

/** For an untracked path. `trackedCaches` are the folders of that kind that the repository does track. */
export function isCache(file: string, trackedCaches: readonly string[]): boolean {
  const folder = cacheFolderOf(file);
  return CACHE_FILE.test(file) || (folder !== null && !trackedCaches.includes(folder));
}

/** Its name, or its folder's, says that a tool writes it. */
export function isOutput(file: string): boolean {
  const folders = file.split('/').slice(0, -1);
  return !isTestSnapshot(file) && (REPORT_FILE.test(file) || folders.some((name) => OUTPUT_FOLDERS.has(name)));
}

export function isSource(file: string): boolean {
  return SOURCE_FILE.test(file);
}

/** Anything but source. */
export function mayBeOutput(file: string): boolean {
  return isOutput(file) || (!isTestSnapshot(file) && !isSource(file));
}

/** Its name, or its folder's, says that a build, a runner or an editor wrote it. */
export function isLeftByTool(file: string): boolean {
  return LEFT_BY_TOOL.test(file);
}

export function isTestSnapshot(file: string): boolean {
  return TEST_SNAPSHOT.test(file);
}

/**
 * Names artifacts by their folder where that is safe, so that the next run of the check adds no new ones.
 * `isNew` tells whether a folder holds nothing but artifacts.
 */
export function collapseArtifacts(files: readonly string[], isNew: (folder: string) => boolean): string[] {
  const counts = new Map<string, number>();
  for (const folder of files.flatMap(foldersAbove)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const holdsNoWork = (folder: string): boolean =>
    TOOLS_FOLDERS.has(folder.split('/').at(-2) ?? '') || cacheFolderOf(folder) === folder;

  const names = files.map((file) => {
    const folders = foldersAbove(file).filter(isNew);
    return folders.find(holdsNoWork) ?? folders.findLast((folder) => (counts.get(folder) ?? 0) >= MANY_FILES) ?? file;
  });
  const unique = new Set(names);
  return [...unique].filter((name) => !foldersAbove(name).some((folder) => unique.has(folder)));
}
