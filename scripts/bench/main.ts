// npm run bench -- [GROUP…] prints the table in docs/performance.md.
import os from 'node:os';
import { editor } from './editor';
import { history, manyTasks, memory, prompt } from './growth';
import { largeRepository, overhead, parallel } from './overhead';
import { proportion } from './proportion';

const GROUPS = {
  overhead,
  large: largeRepository,
  parallel,
  proportion,
  prompt,
  tasks: manyTasks,
  history,
  memory,
  editor,
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in GROUPS));
if (unknown) throw new Error(`There is no benchmark named ${unknown}. Choose from ${Object.keys(GROUPS).join(', ')}.`);

console.log(`${os.cpus().length} cores (${os.cpus()[0].model}), ${os.type()}, Node ${process.version}\n`);
console.log('| Measure | Medians | Ratio | Target | Met |\n| --- | --- | --- | --- | --- |');
for (const name of named.length > 0 ? named : Object.keys(GROUPS)) {
  for (const { measure, figures, ratio, target, met } of await GROUPS[name]()) {
    console.log(
      `| ${[measure, figures, ratio === null ? '' : `${ratio.toFixed(2)}x`, target, met === null ? '' : met ? 'yes' : 'no'].join(' | ')} |`,
    );
  }
}
