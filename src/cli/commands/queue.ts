// `queue` and its subcommands.
import { UserError } from '../../core/base/errors';
import { listOf, plural } from '../../core/base/text';
import type { Limits } from '../../core/contract/contract';
import type { Setup } from '../../core/model/setup';
import { listIssues } from '../../runtime/github/issues';
import { cancelQueue, detachQueue, queueLogFile, stopQueue } from '../../runtime/queue/control';
import { addToQueue, queuedIssues, removeFromQueue, whyNotQueue } from '../../runtime/queue/edit';
import { type Queue, readQueue } from '../../runtime/queue/view';
import { workQueue } from '../../runtime/queue/work';
import { openProject, type Project } from '../../runtime/store/project';
import { EXIT } from '../exit-codes';
import { STOP_SIGNALS } from '../follow';
import type { Session } from '../session';
import type { Line } from '../text/lines';
import { readingLines } from '../text/opening';
import { queueAdvice, queueJson, queueLines } from '../text/queue';
import { requestOf, type RunFlags, withIssue } from './drive';
import { projectToChange } from './locate';

export interface AddFlags extends RunFlags {
  after?: string;
  label?: string;
}

export interface WorkFlags {
  detach?: boolean;
  wait?: boolean;
  pr?: boolean;
  maxCost?: number;
}

async function show(session: Session, project: Project, before: Line[] = []): Promise<Queue> {
  const queue = await readQueue(project);
  session.output.result(queueJson(queue), [...before, ...queueLines(queue)]);
  session.output.log(queueAdvice(queue, session.suggest));
  return queue;
}

export async function list(session: Session): Promise<number> {
  await show(session, await openProject(session.cwd, session.host));
  return EXIT.ok;
}

export async function add(
  session: Session,
  goal: string | undefined,
  flags: AddFlags,
  limits: Partial<Limits>,
): Promise<number> {
  const { label, issue, after } = flags;
  const project = await projectToChange(session);
  const request = { ...(await requestOf(session, goal, flags)), limits };
  const refusal = flags.tick
    ? 'The queue never touches the checkout, and --tick would. Leave it out.'
    : whyNotQueue(request);
  if (refusal !== null) throw new UserError(refusal);
  if (label !== undefined && [issue, request.goal, request.from].some((given) => given !== undefined))
    throw new UserError('--label takes each goal from an issue. Leave out the goal, the file or --issue.');

  const added: string[] = [];
  const showFirst = (setup: Setup): void => session.output.log(added.length === 0 ? readingLines(setup) : []);
  for (const reference of label === undefined ? [issue] : await labelled(session, project, label)) {
    added.push(await addToQueue(project, await withIssue(session, project, request, reference), after, showFirst));
    if (label !== undefined) session.output.log([`Added #${reference ?? ''}`]);
  }
  const none = `No open issue that is not queued already has the label "${label ?? ''}".`;
  await show(session, project, [added.length > 0 ? `Added ${listOf(added, 20)}.` : none, '']);
  return EXIT.ok;
}

/** Without those that are queued, so that the command can be repeated. */
async function labelled({ output }: Session, project: Project, label: string): Promise<string[]> {
  if (label.trim() === '') throw new UserError('The label is empty. Name the label of the issues to add.');
  const queued = await queuedIssues(project);
  const issues = await listIssues(project, label, { onWait: (text) => output.log([text]) });
  return issues.filter(({ url }) => !queued.includes(url)).map(({ number }) => String(number));
}

export async function remove(session: Session, items: string[], finished: boolean): Promise<number> {
  if (finished === items.length > 0) throw new UserError('Name the items to remove, or give --finished.');
  const project = await projectToChange(session);
  const removed = await removeFromQueue(project, finished ? 'finished' : items);
  await show(session, project, [`Removed ${plural(removed.length, 'item')}. Runs and branches are kept.`, '']);
  return EXIT.ok;
}

export async function work(session: Session, { detach, wait, pr, maxCost }: WorkFlags): Promise<number> {
  const { output, configFile, debug } = session;
  const project = await projectToChange(session);
  const options = { pr, maxCost, configFile, debug };
  if (detach) {
    const pid = await detachQueue(project, options);
    await show(session, project, [
      `Process ${pid} is working through the queue. Its log is ${queueLogFile(project)}`,
      '',
    ]);
    return EXIT.ok;
  }
  // Only a detached driver has a channel to its parent.
  const host = process.send ? { ...project.host, name: 'Belay in the background' } : project.host;
  const { paused } = await workQueue(
    { ...project, host },
    {
      ...options,
      wait: wait ? 'always' : output.terminal ? 'for-phone' : undefined,
      onStart() {
        for (const signal of STOP_SIGNALS) process.on(signal, () => void stopQueue(project, 'pause'));
        // Whoever detached this process waits to hear that it has begun.
        process.send?.('started', () => undefined);
      },
      onNews: (item, text) => output.log([item === null ? text : `${item}  ${text}`]),
    },
  );
  if (!output.json) output.log(['']);
  const { items } = await show(session, project);
  if (items.every(({ standing }) => standing === 'done')) return EXIT.ok;
  return paused || items.some(({ standing }) => standing === 'open') ? EXIT.waiting : EXIT.blocked;
}

export async function stop(session: Session, how: 'pause' | 'cancel'): Promise<number> {
  const project = await projectToChange(session);
  await (how === 'pause' ? stopQueue(project, how) : cancelQueue(project));
  await show(session, project, [
    how === 'pause' ? 'The queue is stopped.' : 'Cancelled. The edits made so far are kept.',
    '',
  ]);
  return EXIT.ok;
}
