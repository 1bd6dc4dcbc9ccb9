// What to type next, for a run that is not going on by itself.
import { type Decision, optionsOf } from '../../core/model/decisions';
import { flagOf } from '../../core/model/limits';
import type { Outcome } from '../../core/model/run';
import type { RunView } from '../../core/views/status';
import { planFile } from '../../runtime/store/project';
import type { Session } from '../session';
import { detailLines } from './decision';
import { type Line, toned } from './lines';

type Suggest = Session['suggest'];
type Step = [purpose: string, ...words: string[]];

/** `resumeFlags` are those that a resume has to repeat. */
export function nextSteps(view: RunView, suggest: Suggest, resumeFlags: string[] = []): Line[] {
  const { run, driven, damage } = view;
  if (damage !== null) return [];
  const resume = ['resume', run.setup.id, ...resumeFlags];
  const questions = run.end ? [] : run.decisions.flatMap((decision) => question(view, decision, suggest));
  const goOn: Step[] = driven ? [] : [[questions.length > 0 ? 'Then go on' : 'To go on', ...resume]];
  const steps = run.end ? afterEnd(view, run.end.outcome, resume) : goOn;
  const lines = steps.flatMap(([purpose, ...words]) => [`${purpose}:`, toned('command', `  ${suggest(...words)}`)]);
  return [...questions, ...(lines.length > 0 ? ['', ...lines] : [])];
}

function question({ run, dir }: RunView, decision: Decision, suggest: Suggest): Line[] {
  const plan = decision.kind === 'plan_approval' ? [`  The plan is in ${planFile(dir)}`] : [];
  const choices = optionsOf(decision).flatMap(({ id, label, consequence, note }) => [
    toned('quiet', `  ${label}: ${consequence}`),
    toned('command', `    ${suggest('decide', run.setup.id, decision.id, id, ...(note ? ['--note', 'TEXT'] : []))}`),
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

function afterEnd({ run, dir }: RunView, outcome: Outcome, resume: string[]): Step[] {
  const { id } = run.setup;
  switch (outcome) {
    case 'planned':
      return [['To run the plan, as it is or edited', 'run', '--from', planFile(dir)]];
    case 'exhausted': {
      const limit = run.limitReached ?? 'max_iterations';
      return [['To go on with a higher limit', ...resume, flagOf(limit), String(Math.max(2 * run.limits[limit], 1))]];
    }
    case 'blocked':
      return [['To go on, tell the worker what you know', ...resume, '--note', 'TEXT']];
    case 'succeeded':
      if (run.changes.length === 0 || run.shipped.length > 0) return [];
      if (run.home !== 'checkout' && !run.endToEnd)
        return [['To bring the result into your checkout', 'ship', id, '--apply']];
      return [["To commit the run's changes", 'ship', id, '--commit']];
    case 'cancelled':
      return run.changes.length > 0 && run.home === 'checkout' ? [['To take its edits back', 'undo', id]] : [];
  }
}
