// What a reply must do besides fitting its schema. Silence about a finding is never taken as an answer.
import type { Reply } from '../../model/replies';
import type { Call } from '../../model/steps';

export function replyProblems(call: Call, reply: Reply): string[] {
  if ('prior' in reply) return reviewProblems(call, reply);
  if ('step' in reply) return plannerProblems(call, reply);
  return [];
}

function reviewProblems(call: Call, reply: Reply<'reviewer' | 'plan_reviewer'>): string[] {
  return call.findings.flatMap((id) => {
    const answers = reply.prior.filter((prior) => prior.id === id);
    const restated = reply.findings.some((finding) => finding.supersedes === id || finding.duplicate_of === id);
    if (answers.length === 0 && !restated) return [`prior: ${id} is missing. Say whether it is fixed or still open.`];
    const unproved = answers.some(({ state, evidence }) => state === 'fixed' && evidence.trim() === '');
    return unproved ? [`prior: ${id} is called fixed without evidence. Say what you read that shows it.`] : [];
  });
}

function plannerProblems(call: Call, reply: Reply<'planner'>): string[] {
  if (reply.step !== call.step)
    return [`step: this request is for "${call.step ?? ''}", and the reply is for "${reply.step}".`];
  if (reply.step === 'draft') return [];
  const missing = call.findings.filter((id) => !reply.dispositions.some((disposition) => disposition.id === id));
  return missing.map((id) => `dispositions: ${id} is missing. Class every blocker.`);
}
