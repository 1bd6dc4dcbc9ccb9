// Chooses a few small journals that hold given types of event, from the engine's stories and its simulation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import Mocha from 'mocha';
import { audit } from '../../src/core/rules/audit';
import { simulate } from '../core/support/simulation';
import { Stage } from '../core/support/stage';
import { PROJECT_ROOT } from '../support/scratch';

/** What one more journal costs the suite, counted as if it were so many more bytes. */
const OVERHEAD_BYTES = 30_000;

const filesIn = (folder: string) =>
  fs.readdirSync(path.join(PROJECT_ROOT, folder)).map((name) => path.join(PROJECT_ROOT, folder, name));

/** All that a rule may record. */
export async function typesOfEvent(): Promise<string[]> {
  const modules = await Promise.all(filesIn('src/core/events').map((file) => import(pathToFileURL(file).href)));
  const tables = modules
    .flatMap(Object.entries)
    .filter(([name]) => name.endsWith('Events') && name !== 'retiredEvents');
  return ['run-started', ...tables.flatMap(([, table]) => Object.keys(table))];
}

/** Each journal is a list of lines, and each line a list of events. */
export async function fewestHolding(types: string[]) {
  const journals = types.length > 0 ? (await everyStage()).map(linesOf) : [];
  const wanted = new Set(types);
  const chosen = [];
  while (wanted.size > 0) {
    const best = journals.map((lines) => bestStart(lines, wanted)).reduce((a, b) => (b.worth > a.worth ? b : a));
    assert.ok(best.worth > 0, `No story in test/core records ${[...wanted].join(', ')}. Write one.`);
    chosen.push(best.lines.map(({ events }) => events));
    for (const { type } of chosen.at(-1).flat()) wanted.delete(type);
  }
  return chosen;
}

async function everyStage(): Promise<Stage[]> {
  const stages = new Set<Stage>();
  const { send } = Stage.prototype;
  Stage.prototype.send = function (input) {
    stages.add(this);
    return send.call(this, input);
  };
  const mocha = new Mocha({ reporter: 'dot', timeout: 0 });
  // Mocha's own loader would give the stories another copy of Stage.
  mocha.suite.emit('pre-require', globalThis, '', mocha);
  for (const file of filesIn('test/core'))
    if (/(?<!simulation)\.test\.ts$/.test(file)) await import(pathToFileURL(file).href);
  assert.equal(await new Promise((resolve) => mocha.run(resolve)), 0, 'the stories fail');
  simulate({ runs: 100, seed: 1 });
  return [...stages].filter(({ started, journal }) => audit(started, journal).every(({ ok }) => ok));
}

/** The events that follow from one input share its time. */
function linesOf({ started, journal }: Stage) {
  const lines = new Map<number, object[]>();
  for (const event of [started, ...journal]) lines.set(event.at, [...(lines.get(event.at) ?? []), event]);
  return [...lines.values()].map((events) => ({ events, bytes: JSON.stringify(events).length }));
}

/** The first lines of a journal are a journal too. These hold the most wanted types for their size. */
function bestStart(lines: ReturnType<typeof linesOf>, wanted: Set<string>) {
  const held = new Set<string>();
  let [best, bytes] = [{ worth: 0, lines: [] }, OVERHEAD_BYTES];
  for (const [index, line] of lines.entries()) {
    for (const { type } of line.events) if (wanted.has(type)) held.add(type);
    bytes += line.bytes;
    if (held.size / bytes > best.worth) best = { worth: held.size / bytes, lines: lines.slice(0, index + 1) };
  }
  return best;
}
