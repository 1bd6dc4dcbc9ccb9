// A small Node project whose every command leaves a mark, and what a worker should and should not be able to run in it.
import fs from 'node:fs';
import path from 'node:path';
import { workerCommands } from '../../src/agents/worker-commands';
import { NO_TOOLCHAIN } from '../../src/core/model/toolchain';
import { put } from '../support/scratch';
import { runAfter } from '../unit/packets/sample';

export const GRANTED = [
  'npm run build',
  'npm run format',
  'npx tsc',
  'node --test one.test.js',
  'npm run test',
  'chmod +x script.sh',
];
export const REFUSED = ['npm publish', 'node -e 1', 'npx anything', 'npm run deploy', 'make lint deploy'];

/** Returns the commands that a run in it would grant. */
export function layOutProject(root: string): string[][] {
  const marking = (name: string): [string, string] => [name, `touch ${name}.ran`];
  const scripts = Object.fromEntries(['build', 'format', 'test', 'deploy', 'prepublishOnly'].map(marking));
  put(path.join(root, 'package.json'), JSON.stringify({ name: 'sample', private: true, scripts }));
  put(path.join(root, 'one.test.js'), "require('fs').writeFileSync('one.ran', '');\n");
  put(path.join(root, 'script.sh'), '#!/bin/sh\n');
  for (const tool of ['tsc', 'anything']) {
    fs.chmodSync(put(path.join(root, 'node_modules/.bin', tool), `#!/bin/sh\ntouch ${tool}.ran\n`), 0o755);
  }
  const grants = ['npm run format', 'npm run test', 'npx tsc', 'node --test', 'make lint'].map((line) =>
    line.split(' '),
  );
  const run = runAfter([], { toolchain: { ...NO_TOOLCHAIN, grants } });
  run.setup.settings.prepare = [['npm', 'run', 'build']];
  return workerCommands(run);
}

export const MARKS_OF_GRANTED = ['build', 'format', 'one', 'test', 'tsc', 'executable'];

export function marksIn(root: string): string[] {
  const ran = fs.readdirSync(root).flatMap((name) => /^.*(?=\.ran$)/.exec(name) ?? []);
  return [...ran.sort(), ...(fs.statSync(path.join(root, 'script.sh')).mode & 0o100 ? ['executable'] : [])];
}
