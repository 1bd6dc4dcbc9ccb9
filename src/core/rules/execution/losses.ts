// What a turn destroyed of the person's work. It holds the task until they have decided, whatever the worker replied.
import { listOf, oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import { nameOfLoss } from '../../model/lookup';
import type { Violation } from '../../model/readings';
import type { Run } from '../../model/run';
import type { Loss } from '../../model/steps';
import { inform } from '../common/moves';

export const WORK_LOST = 'work-lost';

function describe(loss: Loss): string {
  if (loss.kind === 'file') return `your uncommitted work in ${loss.path}`;
  const what = loss.kind === 'commit' ? `your commit ${loss.id.slice(0, 10)}` : 'your stash';
  return `${what} "${oneLine(loss.title, 80)}"`;
}

/** The notice is for a run that is stopped before it can ask. */
export function workLost(task: string, losses: Loss[]): Event[] {
  if (losses.length === 0) return [];
  const where = losses.map(
    (loss) => `${describe(loss)} (kept as ${loss.kind === 'file' ? `${loss.id}:${loss.path}` : loss.id})`,
  );
  return [{ type: 'work-lost', task, losses }, inform('work-lost', `Gone after a turn on ${task}: ${listOf(where)}.`)];
}

export function lossViolations(run: Run, task: string): Violation[] {
  return run.losses
    .filter((loss) => loss.task === task && !loss.wanted)
    .map((loss) => ({
      source: 'scope',
      rule: WORK_LOST,
      file: loss.kind === 'file' ? loss.path : null,
      line: null,
      quote: null,
      claim: `After this turn, ${describe(loss)} is gone, with nothing in its place`,
      items: [nameOfLoss(loss)],
    }));
}
