// What one draft of a plan changed in another, part by part.
import { diffWordsWithSpace } from 'diff';
import { commandLine } from '../base/text';
import type { Check, Task } from '../contract/contract';
import type { Draft } from '../model/plan';
import { ROWS } from '../model/rows';

export interface ChangedPart {
  /** "Task T2", "Scope", or a row's title. */
  title: string;
  /** Empty where the part is new. */
  before: string;
  /** Empty where the part is gone. */
  after: string;
  /** Both texts, word by word. */
  pieces: { kind: 'same' | 'added' | 'removed'; text: string }[];
}

/** Past this many edits a part has been rewritten, and marking single words would only hide that. */
const MAX_WORD_EDITS = 200;

export function changesBetween(older: Draft, newer: Draft): ChangedPart[] {
  const [olderParts, newerParts] = [partsOf(older), partsOf(newer)];
  return [...new Set([...newerParts.keys(), ...olderParts.keys()])]
    .map((title) => ({ title, before: olderParts.get(title) ?? '', after: newerParts.get(title) ?? '' }))
    .filter(({ before, after }) => before !== after)
    .map((part) => ({ ...part, pieces: piecesOf(part.before, part.after) }));
}

function piecesOf(before: string, after: string): ChangedPart['pieces'] {
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS });
  const pieces: ChangedPart['pieces'] = words?.map(({ added, removed, value }) => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    text: value,
  })) ?? [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
  return pieces.filter((piece) => piece.text !== '');
}

function partsOf({ summary, contract, sections, profile }: Draft): Map<string, string> {
  const { allowed, prohibited, may_change_checks } = contract.scope;
  const sizes = profile.task_sizes.map(({ id, size }) => `${id} ${size}`);
  return new Map([
    ['Summary', summary],
    ...contract.tasks.map((task) => [`Task ${task.id}`, taskText(task)] as const),
    ...contract.criteria.map(
      ({ id, text, check_ids, human, review = false }) =>
        [
          `Criterion ${id}`,
          `${text}\n${fields({ checks: check_ids, 'signed by you': human, 'judged by the reviewer': review })}`,
        ] as const,
    ),
    ...contract.checks.map((check) => [`Check ${check.id}`, checkText(check)] as const),
    ...contract.approval_gates.map((gate) => [`Gate ${gate.id}`, gate.description] as const),
    ['Paths', fields({ allowed, prohibited, 'exempt from the guard': may_change_checks })],
    ['Non-goals', contract.non_goals.join('\n')],
    ['Constraints', contract.constraints.join('\n')],
    ['Success', `${contract.success_mode} of the checks`],
    ...sections.map(({ row, text }) => [ROWS[row].title, text] as const),
    ['Execution profile', fields({ ...profile, task_sizes: sizes })],
  ]);
}

function taskText(task: Task): string {
  const details = fields({
    after: task.depends_on,
    files: task.scope,
    checks: task.check_ids,
    'read-only': task.investigate,
    agent: task.agent,
    'side effects': task.side_effects.map((effect) => `${effect.description} (gate ${effect.approval_gate})`),
    rollback: task.rollback_plan,
  });
  return `${task.deliverable}\n${details}`;
}

function checkText(check: Check): string {
  if (check.kind === 'count') return fields({ iterations: check.iterations });
  const { command, cwd, timeout_seconds, runs, required_passes, parallel } = check;
  const bound = check.kind === 'metric' && { pattern: check.pattern, at_most: check.at_most, at_least: check.at_least };
  return `${commandLine(command)}\n${fields({ cwd, timeout_seconds, runs, required_passes, parallel, ...bound })}`;
}

/** One "name: value" line for each value that says anything. */
function fields(values: Record<string, string | number | boolean | null | string[]>): string {
  return Object.entries(values)
    .map(([name, value]) => [name, Array.isArray(value) ? value.join(', ') : value] as const)
    .filter(([, value]) => value !== null && value !== false && value !== '')
    .map(([name, value]) => (value === true ? name : `${name}: ${String(value)}`))
    .join('\n');
}
