// `more` and `comment`: going on from a result.
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Limits } from '../../core/contract/contract';
import { statusOf } from '../../core/views/status-json';
import { commentOn } from '../../runtime/commands/comment';
import { continueRun } from '../../runtime/commands/more';
import { readSummary } from '../../runtime/store/summaries';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { nextSteps } from '../text/next-steps';
import { driveNew } from './drive';
import { fromTop, runToChange } from './locate';

export async function more(
  session: Session,
  run: string | undefined,
  text: string | undefined,
  limits: Partial<Limits>,
): Promise<number> {
  const { project, id } = await runToChange(session, run);
  return driveNew(session, project, await continueRun(project, id, { text, limits }));
}

export async function comment(
  session: Session,
  given: string | undefined,
  place: string,
  text: string,
): Promise<number> {
  const [, named, line] = /^(.+?):(\d+)(?::\d+)?$/s.exec(place) ?? [];
  if (named === undefined)
    throw new UserError(`"${place}" names no line. Give a file and a line, as in src/csv.js:12.`);
  const { project, id } = await runToChange(session, given);
  const { workdir } = await readSummary(project, id);
  const inWorktree = path.isAbsolute(named) && named.startsWith(workdir + path.sep);
  const file = inWorktree
    ? path.relative(workdir, named).replaceAll(path.sep, '/')
    : await fromTop(session, project, named);
  const run = await commentOn(project, id, [{ file, line: Number(line), text }]);
  const { id: finding, where } = run.findings.at(-1) ?? {};
  session.output.result(statusOf(run), [
    `Recorded as ${finding ?? ''}, on ${where ?? ''}.`,
    ...nextSteps(run, session.suggest),
  ]);
  return EXIT.ok;
}
