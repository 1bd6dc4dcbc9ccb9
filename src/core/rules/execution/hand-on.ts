// A task that stalls goes to the next agent in `escalation` before it blocks.
import { clip, oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import type { Run } from '../../model/run';
import type { TaskState } from '../../model/work-state';
import { inform } from '../common/moves';
import { nextTurn } from './progress';

const TOLD_TURNS = 5;
const TOLD_CHARS = 600;

/** The verdict on a turn, with a change of agent in place of a stall that would block the task. */
export function handOnStall(run: Run, task: TaskState, verdict: Event[]): Event[] {
  return verdict.flatMap((event) =>
    event.type === 'task-blocked' && event.stalled ? (handOn(run, task, event.reason) ?? event) : event,
  );
}

function handOn(run: Run, task: TaskState, reason: string): Event[] | undefined {
  const { id } = task.spec;
  const { escalation = [] } = run.setup.settings;
  const attempts = run.attempts.filter(({ call, startedAt }) => call.task === id && startedAt >= (task.startedAt ?? 0));
  const workers = attempts.filter(({ call }) => call.role === 'worker').map(({ call }) => call.agent);
  // The list goes from weaker to stronger, so nothing before an agent that has had its chance is worth a try.
  const agent = escalation[escalation.findLastIndex((each) => workers.includes(each)) + 1];
  if (agent === undefined) return undefined;

  const stalled = workers.at(-1) ?? run.roles.worker;
  const tried = attempts.flatMap(({ call, result }) => {
    const reply = result === 'replied' ? run.calls[call.key]?.answer?.reply : undefined;
    if (reply && 'hypothesis' in reply) return `- A diagnosis: ${oneLine(reply.hypothesis, TOLD_CHARS)}`;
    return reply && 'status' in reply ? `- ${call.agent}: ${oneLine(reply.summary, TOLD_CHARS)}` : [];
  });
  const feedback = [
    `You take this task over from ${stalled}, which stalled. ${clip(reason, 2000)}`,
    'What was tried, oldest first:',
    ...tried.slice(-TOLD_TURNS),
    'Those edits are still in the files. Keep what is sound, and find another way for the rest.',
  ].join('\n');
  return [
    { type: 'task-handed-on', task: id, agent },
    nextTurn(task, feedback),
    inform('agent-switched', `${agent} took over task ${id} from ${stalled}, which stalled: ${oneLine(reason)}`),
  ];
}
