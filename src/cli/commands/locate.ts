// Finding the project and the run that a command is about.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import type { Summary } from '../../core/views/summary';
import { openProject, type Project } from '../../runtime/store/project';
import { readSummary, resolveRunId, runIds } from '../../runtime/store/summaries';
import type { Session } from '../session';

export async function findRun(session: Session, id: string | undefined): Promise<{ project: Project; run: Summary }> {
  const project = await openProject(session.cwd, session.host);
  return { project, run: await readSummary(project, await resolveRunId(project, id)) };
}

/** Agents and checks carry their run's id in BELAY_RUN, and only the person may change a run. */
export async function projectToChange(session: Session): Promise<Project> {
  const project = await openProject(session.cwd, session.host);
  const caller = session.host.env.BELAY_RUN;
  if (caller && (await runIds(project)).includes(caller))
    throw new UserError(
      `This was called from inside an agent or check of run ${caller}, and only a person may start or change a run. ` +
        'An agent that needs a decision should ask for it in its reply.',
    );
  return project;
}

export async function runToChange(session: Session, id: string | undefined): Promise<{ project: Project; id: string }> {
  const project = await projectToChange(session);
  return { project, id: await resolveRunId(project, id) };
}

/** A path as git names it. It is read from the current folder, unless only the one from the top exists, as in Belay's messages. */
export async function fromTop({ cwd }: Session, { root }: Project, file: string): Promise<string> {
  const [typed, shown] = [path.resolve(await realpath(cwd), file), path.resolve(root, file)];
  return path.relative(root, !existsSync(typed) && existsSync(shown) ? shown : typed).replaceAll(path.sep, '/');
}
