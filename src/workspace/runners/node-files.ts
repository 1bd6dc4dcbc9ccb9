// node:test reports a file as if it were a test when the file crashes, exits early or holds no tests.
import path from 'node:path';
import { crashIn, relativeTo, unloadable, type Breakage } from './report';

const TEST_FILE = /^(?:\S*[/\\._-])?(?:tests?|spec|__tests__)(?:[/\\._-]\S*)?\.[cm]?[jt]sx?$/;

/** Before Node 22 the path is absolute. A test may well be called "index.js" or "/app.js". */
export function isFileTitle(title: string, cwd: string): boolean {
  return path.isAbsolute(title) && title.startsWith(cwd) ? /\.[cm]?[jt]sx?$/.test(title) : TEST_FILE.test(title);
}

/** `printed` is the file's output. One that asserts without declaring tests was loaded well enough. */
export function crashOf(title: string, printed: string, cwd: string): Breakage {
  const [file, error] = [relativeTo(cwd, title), crashIn(printed)];
  return error.startsWith('AssertionError') ? { file, text: `${file}: ${error}` } : unloadable(file, error);
}
