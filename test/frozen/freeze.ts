// Freezes a journal of each preset, in mid-review and finished: npx tsx test/frozen/freeze.ts
// Run it once for each new format version. The files of earlier versions are never changed or removed.
import fs from 'node:fs';
import path from 'node:path';
import { FORMAT_VERSION } from '../../src/runtime/store/journal';
import { exits, succeeded, type World } from '../support/world';
import { driveToTheEnd, frozenWorld, SCENES, SCRIPT } from './scenes';

const folder = path.join(import.meta.dirname, 'fixtures', `v${FORMAT_VERSION}`);
fs.mkdirSync(path.dirname(folder), { recursive: true });
fs.mkdirSync(folder);

async function freeze(w: World, name: string): Promise<void> {
  const { id, state, outcome, tree, assurance, usage, tasks, checks, findings, decisions, json } =
    await w.belay('status');
  const status = { id, state, outcome, tree, assurance, usage, tasks, checks, findings, decisions };
  fs.copyFileSync(path.join(w.runDir(id), 'journal.jsonl'), path.join(folder, `${name}.jsonl`));
  fs.writeFileSync(path.join(folder, `${name}.json`), `${JSON.stringify(status, null, 2)}\n`);
  if (name === 'plan-finished') fs.copyFileSync(json.plan, path.join(folder, 'plan.md'));
}

for (const [preset, { args, answers }] of Object.entries(SCENES)) {
  const w = frozenWorld({ ...SCRIPT, reviewer: [{ hold: 'review' }, ...SCRIPT.reviewer] });
  let driver = w.start(...args(w));
  for (const [kind, option] of answers) {
    const { id, decisions } = await driver.done;
    exits(await w.belay('decide', id, decisions.find((decision) => decision.kind === kind).id, option), 0);
    driver = w.start('resume');
  }
  await w.held('review');
  driver.child.kill('SIGKILL');
  await driver.done;
  await freeze(w, `${preset}-interrupted`);
  succeeded(await driveToTheEnd(w));
  await freeze(w, `${preset}-finished`);
}
