// What a contract must mean, beyond the shape of each value.
import { judgeChecks } from './check-rules';
import { CLEANUP, FIX } from './contract';
import { findCycles } from './cycles';
import { isDocumentation } from './documentation';
import { type Path, pathName, type Refuse, shown } from './faults';
import { distinctIds, type JudgeReference, referenceTo, referenceToAgent } from './ids';
import { judgePath, withSlashes } from './paths';
import type { WrittenContract, WrittenTask } from './schema';
import type { Salvaged } from './shape';

export interface Rules {
  /** The configured agents. Without them, a task may name any. */
  agents?: string[];
  /** The contract is a planner's: every criterion needs its proof, and limits are not the planner's to set. */
  draft?: boolean;
  /** The project folder, from the top of the repository. A path may climb that far out of it. */
  folder?: string;
}

type Contract = Salvaged<WrittenContract>;
type Tasks = Salvaged<WrittenTask[]>;

export function judgeContract(contract: Contract, rules: Rules, refuse: Refuse): void {
  const { folder = '' } = rules;
  const { tasks = [], checks } = contract;
  const check = referenceTo('check', checks && judgeChecks(checks, folder, refuse), 'add it to checks', refuse);
  const task = referenceTo('task', distinctIds(tasks, 'tasks', refuse), 'add it to tasks', refuse);
  const agent = referenceToAgent(rules.agents, refuse);
  const path: JudgeReference = (value, at) => judgePath(value, at, folder, refuse);

  for (const [key, globs] of Object.entries(contract.scope ?? {})) each(globs, ['scope', key], path);
  tasks.forEach((written, index) => {
    if (!written) return;
    each(written.depends_on, ['tasks', index, 'depends_on'], task);
    each(written.check_ids, ['tasks', index, 'check_ids'], check);
    each(written.scope, ['tasks', index, 'scope'], path);
    agent(written.agent, ['tasks', index, 'agent']);
    const needsCheck = checks?.length !== 0 && !onlyDocuments(written, contract);
    judgeTask(written, needsCheck, (at, complaint) => refuse(['tasks', index, ...at], complaint));
  });
  judgeOrder(tasks, refuse);
  judgeSideEffects(contract, refuse);

  const { criteria = [] } = contract;
  distinctIds(criteria, 'criteria', refuse);
  criteria.forEach((criterion, index) => {
    each(criterion?.check_ids, ['criteria', index, 'check_ids'], check);
    if (criterion?.human && criterion.review) {
      refuse(['criteria', index, 'review'], 'cannot go with human: true. Keep the one that says who judges it.');
    }
  });
  if (rules.draft) judgeProof(contract, refuse);
  if (contract.success_mode === 'any' && checks?.length === 0) {
    refuse(['success_mode'], 'is "any", which needs a check to go from failing to passing. Add one, or use "all".');
  }
}

function each(values: (string | undefined)[] | undefined, at: Path, judge: JudgeReference): void {
  values?.forEach((value, index) => judge(value, [...at, index]));
}

/** A list that was refused is not also empty. */
function hasNoChecks(owner: { check_ids?: unknown[] }): boolean {
  return !('check_ids' in owner) || owner.check_ids?.length === 0;
}

function onlyDocuments(task: Salvaged<WrittenTask>, { scope }: Contract): boolean {
  return [task.scope, scope?.allowed].some((globs = []) =>
    isDocumentation(globs.map((glob) => withSlashes(glob ?? ''))),
  );
}

function judgeTask(task: Salvaged<WrittenTask>, needsCheck: boolean, refuse: Refuse): void {
  if (task.id === FIX || task.id === CLEANUP) {
    refuse(['id'], `is "${task.id}", which is reserved for a task that Belay adds. Choose another id.`);
  }
  if (needsCheck && hasNoChecks(task) && !task.investigate) {
    const remedy =
      'List its checks in check_ids, give it a scope of documentation only, or set investigate: true if it only reads.';
    refuse([], `${task.id === undefined ? '' : `(${task.id}) `}is linked to no check. ${remedy}`);
  }
  if (task.investigate && task.side_effects?.length) {
    refuse(['side_effects'], 'cannot belong to an investigation, which is read-only. Move them to another task.');
  }
}

function judgeOrder(tasks: Tasks, refuse: Refuse): void {
  const graph = new Map<string, string[]>();
  for (const { id, depends_on = [] } of tasks.filter((task) => task !== undefined)) {
    if (id !== undefined) graph.set(id, [...(graph.get(id) ?? []), ...depends_on.filter((on) => on !== undefined)]);
  }
  for (const cycle of findCycles(graph)) {
    const index = tasks.findIndex((task) => task?.id === cycle[0] && task?.depends_on?.includes(cycle[1]));
    const nodes =
      cycle.length > 24 ? [...cycle.slice(0, 10), `(${cycle.length - 20} more)`, ...cycle.slice(-10)] : cycle;
    refuse(['tasks', index, 'depends_on'], `makes a cycle: ${nodes.join(' -> ')}. Remove one of these dependencies.`);
  }
}

function judgeSideEffects({ tasks = [], approval_gates = [] }: Contract, refuse: Refuse): void {
  const gates = distinctIds(approval_gates, 'approval_gates', refuse);
  const gate = referenceTo('gate', gates, 'add it to approval_gates', refuse);
  const firstUse = new Map<string, Path>();
  tasks.forEach((task, taskIndex) => {
    task?.side_effects?.forEach((effect, index) => {
      const at = ['tasks', taskIndex, 'side_effects', index];
      gate(effect?.approval_gate, [...at, 'approval_gate']);
      const key = effect?.idempotency_key;
      if (key === undefined) return;
      const first = firstUse.get(key);
      if (!first) firstUse.set(key, at);
      else {
        const duplicate = `a duplicate of the one in ${pathName(first)}`;
        refuse([...at, 'idempotency_key'], `is the repeated key ${shown(key)}, ${duplicate}. Give each its own.`);
      }
    });
  });
}

/** A criterion maps to a task through a check that they share. */
function judgeProof({ criteria = [], tasks = [] }: Contract, refuse: Refuse): void {
  const worked = new Set(tasks.flatMap((task) => (task?.investigate ? [] : (task?.check_ids ?? []))));
  criteria.forEach((criterion, index) => {
    if (!criterion || criterion.human || criterion.review) return;
    const name = criterion.id === undefined ? '' : `(${criterion.id}) `;
    if (hasNoChecks(criterion)) {
      const remedy = 'List its proof in check_ids, or set review: true or human: true.';
      refuse(['criteria', index], `${name}maps to no check. ${remedy}`);
    } else if (tasks.length > 0 && criterion.check_ids?.every((id) => !worked.has(id))) {
      refuse(['criteria', index], `${name}maps to no task. Add one of its checks to the task that meets it.`);
    }
  });
}
