// Events about one task.
import { required } from '../base/errors';
import type { Task } from '../contract/contract';
import { placeOf, taskOf } from '../model/lookup';
import type { Inspection } from '../model/readings';
import type { Run } from '../model/run';
import type { Originals, Place, TreeId } from '../model/steps';
import type { TaskState, Turn } from '../model/work-state';
import { newPlace, without } from './place';

const RECENT_TURNS = 5;

/** `turns` goes on counting when a task is opened again, since it numbers the task's calls. */
export function pendingTask(spec: Task, place: Place, turns = 0): TaskState {
  return {
    spec,
    status: 'pending',
    place,
    base: null,
    startedAt: null,
    endedAt: null,
    turns,
    turn: null,
    feedback: null,
    summary: null,
    behaviour: null,
    blocked: null,
    stalls: 0,
    continues: 0,
    seenTrees: [],
    edited: false,
    failingAtStart: [],
    best: {},
    signatures: {},
    recoveryDue: false,
    hypothesis: null,
    gateOpen: false,
    touched: {},
    generated: [],
    contested: [],
    inspection: null,
    replayedOn: null,
    mergedChecks: [],
    landed: false,
  };
}

function endTurn(run: Run, task: TaskState): void {
  const { tree } = placeOf(run, task.place);
  if (tree && !task.seenTrees.includes(tree)) task.seenTrees.push(tree);
  task.turn = null;
  if (run.integrating === task.spec.id) run.integrating = null;
}

