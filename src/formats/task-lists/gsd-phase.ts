// A phase of GSD: a folder of plans such as 03-02-PLAN.md, which depend on each other by those numbers.
import path from 'node:path';
import { readGsdPlan } from './gsd';
import { frontMatterOf, idsIn } from './records';
import { countDone, type ListedTask, type TaskList } from './task-list';

const PLAN_FILE = /^(\d[\w.-]*)-PLAN\.md$/;

interface Plan {
  name: string;
  file: string;
  list: TaskList;
  dependsOn: string[];
  /** GSD writes a summary beside each plan that it has carried out. */
  isSummarised: boolean;
}

/** From the text of a folder's Markdown files by their paths. Null when none is a plan. */
export function readGsdPhase(files: [file: string, text: string][]): TaskList | null {
  const names = files.map(([file]) => path.basename(file));
  const plans = files.flatMap(([file, text]): Plan[] => {
    const name = PLAN_FILE.exec(path.basename(file))?.[1];
    const list = name === undefined ? null : readGsdPlan(text);
    if (name === undefined || !list) return [];
    const dependsOn = idsIn(frontMatterOf(text, /./)?.fields.depends_on);
    return [{ name, file, list, dependsOn, isSummarised: names.includes(`${name}-SUMMARY.md`) }];
  });
  if (plans.length === 0) return null;

  const tasks = plans.flatMap((plan) => tasksOf(plan, plans));
  const open = plans.filter(({ file }) => tasks.some((task) => task.file === file && !task.done));
  const elsewhere = open.flatMap(({ dependsOn }) => dependsOn.filter((name) => !planNamed(name, plans)));
  return {
    objective: 'Complete the plans of this phase',
    notes: [],
    tasks,
    isGraph: true,
    criteria: open.flatMap(({ list }) => list.criteria ?? []),
    leftOut: [...new Set(elsewhere)].map((name) => `needed first, and in another folder: plan ${name}`),
    items: countDone(tasks),
    problems: open.flatMap(({ file, list }) =>
      list.problems.map(({ line, message }) => ({
        message: `${path.basename(file)}:${line ?? 1}: ${message}`,
        line: null,
      })),
    ),
  };
}

/** As "03-02", or within its phase as "02". */
function planNamed(given: string, plans: Plan[]): Plan | undefined {
  return plans.find(({ name }) => name === given || name.endsWith(`-${given.padStart(2, '0')}`));
}

const idsOf = ({ name, list }: Plan): string[] => list.tasks.map(({ id }) => `${name}.${id}`);

/** Each waits for those before it in its own plan, and for the whole of every plan that this depends on. */
function tasksOf(plan: Plan, plans: Plan[]): ListedTask[] {
  const { name, file, list, dependsOn, isSummarised } = plan;
  const needed = dependsOn.flatMap((other) => planNamed(other, plans) ?? []).flatMap(idsOf);
  return list.tasks.map((task, index) => ({
    ...task,
    id: `${name}.${task.id}`,
    deliverable: [task.deliverable, `It is a part of plan ${name}: ${list.objective}`, ...list.notes].join('\n\n'),
    done: task.done || isSummarised,
    after: [...needed, ...idsOf(plan).slice(0, index)],
    file,
  }));
}
