// What the extension would send the webview, with something in every field.
import { plainTask } from '../../../src/core/contract/contract';
import { DECISION_OPTIONS, type DecisionKind } from '../../../src/core/model/decisions';
import type {
  Brief,
  PanelCall,
  PanelChoice,
  PanelDecision,
  PanelRun,
  PanelTask,
} from '../../../src/editor/plan-panel/messages';
import type { Shown } from './page';

/** Each task's id, with the ids that it depends on. */
export type Shape = Record<string, string[]>;

export const THREE: Shape = { T1: [], T2: [], T3: ['T1', 'T2'] };

export function shapeOf(count: number, dependencies: (n: number) => number[]): Shape {
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  return Object.fromEntries(
    numbers.map((n) => [
      `T${n}`,
      dependencies(n)
        .filter((m) => m >= 1 && m < n)
        .map((m) => `T${m}`),
    ]),
  );
}

const JOINS: Record<number, number[]> = {
  2: [1],
  3: [1],
  4: [2],
  5: [2],
  6: [3],
  7: [3],
  12: [8, 9],
  18: [14, 15],
  22: [18, 19],
  23: [17, 20],
  24: [16, 21, 22, 23],
  25: [24, 13],
};
export const TWENTY_FIVE = shapeOf(25, (n) => JOINS[n] ?? [n - 4]);

const TITLES = [
  'Turn the report into rows, with a header',
  'A CSV writer that quotes commas, quotes and line breaks',
  'Add the --csv flag, and describe it in the README',
  'Stream large reports to disk',
];
const titleOf = (index: number): string => TITLES[index % TITLES.length] ?? '';
const NOW = Date.UTC(2026, 0, 1, 12);

function choice(decision: string, kind: DecisionKind): PanelChoice {
  return { decision, options: Object.entries(DECISION_OPTIONS[kind]).map(([id, rule]) => ({ id, ...rule })) };
}

function briefOf(shape: Shape): Brief {
  return {
    goal: 'Export the expense report as CSV',
    summary: 'Add a --csv flag that prints the expense report as CSV, with no new dependency.',
    version: 2,
    hash: 'hash-of-v2',
    status: 'awaiting approval',
    approvedBy: null,
    approval: { decision: 'D1', options: Object.keys(DECISION_OPTIONS.plan_approval) },
    mode: 'standard',
    modeReason: 'It adds behaviour in three files.',
    triggers: [],
    attention: [
      { kind: 'eyes', text: "It runs a command that is neither yours nor the project's: node bench.js" },
      { kind: 'waiver', text: 'F-2 was waived: Large reports are held in memory' },
      { kind: 'assumption', text: 'Assumed: Amounts keep two decimals' },
    ],
    spec: 'Print **one row** per expense.',
    nonGoals: [{ text: 'Excel files', confirmed: true }],
    constraints: [{ text: 'No new dependency', confirmed: false }],
    assumptions: [{ text: 'Amounts keep two decimals', confirmed: false }],
    sections: [
      {
        row: 'scope',
        title: 'Approach',
        text: 'Two small modules:\n\n- `src/rows.js` flattens the report\n- `src/csv.js` quotes',
      },
      {
        row: 'simplicity',
        title: 'Complexity rejected',
        text: '| Option | Why not |\n|---|---|\n| A library | Ten lines do it |',
      },
    ],
    successMode: 'all',
    criteria: [
      { id: 'AC-1', text: 'Commas and quotes survive a round trip', checks: ['unit'], human: false, review: false },
      { id: 'AC-2', text: 'The file opens cleanly in a spreadsheet', checks: [], human: true, review: false },
    ],
    tasks: Object.entries(shape).map(([id, depends_on], index) => ({
      ...plainTask(id, titleOf(index), []),
      depends_on,
      check_ids: ['unit'],
      size: 'S',
    })),
    checks: [
      {
        id: 'unit',
        command: 'npm test',
        terms: [],
        origin: 'project',
        baseline: { result: 'pass', text: 'passes before any work (4s)' },
      },
      { id: 'speed', command: 'node bench.js', terms: ['/p95=(\\d+)/ at most 120'], origin: 'planner', baseline: null },
    ],
    setupCommands: [],
    prepareCommands: ['npm run build'],
    keyFiles: ['src/csv.js'],
    scope: { allowed: ['src/**', 'test/**'], prohibited: ['src/billing/**'], may_change_checks: ['test/golden/**'] },
    gates: [{ id: 'staging', description: 'Writes to the staging bucket' }],
    review: {
      verdict: 'iterate',
      note: null,
      reviewers: [
        { lens: 'coverage', agent: 'codex', verdict: 'iterate', summary: 'Read the criteria against the tasks.' },
      ],
      findings: [
        {
          id: 'F-1',
          severity: 'H',
          claim: 'Line breaks in a field are not covered',
          requiredAction: 'Add a case',
          state: 'resolved',
          fix: { change: 'T2 now quotes line breaks', row: 'scope' },
          waiver: null,
        },
        {
          id: 'F-2',
          severity: 'M',
          claim: 'Large reports are held in memory',
          requiredAction: 'Stream them',
          state: 'rejected_with_reason',
          fix: null,
          waiver: { by: 'Ada', reason: 'Reports are small' },
        },
      ],
      followUps: [
        { lens: 'feasibility', severity: 'L', claim: 'Some locales expect semicolons', action: 'Offer a separator' },
      ],
    },
    changes: {
      from: 'v1',
      to: 'v2',
      requested: null,
      parts: [
        {
          title: 'Task T2',
          before: 'Quote only commas',
          after: 'Quote commas and line breaks',
          pieces: [
            { kind: 'same', text: 'Quote ' },
            { kind: 'removed', text: 'only ' },
            { kind: 'same', text: 'commas' },
            { kind: 'added', text: ' and line breaks' },
          ],
        },
      ],
    },
    agents: { worker: 'claude', reviewer: 'codex' },
    profile: {
      workers: 1,
      isolation: 'in-place',
      review_depth: 'standard',
      cleanup: false,
      expected_files: 5,
      task_sizes: [],
    },
    reviewRounds: { standard: 10, thorough: 13 },
    limits: {
      max_iterations: 10,
      max_reviews: 10,
      max_stalls: 2,
      max_recoveries: 5,
      max_minutes: 150,
      max_cost: 25,
      max_tokens: 50_000_000,
      max_wait_minutes: 360,
    },
  };
}

