// Asking an agent, and what happens when it fails to answer.
import { required } from '../../base/errors';
import { oneLine } from '../../base/text';
import { after, type Event } from '../../events/evolve';
import { spentBudget } from '../../model/limits';
import { stepsIn } from '../../model/lookup';
import type { Reply } from '../../model/replies';
import type { Run } from '../../model/run';
import type { Role } from '../../model/setup';
import type { AgentAnswer, AgentFault, AgentResult, Call } from '../../model/steps';
import { hasSpentItsShare } from './budget';
import { inform, ask, closeGate, reach, WAIT } from './moves';
import { replyProblems } from './reply-rules';
import { isDelay, replaceStandIn, waitOut } from './waiting';

const REVIEW_ROLES: Role[] = ['reviewer', 'self_reviewer', 'plan_reviewer'];

export type CallTo<R extends Role> = Call & { role: R };
export type AnswerOf<R extends Role> = Omit<AgentAnswer, 'reply'> & { reply: Reply<R>; call: Call };

export function callTo<R extends Role>(
  run: Run,
  role: R,
  key: string,
  more: Partial<Omit<Call, 'role'>> = {},
): CallTo<R> {
  const agent = run.calls[key]?.fallback ?? more.agent ?? run.roles[role];
  const nothing = { task: null, step: null, lens: null, topic: null, thread: null, findings: [] };
  return { key, role, place: run.home, readOnly: true, ...nothing, ...more, agent };
}

export function answerTo<R extends Role>(run: Run, call: CallTo<R>): AnswerOf<R> | undefined {
  // The adapters parse a reply with the schema of the call's role.
  return (run.calls[call.key]?.answer ?? undefined) as AnswerOf<R> | undefined;
}

export function isUnderWay(run: Run, key: string): boolean {
  return run.steps.some(({ work }) =>
    work.kind === 'agent' ? work.call.key === key : work.kind === 'wait' && work.key === key,
  );
}

/** Gets an unanswered call made, as soon as the budget, the quota and its folder allow. */
export function consult(run: Run, call: Call): Event[] {
  if (isUnderWay(run, call.key) || awaitsPerson(run, call)) return WAIT;
  const spent = spentBudget(run);
  if (spent) return reach(run, spent);
  // An agent that stops itself at the budget may report a little less than it.
  if (run.limitReached === 'max_cost') return WAIT;
  if (hasSpentItsShare(run, call.key) && run.steps.some(({ work }) => work.kind === 'agent')) return WAIT;
  const until = run.calls[call.key]?.waitUntil;
  if (until) return [{ type: 'step-started', work: { kind: 'wait', key: call.key, until } }];
  const mayShare = stepsIn(run, call.place).every(
    ({ work }) => work.kind === 'agent' && work.call.task === null && call.task === null,
  );
  return mayShare ? [{ type: 'step-started', work: { kind: 'agent', call } }] : WAIT;
}

/** For calls that go on side by side. Satisfied once this one has been answered. */
export function untilAnswered(run: Run, call: Call): Event[] | undefined {
  return run.calls[call.key]?.answer ? undefined : consult(run, call);
}

export function lastCall(run: Run, key: string): Call | undefined {
  return run.attempts.findLast(({ call }) => call.key === key)?.call;
}

/** One crash may be that call's own. A second, or a fault of the agent itself, holds every call to that agent. */
function awaitsPerson(run: Run, call: Call): boolean {
  const keys = run.decisions.flatMap(({ kind, subject }) => (kind === 'agent_unavailable' ? [subject.call] : []));
  if (keys.includes(call.key)) return true;
  const failed = keys.filter((key) => lastCall(run, key)?.agent === call.agent);
  return (
    failed.length > 1 ||
    failed.some((key) =>
      ['auth', 'missing', 'rate_limit', 'outage'].includes(run.calls[key]?.faults.at(-1)?.kind ?? ''),
    )
  );
}

