// What to type next, for a run that is not going on by itself.
import { flagOf } from '../../core/model/limits';
import type { DecisionView, Summary } from '../../core/views/summary';
import { planFile } from '../../runtime/store/project';
import type { Session } from '../session';
import { detailLines } from './decision';
import { type Line, toned } from './lines';

type Suggest = Session['suggest'];
type Step = [purpose: string, ...words: string[]];

/** `resumeFlags` are those that a resume has to repeat. */
export function nextSteps(run: Summary, suggest: Suggest, resumeFlags: string[] = []): Line[] {
  const questions = run.actions.includes('decide') ? run.decisions.flatMap((it) => question(run, it, suggest)) : [];
  const steps = run.actions.includes('resume') ? [wayOn(run, resumeFlags)] : afterTheEnd(run);
  const lines = steps.flatMap(([purpose, ...words]) => [`${purpose}:`, toned('command', `  ${suggest(...words)}`)]);
  return [...questions, ...(lines.length > 0 ? ['', ...lines] : [])];
}

function question(run: Summary, decision: DecisionView, suggest: Suggest): Line[] {
  const plan = decision.kind === 'plan_approval' ? [`  The plan is in ${planFile(run.dir)}`] : [];
  const choices = decision.choices.flatMap(({ id, label, consequence, note }) => [
    toned('quiet', `  ${label}: ${consequence}`),
    toned('command', `    ${suggest('decide', run.id, decision.id, id, ...(note ? ['--note', 'TEXT'] : []))}`),
  ]);
  return [
    '',
    toned('attention', `${decision.id}: ${decision.question}`),
    ...detailLines(decision),
    ...plan,
    '',
    ...choices,
  ];
}

function wayOn({ id, end, decisions, budget }: Summary, flags: string[]): Step {
  const resume = ['resume', id, ...flags];
  if (!end) return [decisions.length > 0 ? 'Then go on' : 'To go on', ...resume];
  if (!end.limit) return ['To go on, tell the worker what you know', ...resume, '--note', 'TEXT'];
  return ['To go on with a higher limit', ...resume, flagOf(end.limit), String(budget.room[end.limit].suggested)];
}

function afterTheEnd({ id, dir, actions, standing, shipped, isInPlace, redo, findings, next }: Summary): Step[] {
  if (next !== null) return [['To see the run that goes on from it', 'status', next]];
  if (actions.includes('more') && findings.some(({ source, isOpen }) => source === 'person' && isOpen))
    return [['To have your comments addressed', 'more', '--run', id]];
  if (actions.includes('launch')) return [['To run the plan, as it is or edited', 'run', '--from', planFile(dir)]];
  if (actions.includes('ship') && shipped.length === 0) {
    const ship: Step = actions.includes('apply')
      ? ['To bring the result into your checkout', 'ship', id, '--apply']
      : ["To commit the run's changes", 'ship', id, '--commit'];
    return [ship, ['To ask for more', 'more', 'TEXT', '--run', id]];
  }
  if (!actions.includes('undo')) return [];
  if (redo !== null) return [['To take the undo back', 'undo', id, '--to', redo]];
  return standing === 'cancelled' && isInPlace ? [['To take its edits back', 'undo', id]] : [];
}
