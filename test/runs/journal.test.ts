import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { FORMAT_VERSION } from '../../src/runtime/store/journal';
import { exits, planning, succeeded, waitsFor, world } from '../support/world';

const lines = (edit: (all: string[]) => void) => (text: string) => {
  const all = text.split('\n');
  edit(all);
  return all.join('\n');
};

/** A run that waits for its plan to be approved, with `edit` made to its journal. */
async function pendingWith(edit: (text: string) => string) {
  const w = world(planning());
  const run = await w.belay('run', 'Make sum add', '--check', 'node --test');
  waitsFor(run, 'plan_approval');
  const file = path.join(w.runDir(run.id), 'journal.jsonl');
  fs.writeFileSync(file, edit(fs.readFileSync(file, 'utf8')));
  return { w, run, file };
}

describe('a journal', () => {
  const HARMLESS = {
    'a torn last line': (text) => `${text}{"v":1,"seq":99,"eve`,
    'zeros where a crash left its last line': (text) => `${text}\0\0\0\0\n`,
    'no final newline': (text) => text.trimEnd(),
    'Windows line ends': (text) => text.replaceAll('\n', '\r\n'),
  };
  for (const [what, edit] of Object.entries(HARMLESS)) {
    it(`with ${what} loses nothing`, async () => {
      const { w, run } = await pendingWith(edit);
      succeeded(await w.decide(run, 'plan_approval', 'approve'));
      exits(await w.belay('audit'), 0);
    });
  }

  const DAMAGE = {
    'an edited first line': [(text) => text.replace('Make sum add', 'Make sum fly'), /Line 1 .*hash does not match/],
    'an edited last line': [
      lines((all) => (all[all.length - 2] = all.at(-2).replace('approve', 'reject'))),
      /hash does not match/,
    ],
    'a missing line': [lines((all) => all.splice(1, 1)), /Line 2 .*does not follow/],
    'an unreadable line': [lines((all) => all.splice(2, 0, 'rubbish')), /Line 3 .*cannot be read/],
    'a newer format': [(text) => `${text}{"v":${FORMAT_VERSION + 1}}\n`, /newer Belay/],
  };
  for (const [what, [edit, why]] of Object.entries(DAMAGE)) {
    it(`with ${what} opens read-only, says why and fails its audit`, async () => {
      const { w, run, file } = await pendingWith(edit);
      const before = fs.readFileSync(file, 'utf8');
      const [status, audit, resume] = await Promise.all([w.belay('status'), w.belay('audit'), w.belay('resume')]);
      assert.match(status.reason, why);
      assert.deepEqual([status.code, audit.code, resume.code], [0, 1, 2]);
      exits(await w.belay('decide', run.id, 'D-1', 'approve'), 2);
      assert.equal(fs.readFileSync(file, 'utf8'), before);
    });
  }
});
