// What a person does beside a run, and the accidents that befall one.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { reportEdits } from '../../src/runtime/commands/edits';
import { runIds } from '../../src/runtime/store/listing';
import { openProject } from '../../src/runtime/store/project';
import { PROJECT_ROOT } from './scratch';
import { until, type World } from './world';

export function program(w: World, file: string, script: string): string {
  const written = w.outside(file, `#!/bin/sh\n${script}\n`);
  fs.chmodSync(written, 0o755);
  return written;
}

/** Writes a file and tells the latest run, as the editor does. */
export async function save(w: World, file: string, content: string): Promise<void> {
  const project = await openProject(w.root, { installDir: PROJECT_ROOT, env: w.env, name: 'a test' });
  const before = w.has(file) ? Buffer.from(w.read(file)) : null;
  w.write(file, content);
  const [id = ''] = await runIds(project);
  await reportEdits(project, id, [{ path: file, before, after: Buffer.from(content) }]);
}

/** Writes a file as if an hour had passed. */
export function writeLater(w: World, file: string, content: string): void {
  const later = new Date(Date.now() + 3_600_000);
  fs.utimesSync(w.write(file, content), later, later);
}

/** Brings in a new file that a colleague has pushed. */
export function pull(w: World, file: string): void {
  const theirs = path.join(w.base, 'colleague');
  if (!fs.existsSync(theirs)) {
    w.git('clone', '-q', '.', theirs);
    w.git('remote', 'add', 'colleague', theirs);
  }
  w.outside(`colleague/${file}`, 'pulled\n');
  w.git('-C', theirs, 'add', file);
  w.git('-C', theirs, 'commit', '-qm', `Add ${file}`);
  w.git('pull', '-q', '--ff-only', 'colleague', 'main');
}

/** A check that passes once `condition` does, and the first time that it does, waits to be let go. */
export function slowCheck(w: World, condition: string) {
  const [reached, open] = [path.join(w.base, 'reached'), path.join(w.base, 'open')];
  const wait = `touch '${reached}'; while [ -d '${w.base}' ] && [ ! -e '${open}' ]; do sleep 0.05; done`;
  return {
    command: program(w, 'slow-check', `${condition} || exit 1\n${wait}`),
    reached: () => until(() => fs.existsSync(reached), 'the check'),
    open: () => fs.writeFileSync(open, ''),
  };
}

/** Runs a command while `git WORD` is replaced by `script`, in which `real` is that call and `$belay` is Belay's id. */
export async function withGitAt(w: World, word: string, script: string, ...args: string[]) {
  const [idFile, real] = [w.outside('belay.pid', ''), 'real() { /usr/bin/git "$@"; }'];
  const shim = program(
    w,
    'bin/git',
    `${real}\ncase " $* " in *" ${word} "*) belay=$(cat '${idFile}'); ${script};; esac\nreal "$@"`,
  );
  const { child, done } = w.start(...args);
  fs.writeFileSync(idFile, String(child.pid));
  return done.finally(() => fs.rmSync(shim));
}

export async function killedAt(w: World, when: 'before' | 'after', word: string, ...args: string[]): Promise<void> {
  const { code } = await withGitAt(w, word, `${when === 'after' ? 'real "$@"; ' : ''}kill -9 $belay; exit 1`, ...args);
  assert.equal(code, null, 'The command was not killed');
}
