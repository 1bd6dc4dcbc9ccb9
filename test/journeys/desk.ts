// One window on one repository, for journeys that each start from a clean slate.
import { photographFailure, startWorkbench, type Workbench, type WorkbenchOptions } from '../support/workbench';
import { PROJECT, type Script, TEST, type World, world } from '../support/world';
import { SETTINGS, tidy } from './journey';

/** It passes from the start, so that no journey is asked about a failing baseline. */
export const GREEN_TEST = TEST.replace('2, 3', '5, 0');

export interface Desk extends Workbench {
  w: World;
  /** Each journey's script starts from its first step. */
  script(steps: Script): void;
}

/** Adds its hooks to the suite that calls it. The window's parts are there once the first of them has run. */
export function openDesk(prepare: (w: World) => Promise<Pick<WorkbenchOptions, 'env' | 'extensions'>>): Desk {
  const w = world({}, { files: { ...PROJECT, 'test/sum.test.js': GREEN_TEST } });
  const start = w.git('rev-parse', 'HEAD').trim();
  const script = (steps: Script): void => {
    w.outside('stage/calls.jsonl', '');
    w.script(steps);
  };
  const desk = { w, script } as Desk;
  before(async function () {
    this.timeout(0);
    Object.assign(
      desk,
      await startWorkbench({ folder: w.root, env: w.env, settings: SETTINGS, ...(await prepare(w)) }),
    );
  });
  after(() => desk.stop?.());
  afterEach(async function () {
    await photographFailure(desk, this.currentTest);
    if (this.currentTest?.state === 'failed') await w.belay('cancel');
    await tidy(desk);
    w.git('reset', '-q', '--hard', start);
    w.git('clean', '-qfd');
    w.configure({});
  });
  return desk;
}
