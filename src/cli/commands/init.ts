import { UserError } from '../../core/base/errors';
import { commandLine, duration, oneLine } from '../../core/base/text';
import { initProject, type Trial } from '../../runtime/commands/init';
import { describeInit, levelOf } from '../../runtime/commands/init-outcome';
import { EXIT } from '../exit-codes';
import { STOP_SIGNALS } from '../follow';
import type { Session } from '../session';
import { indented, type Line, MARKS, table, toned } from '../text/lines';
import { projectToChange } from './locate';

export async function init(session: Session): Promise<number> {
  const { output, configFile } = session;
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS)
    process.on(signal, () => stop.abort(new UserError('Stopped. Nothing was written.')));
  const result = await initProject(await projectToChange(session), {
    signal: stop.signal,
    configFile,
    onProgress: ({ command }, trial) => output.log(trial ? [] : [`Running ${commandLine(command)}`]),
  });
  const trials = result.trials.map(({ durationMs, ...trial }) => ({ ...trial, duration_ms: durationMs }));
  const failures = result.trials.filter((trial) => levelOf(trial) === 'fail' && trial.excerpt !== '');
  output.result({ ...result, trials }, [
    ...table(result.trials.map(rowOf)),
    ...failures.flatMap(({ command, excerpt }) => ['', `${commandLine(command)}:`, ...indented(excerpt.trimEnd())]),
    '',
    ...describeInit(result),
  ]);
  return EXIT.ok;
}

function rowOf(trial: Trial): Line[] {
  const { id, command, durationMs, summary } = trial;
  return [MARKS[levelOf(trial)], id, commandLine(command), duration(durationMs), toned('quiet', oneLine(summary))];
}