export function agentFinished(run: Run, stepId: string, call: Call, result: AgentResult, at: number): Event[] {
  const metered: Event = { type: 'spend-metered', stepId, spend: result.spend };
  const fault = 'fault' in result ? result.fault : faultIn(call, result.answer.reply);
  if (!fault) {
    if (!('answer' in result)) return [];
    const { answer } = result;
    return [metered, { type: 'agent-replied', stepId, answer }, ...aboutEffort(run, call, answer)];
  }
  const events: Event[] = [metered, { type: 'agent-faulted', stepId, fault }];
  if (call.role === 'worker' && fault.kind !== 'missing') events.push(...closeGate(run, call.task));
  // What a thread holds after a failed call is unknown, so the next call starts afresh with the whole packet.
  if (call.thread && run.threads[call.thread] && !isDelay(fault.kind))
    events.push({ type: 'thread-dropped', thread: call.thread });
  return [...events, ...respond(after(run, events), call, fault, at)];
}

function aboutEffort(run: Run, { agent }: Call, { refusedEffort, effort }: AgentAnswer): Event[] {
  if (!refusedEffort) return [];
  const text = `${agent}'s model refused the effort ${refusedEffort}, so it ran at ${effort ?? 'its own'}.`;
  return run.notices.some((notice) => notice.text === text) ? [] : [inform('effort-lowered', text)];
}

function faultIn(call: Call, reply: Reply): AgentFault | undefined {
  if ('verdict' in reply && reply.verdict === 'could_not_review') {
    return { kind: 'crash', message: `It could not review: ${reply.summary || 'it gave no reason.'}`, retryAt: null };
  }
  const problems = replyProblems(call, reply);
  return problems.length > 0 ? { kind: 'invalid', message: problems.join('\n'), retryAt: null } : undefined;
}

/** With no events, the call is simply made again. */
function respond(run: Run, call: Call, fault: AgentFault, at: number): Event[] {
  if (spentBudget(run)) return [];
  const { faults, fallback } = required(run.calls[call.key], 'a call that faulted');
  const count = (...kinds: AgentFault['kind'][]): number => faults.filter(({ kind }) => kinds.includes(kind)).length;
  switch (fault.kind) {
    case 'budget':
      return hasSpentItsShare(run, call.key) ? [] : [{ type: 'limit-reached', limit: 'max_cost' }];
    case 'auth':
    case 'missing':
      return replaceStandIn(run, call, fault, at) ?? [unavailable(run, call, fault.message)];
    case 'rate_limit':
    case 'outage': {
      const way = waitOut(run, call, fault, fault.kind, at);
      return typeof way === 'string' ? [unavailable(run, call, way)] : way;
    }
    case 'crash':
    case 'timeout':
    case 'invalid':
    case 'lost_thread': {
      const crashes =
        count('crash', 'timeout') + Math.max(0, count('invalid') - 1) + Math.max(0, count('lost_thread') - 1);
      if (crashes < 2) return [];
      const standIn = REVIEW_ROLES.includes(call.role) && !fallback ? run.setup.settings.review.fallback : null;
      if (!standIn || standIn === call.agent) return [unavailable(run, call, fault.message)];
      const text = `${standIn} stood in for ${call.agent} as ${roleName(call.role)}: ${oneLine(fault.message)}`;
      return [{ type: 'call-reset', key: call.key, agent: standIn }, inform('agent-switched', text)];
    }
  }
}

export function roleName(role: Role): string {
  return role.replace('self_', 'self-').replace('_', ' ');
}

export function unavailable(run: Run, call: Call, why: string): Event {
  const others = Object.keys(run.setup.settings.agents).filter((name) => name !== call.agent);
  const title = call.role === 'recovery' ? 'recovery agent' : roleName(call.role);
  return ask('agent_unavailable', `The ${title}, ${call.agent}, is unavailable: ${oneLine(why, 160)}`, {
    detail: `${why}\n\nAgents to switch to: ${others.join(', ')}. A run keeps the configuration that it started with, so a change there needs a new run.`,
    task: call.task,
    subject: { call: call.key },
  });
}
