// A person edits, saves, pulls and kills beside a run in place, in an order that a seed decides.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { pull, save, slowCheck, writeLater } from '../support/person';
import { DONE, exits, isAlive, type Started, succeeded, until, type World, world } from '../support/world';

/** FUZZ_SEED and FUZZ_RUNS try others. */
const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 14), numRuns: Number(process.env.FUZZ_RUNS ?? 4) };
const TURNS = [1, 2, 3];
/** The person's lines lie between the worker's, in one file. */
const SHARED = Array.from({ length: 12 }, (_, slot) => `slot ${slot}\n.\n.\n`).join('');
const RUN = ['run', 'Fill the slots', '--preset', 'quick', '--no-review'];

const inTurn = fc.array(fc.constantFrom('type', 'save', 'new file', 'pull'), { maxLength: 3 });
const afterIt = fc.constantFrom('nothing', 'pause', 'kill');
const days = fc.record({ turns: fc.tuple(...TURNS.map(() => fc.tuple(inTurn, afterIt))), isDirty: fc.boolean() });

/** Keeps count of all that is the person's: a file, and a line that it must still have. */
function personIn(w: World) {
  const lines: [file: string, line: string][] = [];
  const freeSlots = [0, 1, 3, 4, 6, 7, 9, 10, 11];
  const own = (file: string, line = `mine ${lines.length}\n`): string => (lines.push([file, line]), line);
  const typed = (): string => {
    const slot = freeSlots.shift();
    const text = w.read('shared.txt');
    return slot === undefined ? text : text.replace(`slot ${slot}\n`, own('shared.txt'));
  };
  const fresh = (): string => `file-${lines.length}.txt`;
  const deeds = {
    type: () => save(w, 'shared.txt', typed()),
    save: () => save(w, 'shared.txt', w.read('shared.txt')),
    'new file': (file = fresh()) => save(w, file, own(file)),
    pull: (file = fresh()) => (own(file, 'pulled\n'), pull(w, file)),
    edit: () => void w.write('shared.txt', typed()),
    write: (file = fresh()) => void w.write(file, own(file)),
    'write later': (file = fresh()) => writeLater(w, file, own(file)),
  };
  return { lines, deeds };
}

describe('a run beside a person', () => {
  for (const [index, { turns, isDirty }] of fc.sample(days, SEEDED).entries()) {
    it(`undoes no byte of theirs and ships every line of its own: day ${index + 1}, ${turns.flat(2).join(', ')}`, async () => {
      const w = world({}, { files: { 'shared.txt': SHARED, 'notes.txt': '' } });
      const { lines, deeds } = personIn(w);
      const check = slowCheck(w, 'grep -q "worker 3" shared.txt');
      const stepOf = (turn: number, hold?: string) => ({
        run: ['sed', '-i', `s/^slot ${3 * turn - 1}$/worker ${turn}/`, 'shared.txt'],
        write: { [`made-${turn}.txt`]: 'made\n' },
        hold,
        reply: turn === TURNS.length ? DONE : { status: 'continue', summary: 'More to do.' },
      });
      // A turn that is stopped is taken again.
      w.script({
        worker: TURNS.flatMap((turn) => [
          stepOf(turn, `turn ${turn}`),
          ...(turns[turn - 1]?.[1] === 'nothing' ? [] : [stepOf(turn)]),
        ]),
      });
      if (isDirty) deeds.edit();

      let driver: Started = w.start(...RUN, '--check', check.command, '--max-stalls', '9');
      for (const [at, [during, stop]] of turns.entries()) {
        await w.held(`turn ${at + 1}`);
        for (const deed of during) await deeds[deed]();
        if (stop === 'nothing') {
          w.release(`turn ${at + 1}`);
          continue;
        }
        const worker = w.calls('worker').at(-1)?.pid ?? 0;
        if (stop === 'pause') exits(await w.belay('pause'), 0);
        else driver.child.kill('SIGKILL');
        await driver.done;
        await until(() => !isAlive(worker), 'the worker to end');
        deeds[stop === 'pause' ? 'edit' : 'write later']();
        driver = w.start('resume');
      }
      await check.reached();
      w.write('notes.txt', 'mine, during the check\n');
      lines.push(['notes.txt', 'mine, during the check\n']);
      check.open();
      succeeded(await driver.done);
      deeds.edit();
      deeds.write();

      exits(await w.belay('ship', '--branch', 'result'), 0);
      const shipped = w.git('show', '--format=', '--unified=0', 'result').match(/^\+(?!\+).*/gm);
      assert.deepEqual(shipped, ['+made', '+made', '+made', '+worker 1', '+worker 2', '+worker 3']);

      exits(await w.belay('undo'), 0);
      assert.deepEqual(
        lines.filter(([file, line]) => !w.has(file) || !w.read(file).includes(line)),
        [],
      );
      assert.deepEqual(
        [/worker/.test(w.read('shared.txt')), TURNS.some((turn) => w.has(`made-${turn}.txt`))],
        [false, false],
      );
    });
  }
});
