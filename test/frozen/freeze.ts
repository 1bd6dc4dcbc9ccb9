// Freezes journals of the current format: npm run build && npx tsx test/frozen/freeze.ts
// It only ever adds files. Run it for each new format version, and again before a release that has new types of event.
import fs from 'node:fs';
import path from 'node:path';
import { FORMAT_VERSION } from '../../src/runtime/store/journal';
import { exits, succeeded, type World } from '../support/world';
import { fewestHolding, typesOfEvent } from './cover';
import { driveToTheEnd, frozenWorld, SCENES, SCRIPT } from './scenes';
import { restored, sealed, statesOf, storiesIn, typesIn } from './stories';

const folder = path.join(import.meta.dirname, 'fixtures', `v${FORMAT_VERSION}`);
const storyFolder = path.join(folder, 'stories');

const save = (file: string, value: unknown) => fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

/** The status without what depends on where it is opened, and without Belay's own wording. */
async function statusIn(w: World) {
  const { json } = await w.belay('status');
  const { id, state, outcome, tree, assurance, usage, checks, findings, criteria } = json;
  const tasks = json.tasks.map((task) => ({ id: task.id, status: task.status }));
  const decisions = json.decisions.map((decision) => ({ id: decision.id, kind: decision.kind }));
  const { proof } = statesOf(json);
  return { id, state, outcome, tree, assurance, usage, tasks, checks, findings, decisions, criteria, proof };
}

async function freezeRun(w: World, name: string): Promise<void> {
  const status = await statusIn(w);
  fs.copyFileSync(path.join(w.runDir(status.id), 'journal.jsonl'), path.join(folder, `${name}.jsonl`));
  save(path.join(folder, `${name}.json`), status);
}

async function freezePreset(preset: string): Promise<void> {
  const { args, answers } = SCENES[preset];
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
  await freezeRun(w, `${preset}-interrupted`);
  if (preset !== 'plan') return;
  const closed = await driveToTheEnd(w);
  succeeded(closed);
  await freezeRun(w, 'plan-finished');
  fs.copyFileSync(closed.json.plan, path.join(folder, 'plan.md'));
}

async function freezeStories(): Promise<void> {
  const earlier = storiesIn(storyFolder);
  const held = typesIn(earlier);
  const missing = (await typesOfEvent()).filter((type) => !held.includes(type));
  for (const [index, lines] of (await fewestHolding(missing)).entries()) {
    const name = `simulated-${String(earlier.length + index + 1).padStart(2, '0')}`;
    const journal = sealed(lines.map((events, i) => ({ v: FORMAT_VERSION, seq: i + 1, events })));
    const { w } = restored(storyFolder, { journal, status: { id: lines[0][0].setup.id } });
    const { ok, items } = (await w.belay('audit')).json;
    const audit = { ok, items: items.map((item) => ({ name: item.name, ok: item.ok })) };
    save(path.join(storyFolder, `${name}.json`), { status: await statusIn(w), audit });
    fs.writeFileSync(path.join(storyFolder, `${name}.jsonl`), journal);
  }
  save(path.join(folder, 'event-types.json'), typesIn(storiesIn(storyFolder)));
}

if (!fs.existsSync(folder)) {
  fs.mkdirSync(storyFolder, { recursive: true });
  for (const preset of Object.keys(SCENES)) await freezePreset(preset);
}
await freezeStories();
