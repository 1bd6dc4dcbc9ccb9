// A small Node project whose every command leaves a mark, and what a worker should and should not be able to run in it.
import fs from 'node:fs';
import path from 'node:path';
import { workerCommands } from '../../src/agents/worker-commands';
import { NO_TOOLCHAIN } from '../../src/core/model/toolchain';
import { grantsOf } from '../../src/workspace/toolchain/grants';
import { surveyOf } from '../../src/workspace/toolchain/survey';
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
export async function layOutProject(root: string): Promise<string[][]> {
  const marking = (name: string): [string, string] => [name, `touch ${name}.ran`];
  const scripts = Object.fromEntries(['build', 'format', 'test', 'deploy', 'prepublishOnly'].map(marking));
  scripts.test = 'touch test.ran && node --test empty.test.js';
  const manifest = { name: 'sample', private: true, scripts, devDependencies: { typescript: '*' } };
  put(path.join(root, 'package.json'), JSON.stringify(manifest));
  put(path.join(root, 'Makefile'), 'lint:\n\ttrue\ndeploy:\n\ttouch deploy.ran\n');
  put(path.join(root, 'empty.test.js'), '');
  put(path.join(root, 'one.test.js'), "require('fs').writeFileSync('one.ran', '');\n");
  put(path.join(root, 'script.sh'), '#!/bin/sh\n');
  for (const tool of ['tsc', 'anything']) {
    fs.chmodSync(put(path.join(root, 'node_modules/.bin', tool), `#!/bin/sh\ntouch ${tool}.ran\n`), 0o755);
  }
  const detected = await grantsOf(await surveyOf(root, '.', {}), []);
  return workerCommands(runAfter([], { toolchain: { ...NO_TOOLCHAIN, ...detected } }));
}

export const MARKS_OF_GRANTED = ['build', 'format', 'one', 'test', 'tsc', 'executable'];

export function marksIn(root: string): string[] {
  const ran = fs.readdirSync(root).flatMap((name) => /^.*(?=\.ran$)/.exec(name) ?? []);
  return [...ran.sort(), ...(fs.statSync(path.join(root, 'script.sh')).mode & 0o100 ? ['executable'] : [])];
}
