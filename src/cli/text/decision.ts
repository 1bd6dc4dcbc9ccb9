import { oneLine } from '../../core/base/text';
import type { Decision } from '../../core/model/decisions';
import type { Request } from '../../core/model/inputs';
import type { Summary } from '../../core/views/summary';
import { renderBrief } from '../../formats/plan-document';
import { indented, type Line, toned } from './lines';

/** What a person should read before they choose. The question itself comes with the options. */
export function decisionContext(run: Summary, decision: Decision): Line[] {
  if (decision.kind === 'plan_approval') return briefLines(run);
  const detail = detailLines(decision);
  return detail.length > 0 ? ['', ...detail] : [];
}

/** Without an opening paragraph that only repeats the question. */
export function detailLines({ question, detail }: Decision): Line[] {
  const [opening = '', ...rest] = detail.trim().split('\n\n');
  const text = (question.includes(opening) ? rest : [opening, ...rest]).join('\n\n');
  return text === '' ? [] : indented(text);
}

/** The brief, while it awaits approval. */
export function briefLines(run: Summary): Line[] {
  return run.decisions.some((decision) => decision.kind === 'plan_approval') ? ['', renderBrief(run)] : [];
}

/** A brief is taller than a terminal, so what it leads with is said again beside the question. */
export function attentionLines(run: Summary, decision: Decision): Line[] {
  const attention = decision.kind === 'plan_approval' ? (run.brief?.attention ?? []) : [];
  if (attention.length === 0) return [];
  return ['', toned('attention', 'Before you approve'), ...attention.map(({ text }) => `  - ${oneLine(text, 400)}`)];
}

/** An approval names the plan that was shown, so that it cannot pass to a later draft. */
export function answerTo({ id, kind, subject }: Decision, option: string, note?: string): Request {
  return {
    type: 'answer',
    decision: id,
    option,
    note,
    planHash: kind === 'plan_approval' ? subject.hash : undefined,
  };
}