/** `from` and `to` are minutes before now. */
export function call(role: string, from: number, to: number | null, more: Partial<PanelCall> = {}): PanelCall {
  const endedAt = to === null ? null : NOW - to * 60_000;
  return {
    stepId: `${role}-${from}`,
    role,
    agent: 'claude',
    subject: null,
    startedAt: NOW - from * 60_000,
    endedAt,
    fault: null,
    ...more,
  };
}

function runOf(shape: Shape, done: number, more: Partial<PanelRun>): PanelRun {
  const statusOf = (index: number): PanelTask['status'] =>
    index < done ? 'done' : index === done ? 'running' : 'pending';
  return {
    id: 'run-1',
    goal: 'Export the expense report as CSV',
    demo: false,
    damage: null,
    state: 'running',
    title: 'Working',
    detail: '',
    labels: ['same-vendor review'],
    commands: ['view-changes', 'pause'],
    now: NOW,
    approval: null,
    attestation: null,
    decisions: [],
    activities: [],
    tasks: Object.entries(shape).map(([id, after], index) => ({
      id,
      title: titleOf(index),
      after,
      status: statusOf(index),
      facts: index < done ? ['2 turns', '3m 10s'] : after.map((other) => `waits for ${other}`).slice(0, 1),
      problem: null,
    })),
    checks: [{ id: 'unit', command: 'npm test', before: 'fail', result: 'pass', summary: '14 tests passed' }],
    findings: [
      {
        id: 'F-4',
        source: 'reviewer',
        severity: 'H',
        fate: 'open',
        isOpen: true,
        claim: 'A field that starts with = runs as a formula',
        where: 'src/csv.js:3',
        outcome: 'open',
      },
      {
        id: 'F-3',
        source: 'person',
        severity: 'L',
        fate: 'fixed',
        isOpen: false,
        claim: 'The header is not tested',
        where: null,
        outcome: 'fixed',
      },
    ],
    rounds: [3, 2, 1].map((open, index) => ({ number: index + 1, phase: 'code', open, resolved: index })),
    cost: 'unknown',
    meters: [
      { name: 'max_iterations', label: 'Iterations', text: '9 of 10', share: 0.9 },
      { name: 'max_minutes', label: 'Agent minutes', text: '14 of 150', share: 0.09 },
      { name: 'max_cost', label: 'Cost', text: 'unknown, limit $25', share: null },
    ],
    calls: [
      call('planner', 500, 497),
      call('worker', 14, 10),
      call('worker', 13, 9, { fault: 'crashed' }),
      call('reviewer', 8, 3),
      call('worker', 2, null),
    ],
    callCount: 5,
    checkNotices: ['The check lint (flake8) is left out: "flake8" is not installed.'],
    notices: ['Only one vendor is installed, so it also reviews.'],
    unclear: ['notes.txt'],
    links: { earlier: true, later: false },
    more: null,
    unsentComments: 0,
    report: null,
    ...more,
  };
}