export const taskEvents = {
  /** The engine adds one of its own tasks, or opens it again. */
  'task-opened'(run: Run, e: { spec: Task; feedback: string | null }): void {
    const earlier = run.tasks.find(({ spec }) => spec.id === e.spec.id);
    const task = { ...pendingTask(e.spec, run.home, earlier?.turns), feedback: e.feedback };
    if (earlier) Object.assign(earlier, task);
    else run.tasks.push(task);
  },

  'task-started'(run: Run, e: { task: string; place: Place; base: TreeId; failing: string[] }, at: number): void {
    const { place, base } = e;
    Object.assign(taskOf(run, e.task), {
      status: 'running',
      place,
      base,
      startedAt: at,
      seenTrees: [base],
      failingAtStart: e.failing,
    });
    if (place === run.home) {
      run.activeTask = e.task;
    } else {
      run.places[place] ??= newPlace();
      if (placeOf(run, place).tree !== base) placeOf(run, place).wanted = base;
    }
  },

  'floor-taken'(run: Run, e: { task: string }): void {
    run.activeTask = e.task;
  },

  'gate-moved'(run: Run, e: { task: string; open: boolean }): void {
    taskOf(run, e.task).gateOpen = e.open;
  },

  'turn-taken'(run: Run, e: { task: string } & Omit<Turn, 'excused'>): void {
    const task = taskOf(run, e.task);
    const { status, summary, choices } = e.reply;
    task.turn = { reply: e.reply, findings: e.findings, denials: e.denials, excused: false };
    task.turns += 1;
    task.continues = status === 'continue' ? task.continues + 1 : 0;
    Object.assign(task, { summary, behaviour: e.reply.behaviour ?? task.behaviour, feedback: null, hypothesis: null });
    run.iterations += 1;
    if (e.reply.commit?.subject.trim()) run.commit = e.reply.commit;
    run.recentTurns = [...run.recentTurns, { task: e.task, status, summary }].slice(-RECENT_TURNS);
    const unheard = choices.filter(({ text }) => !run.choices.some((choice) => choice.text === text));
    run.choices.push(...unheard.map((choice) => ({ task: e.task, ...choice })));
  },

  /** `originals` are for the paths that it had not changed before. */
  'task-touched'(run: Run, e: { task: string; originals: Originals; generated: string[]; byWorker: boolean }): void {
    const task = taskOf(run, e.task);
    Object.assign(task, { touched: { ...task.touched, ...e.originals }, generated: e.generated });
    task.edited ||= e.byWorker;
    const attempt = run.attempts.findLast(({ call }) => call.task === e.task);
    if (attempt && e.byWorker) attempt.edited = true;
  },

  'ignored-files-changed'(run: Run, e: { task: string }): void {
    taskOf(run, e.task).edited = true;
  },

  'turn-excused'(run: Run, e: { task: string }): void {
    required(taskOf(run, e.task).turn, 'a turn').excused = true;
  },

  /** The task needs another turn. */
  'turn-closed'(run: Run, e: { task: string; feedback: string | null }): void {
    const task = taskOf(run, e.task);
    endTurn(run, task);
    task.feedback = e.feedback;
  },

  /** `improved` lists the checks whose latest result is the task's best yet. */
  'progress-measured'(run: Run, e: { task: string; stalls: number; improved: string[] }): void {
    const task = taskOf(run, e.task);
    task.stalls = e.stalls;
    for (const id of e.improved) task.best[id] = required(run.latest[id], `a result of ${id}`);
  },

  'failure-seen'(run: Run, e: { task: string; signature: string; times: number; recover: boolean }): void {
    const task = taskOf(run, e.task);
    task.signatures[e.signature] = e.times;
    task.recoveryDue = e.recover;
  },

  'recovery-given'(run: Run, e: { task: string; hypothesis: string }): void {
    Object.assign(taskOf(run, e.task), { recoveryDue: false, hypothesis: e.hypothesis });
    run.recoveries += 1;
  },

  'work-inspected'(run: Run, e: { task: string; tree: TreeId; inspection: Inspection }): void {
    taskOf(run, e.task).inspection = { ...e.inspection, tree: e.tree };
  },

  /** `whole` means that it covered every check and every guarded file, as the replay at the close does. */
  'checks-replayed'(run: Run, e: { task: string | null; tree: TreeId; whole: boolean; unknown?: boolean }): void {
    if (e.task !== null) taskOf(run, e.task).replayedOn = e.tree;
    if (e.whole) Object.assign(run.closing, { replayedOn: e.tree, replayUnknown: e.unknown ?? false });
  },

  'guarded-files-changed'(run: Run, e: { originals: Originals }): void {
    run.guarded = { ...run.guarded, ...e.originals };
  },

  'integration-started'(run: Run, e: { task: string }): void {
    run.integrating = e.task;
    placeOf(run, run.home).stale ??= 'person';
  },

  'lane-merged'(
    run: Run,
    e: { task: string; onto: TreeId; tree: TreeId; conflicts: string[]; checks: string[] },
  ): void {
    const task = taskOf(run, e.task);
    task.base = e.onto;
    task.touched = Object.fromEntries(Object.keys(without(task.touched, e.conflicts)).map((path) => [path, e.onto]));
    task.mergedChecks = e.checks;
    task.inspection = null;
    placeOf(run, task.place).wanted = e.tree;
  },

  'lane-landed'(run: Run, e: { task: string }): void {
    taskOf(run, e.task).landed = true;
  },

  'task-blocked'(run: Run, e: { task: string; reason: string; stalled: boolean }): void {
    const task = taskOf(run, e.task);
    endTurn(run, task);
    Object.assign(task, { status: 'blocked', recoveryDue: false, blocked: { reason: e.reason, stalled: e.stalled } });
  },

  'task-done'(run: Run, e: { task: string }, at: number): void {
    const task = taskOf(run, e.task);
    endTurn(run, task);
    Object.assign(task, { status: 'done', endedAt: at, stalls: 0 });
  },

  'task-skipped'(run: Run, e: { task: string }, at: number): void {
    const task = taskOf(run, e.task);
    Object.assign(task, { status: 'skipped', endedAt: at, turn: null, blocked: null });
    if (run.integrating === e.task) run.integrating = null;
  },
};
