// What follows from a finished step.
import { commandLine } from '../base/text';
import { after, type Event } from '../events/evolve';
import { nameOfLoss, placeOf } from '../model/lookup';
import type { Run } from '../model/run';
import type { Finished, Place } from '../model/steps';
import { stop } from '../rules/advance';
import { agentFinished } from '../rules/common/calls';
import { inform, abandon, halt } from '../rules/common/moves';
import { prepareFinished, artifactsFound, checkFinished } from '../rules/execution/checks';
import { deliveryApplied } from '../rules/execution/delivery';
import { examined } from '../rules/execution/existing-change';
import { taskAccepted } from '../rules/execution/judge';
import { goSerial, laneApplied, mergeFinished } from '../rules/execution/lanes';
import { branchSwitch, observed } from '../rules/execution/places';
import { replayFinished } from '../rules/execution/replay';
import { turnTaken } from '../rules/execution/turn';

export function stepFinished(run: Run, stepId: string, finished: Finished, at: number): Event[] {
  const sighting =
    finished.kind === 'observe'
      ? finished.result
      : finished.kind === 'check' || finished.kind === 'prepare'
        ? finished.result.after
        : undefined;
  const switched = sighting && 'place' in finished ? branchSwitch(run, finished.place, sighting) : undefined;
  if (sighting && switched) {
    // Whatever differs from the first sight of it was written while the run stood still.
    const left: Event[] = placeOf(run, 'checkout').strayed
      ? []
      : [{ type: 'branch-left', tree: sighting.tree, chosen: null }];
    return [...left, ...obstructed(run, switched)];
  }
  return [{ type: 'step-finished', stepId }, ...consequences(run, stepId, finished, at)];
}

/** Something outside the run is in its way, so it pauses until the person has seen to that. */
export function obstructed(run: Run, reason: string): Event[] {
  if (run.end) return [];
  return [
    ...abandon(run, run.steps),
    run.stopping === 'cancel' ? stop('cancel') : { type: 'run-paused', by: 'obstacle', reason },
  ];
}

function consequences(run: Run, stepId: string, step: Finished, at: number): Event[] {
  switch (step.kind) {
    case 'agent': {
      const events = agentFinished(run, stepId, step.call, step.result, at);
      return [...events, ...turnTaken(after(run, events), step.call)];
    }
    case 'wait':
      return [{ type: 'call-woken', key: step.key }];
    case 'observe':
      return observed(run, step.place, step.result);
    case 'check':
      return checkFinished(run, stepId, step);
    case 'prepare':
      return prepareFinished(run, stepId, step);
    case 'survey':
      return [{ type: 'checks-surveyed', survey: { ...step.result, stepId } }];
    case 'examine':
      return examined(run, step);
    case 'contrast':
      return [{ type: 'old-source-tried', tree: step.tree, claimed: step.claimed, contrast: step.result }];
    case 'probe':
      return [{ type: 'machine-probed', probe: step.result }];
    case 'inspect':
      return [{ type: 'work-inspected', task: step.task, tree: step.tree, inspection: step.result }];
    case 'replay':
      return replayFinished(run, step);
    case 'install': {
      const { place, install, result } = step;
      const failed =
        result.failure === null
          ? []
          : [
              inform(
                'install-failed',
                `${commandLine(install.command)} failed, and the checks ran without it: ${result.failure}`,
              ),
            ];
      return [
        { type: 'dependencies-installed', place, fingerprint: install.fingerprint },
        { type: 'evidence-expired' },
        ...failed,
      ];
    }
    case 'restore': {
      const { place, originals, hidden = [], losses, result } = step;
      if (!losses) return [{ type: 'files-restored', place, paths: [...Object.keys(originals), ...hidden] }];
      const notes = (result?.notes ?? []).map((text) => inform('work-recovered', text));
      return [{ type: 'losses-settled', losses: losses.map(nameOfLoss) }, ...notes];
    }
    case 'sync': {
      const { place, tree, result } = step;
      if (result.failure !== null) return setupFailed(run, place, result.failure);
      return [{ type: 'place-synced', place, tree }, ...artifactsFound(result.artifacts)];
    }
    case 'merge':
      return mergeFinished(run, step);
    case 'apply':
      return step.task === null ? deliveryApplied(run, step) : laneApplied(run, step.task, step.result.conflicts);
    case 'checkpoint': {
      const { name, tree, task } = step;
      return [{ type: 'checkpoint-written', name, tree, task }, ...(task === null ? [] : taskAccepted(run, task))];
    }
    case 'audit': {
      if (step.result.failures.length > 0)
        return [
          halt(
            `The audit failed: ${step.result.failures.join(' ')} The edits are kept. Start a new run to prove them.`,
          ),
        ];
      return [{ type: 'audit-passed', rounds: run.rounds.filter(({ result }) => result).length, tree: step.tree }];
    }
  }
}

function setupFailed(run: Run, place: Place, failure: string): Event[] {
  if (place !== run.home && run.lanes === 'untried') return goSerial(failure);
  return [halt(`The worktree could not be set up: ${failure} Mend that, then resume with a note.`)];
}