export const DISPUTE: PanelDecision = {
  ...choice('D4', 'dispute'),
  title: 'Settle a dispute',
  choosable: [],
  passages: [
    { heading: 'Finding', icon: 'warning', text: 'A field that starts with = runs as a formula' },
    { heading: 'Worker', icon: 'hubot', text: `${'Only numbers reach the writer. '.repeat(30)}See the parser.` },
    { heading: 'Code of F-4', icon: 'code', text: 'src/csv.js:3 · return field', finding: 'F-4' },
  ],
};

export const REVIEW_RESULT: PanelDecision = {
  ...choice('D5', 'review_result'),
  title: 'Fix the findings?',
  choosable: ['F-1', 'F-2', 'F-3'],
  passages: [{ heading: 'Question', icon: 'question', text: 'The review ended with 3 findings. Fix now?' }],
};

export function awaitingApproval(shape = THREE): Shown & { run: PanelRun; brief: Brief } {
  const approval = choice('D1', 'plan_approval');
  return { run: runOf({}, 0, { state: 'waiting', approval }), brief: briefOf(shape) };
}

export function working(shape = THREE, more: Partial<PanelRun> = {}): Shown & { run: PanelRun } {
  const activities = [
    { stepId: 'worker-2', text: 'claude works on T2', startedAt: NOW - 120_000, until: null, hasTranscript: true },
  ];
  return {
    run: runOf(shape, Math.floor(Object.keys(shape).length / 2), { activities, ...more }),
    brief: briefOf(shape),
  };
}

export function ended(more: Partial<PanelRun> = {}): Shown & { run: PanelRun } {
  const usage = { name: 'worker', time: '9m 0s', tokens: '1.2M', cost: 'unknown' };
  const run = runOf(THREE, 3, {
    state: 'succeeded',
    title: 'Succeeded',
    detail: 'Every check passed, and the review found nothing open.',
    commands: ['view-changes', 'ship', 'undo'],
    more: { comments: 0 },
    report: {
      criteria: [
        {
          id: 'AC-1',
          text: 'Commas and quotes survive a round trip',
          check_ids: ['unit'],
          human: false,
          state: 'met',
          evidence: 'Proved by quotes a comma.',
          tests: [{ name: 'quotes a comma', file: 'test/csv.test.js', line: 12 }],
        },
      ],
      proof: [
        { id: 'checks', title: 'Checks', state: 'met', text: 'Passing on the final code: unit.' },
        { id: 'guard', title: 'Guard', state: 'waived', text: 'You accepted F-5.' },
        { id: 'review', title: 'Review', state: 'none', text: 'The code was not reviewed.' },
        { id: 'attestation', title: 'Attestation', state: 'unmet', text: 'The final code has not been signed for.' },
      ],
      took: '14m 2s',
      files: [
        { path: 'src/csv.js', oldPath: null, status: 'added', added: 15, removed: 0 },
        { path: 'src/main.js', oldPath: 'src/index.js', status: 'renamed', added: 3, removed: 1 },
        { path: 'logo.png', oldPath: null, status: 'deleted', added: null, removed: null },
      ],
      reviews: [{ reviewer: 'codex', summary: 'Read the writer and its tests.' }],
      usageByRole: [usage],
      usageByTask: [{ ...usage, name: 'T1' }],
      artifacts: ['coverage/'],
      shipped: [],
      workdir: '/project',
      stateDir: '/project/.git/belay/runs/run-1',
    },
    ...more,
  });
  return { run, brief: briefOf(THREE) };
}

export function awaitingAttestation(): Shown & { run: PanelRun } {
  const criteria = [{ id: 'AC-2', text: 'The file opens cleanly in a spreadsheet' }];
  const attestation = { ...choice('D9', 'attestation'), question: 'Do you sign for this result?', criteria };
  return ended({ state: 'waiting', title: 'Ready for your signature', commands: ['view-changes'], attestation });
}
