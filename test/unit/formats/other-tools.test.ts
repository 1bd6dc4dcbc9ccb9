// Plans as other tools write them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { validateContract } from '../../../src/core/contract/validate';
import { tickTasks } from '../../../src/formats/task-lists/tick';
import { readWorkFile, type WorkFile } from '../../../src/formats/work-file';
import { put, scratchFolder } from '../../support/scratch';
import { contractIn, parse } from './samples';

const graphOf = ({ contract }: WorkFile): string =>
  contract?.tasks.map(({ id, depends_on }) => `${id}<${depends_on}`).join(' ') ?? 'none';

const task = (id: number, status: string, dependencies: unknown[] = [], more = {}): object => ({
  id,
  title: `t${id}`,
  status,
  dependencies,
  ...more,
});
const TASK_MASTER = JSON.stringify(
  {
    master: {
      tasks: [
        task(1, 'done'),
        task(2, 'pending', [1, 6], { subtasks: [task(1, 'done'), task(2, 'pending', [1]), task(3, 'cancelled')] }),
        task(3, 'in-progress', ['2.2'], { priority: 'high' }),
        task(4, 'deferred'),
        task(5, 'pending', [4]),
        task(6, 'cancelled'),
        task(7, 'pending'),
      ],
    },
    spike: { tasks: [task(1, 'pending', [], { title: 'Try it' })] },
  },
  null,
  2,
);

const issue = (id: string, status: string, links: Record<string, string> = {}, issue_type = 'task'): string =>
  JSON.stringify({
    ...{ id, title: `t-${id}`, status, priority: 2, issue_type },
    dependencies: Object.entries(links).map(([depends_on_id, type]) => ({ issue_id: id, depends_on_id, type })),
  });
const BEADS = [
  issue('ship', 'open', { epic: 'blocks' }),
  issue('epic', 'open', { base: 'blocks' }, 'epic'),
  issue('part', 'in_progress', { epic: 'parent-child' }),
  issue('base', 'open', { old: 'blocks', ship: 'related' }),
  issue('old', 'closed'),
  issue('gone', 'tombstone'),
  issue('far', 'open', { 'external:app': 'blocks' }),
  issue('free', 'open'),
].join('\n');

const CURSOR = `---
name: Export
todos:
  - id: rows
    content: "Rows: collect them"
    status: pending
  - id: writer
    content: Writer
    status: in_progress
    dependencies: [rows]
  - id: pdf
    content: PDF
    status: cancelled
  - id: docs
    content: Docs
---

# Export

- [ ] A box in the plan's text
`;

const GSD = `---
depends_on: ["01-01"]
---
<objective>
Export reports.
</objective>
<tasks>
<task type="auto">
  <name>Task 1: Writer</name>
  <action>Return Array<string> if a < b && c.</action>
</task>
<task type="checkpoint:decision"><name>Task 2: Separator</name><decision>Comma or tab?</decision></task>
<task type="checkpoint:human-verify"><what-built>The button</what-built></task>
</tasks>
<verification>
- [ ] It opens
- [x] It builds
</verification>
<success_criteria>
Quotes survive.
</success_criteria>
<output>Write SUMMARY.md</output>
`;

const backlog = (id: number, status: string, more = 'dependencies: []'): string =>
  `---\nid: task-${id}\ntitle: t${id}\nstatus: ${status}\nassignee: [@ana]\n${more}\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It works\n<!-- AC:END -->\n\n## Implementation Plan\n\n- [ ] Think\n`;

/** The plan, its tasks as "id<what it waits for", its criteria, and what is left out. */
const PLANS: [string, string, string, string[]?, string[]?][] = [
  [
    'task headings with no boxes',
    '# P\n### Task 1: A\ntext\n#### 1. Detail\nmore\n### Task 2: B ✅\n### Task 3: C\n## Success Criteria\n- [ ] x\n- [x] y',
    'T1< T3<T1',
    ['x'],
    ['met: y', 'done: Task 2: B ✅'],
  ],
  ['tasks with no boxes within phases', '## Phase 1\n### Task 1.1: A\n### Task 1.2: B\n- [ ] b', 'T1.1< T1.2<T1.1'],
  ['an underlined task heading', 'Task 1: A\n---\ntext\n\nTask 2: B\n---', 'T1< T2<T1'],
  [
    'task headings that speak of verification or scope',
    '## Task 1: Reject out of scope tokens\n### Acceptance criteria\n- [ ] a\n## Phase 2: Verification\n- [ ] b\n## 3. Success criteria\n- [ ] c',
    'T1< P2<T1 T3<P2',
  ],
  [
    'features that sound like criteria',
    '## Email verification\n- [ ] a\n## Success page\n- [ ] b\n## Verification emails\n- [ ] c\n## Out-of-scope tokens\n- [ ] d',
    'T1< T2<T1 T3<T2 T4<T3',
  ],
  [
    'each kind of criteria',
    '- [ ] a\n## ✅ Definition of Done\n- [ ] x\n## Testing & Verification\n### Manual\n- [ ] y\n## Notes\n**Acceptance criteria (all):**\n- [ ] z',
    'T1<',
    ['x', 'y', 'z'],
  ],
  [
    'a phase that holds tasks and their criteria',
    '# Phase 2: Export\n## Task A: Rows\n## Task B: Writer\n## Success criteria\n### Manual\n- [ ] x',
    'T1< T2<T1',
    ['x'],
  ],
  ['a phase with boxes of its own', '# Phase 2\n- [ ] a\n## Task 1: B', 'P2< T1<P2'],
  ['a task about what is out of scope', '## Task 1: Non-goals\n- [ ] Write that section', 'T1<'],
  ['a file with only criteria', '# Export\nAs CSV.\n## Acceptance\n- [ ] x\n- [ ] y', 'T1<', ['x', 'y']],
  [
    'what is struck through or out of scope',
    '- [ ] ~~Redis~~ Postgres\n- [ ] ~~b~~ (dropped)\n- [ ] c\n  - [ ] ~~d~~\n## ~~Task 4: e~~\n## Non-goals\n- [ ] f\n### Task 6: g',
    'T1< T3<T1',
    [],
    ['struck through: ~~b~~ (dropped)', 'struck through: ~~Task 4: e~~', 'out of scope: f', 'out of scope: Task 6: g'],
  ],
  [
    'Task Master',
    TASK_MASTER,
    '2< 3<2 7<',
    [],
    ['deferred: t4', 'cancelled: t6', 'waits for 4: t5', 'another tag: #spike', 'done: t1'],
  ],
  ['Task Master before tags', JSON.stringify({ tasks: [task(1, 'pending'), task(2, 'pending')] }), '1< 2<'],
  [
    'beads',
    BEADS,
    'base< part<base ship<part free<',
    [],
    ['an epic, which its issues make up: t-epic', 'deleted: t-gone', 'waits for external:app: t-far', 'done: t-old'],
  ],
  ['one issue of beads', issue('a', 'open'), 'a<'],
  ['a Cursor plan of independent todos', CURSOR.replace('[rows]', '[]'), 'rows< writer< docs<', [], ['cancelled: PDF']],
  ['a Cursor plan', CURSOR, 'rows< writer<rows docs<', [], ['cancelled: PDF']],
  [
    'a Cursor plan of plain steps',
    CURSOR.replace(/.*dependencies.*\n/, ''),
    'rows< writer<rows docs<writer',
    [],
    ['cancelled: PDF'],
  ],
  [
    'a GSD plan',
    GSD,
    'T1< T2<T1',
    ['It opens', 'Quotes survive.', 'What built: The button'],
    ['needed first, and in another file: plan 01-01', 'for GSD itself: <output>'],
  ],
  [
    'a GSD task with an unpaired fence',
    '<task>\n<name>A</name>\n```md\n</task>\n<task><name>B</name></task>',
    'T1< T2<T1',
  ],
  ['a test-driven GSD plan', '<objective>Sum</objective>\n<feature>\n<name>Add</name>\n</feature>', 'T1<'],
  ['a list that only quotes GSD', '- [ ] a\n\n```xml\n<task><name>No</name></task>\n```', 'T1<'],
  ['a Backlog.md task', backlog(7, 'To Do'), 'TASK-7<', ['It works']],
  [
    'a Backlog.md task with few fields',
    backlog(7, 'To Do', '').replace(/assignee.*|<!--.*/g, ''),
    'TASK-7<',
    ['It works'],
  ],
  [
    'tasks with flags in place of a status',
    'tasks:\n  - title: A\n    completed: true\n  - title: B\n    completed: false\n',
    'T2<',
    [],
    ['done: A'],
  ],
  ['another document with an id', '---\nid: rfc-1\ntitle: A\nstatus: open\n---\n- [ ] a\n- [ ] b', 'T1< T2<T1'],
];

describe("other tools' plans", () => {
  const file = path.join(scratchFolder(), 'plan');

  for (const [name, text, graph, criteria = [], leftOut = []] of PLANS) {
    it(`reads ${name}`, () => {
      const read = parse(text);
      assert.deepEqual([read.problems, graphOf(read), read.listing], [[], graph, { criteria, leftOut }]);
      assert.deepEqual(validateContract(read.contract).contract, read.contract);
    });

    it(`ticks ${name}, one task after another`, async () => {
      const { tasks } = contractIn(text);
      put(file, text);
      for (const [index, { id }] of tasks.entries()) {
        await tickTasks(file, [id], tasks);
        const left = parse(fs.readFileSync(file, 'utf8'));
        assert.deepEqual(
          left.contract?.tasks.map((each) => each.id) ?? [],
          tasks.slice(index + 1).map((each) => each.id),
        );
        if (!left.contract) assert.match(left.problems[0]?.message ?? '', /already done|left to run/);
      }
    });
  }

  const HEADINGS = {
    criterion:
      'Success indicators|What success looks like|Criteria for success|How to verify|Verification before merge|' +
      'Post-deploy verification|User acceptance tests|Verification and sign-off|Acceptance / DoD|Team definition of done|' +
      'Measurable success|Security verification|Final verification wave',
    'left out':
      "Future / Out of scope|What's out of scope|Out of scope in this release|Not in scope for v1|~~Old ideas~~|5. Non-goals",
    task: 'User verification|Build and verify|Tasks & Acceptance|Acceptance of terms|Signup and verification|In scope',
  };
  for (const [fate, headings] of Object.entries(HEADINGS)) {
    it(`knows the headings under which a box is ${fate === 'left out' ? fate : `a ${fate}`}`, () => {
      for (const heading of headings.split('|')) {
        const { listing } = parse(`- [ ] a\n## ${heading}\n- [ ] b`);
        const read = listing?.criteria.length ? 'criterion' : listing?.leftOut.length ? 'left out' : 'task';
        assert.equal(read, fate, heading);
      }
    });
  }

  it('runs no box that is crossed out or tagged, however that is written', () => {
    const dropped = [
      '~~a~~ no longer needed',
      '<del>a</del>',
      '~a~',
      '~~a\n  wrapped~~',
      'a - out of scope',
      '**Out of scope:** a',
    ];
    const kept = ['~/bin is on the PATH', '~~Redis~~ Notes', 'Reject what is out of scope', 'Out-of-scope tokens fail'];
    const { tasks } = contractIn([...dropped, ...kept].map((title) => `- [ ] ${title}`).join('\n'));
    assert.deepEqual(
      tasks.map(({ deliverable }) => deliverable),
      kept,
    );
  });

  it('tells a heading that says it is done from one about being done', () => {
    const done = ['✅ a', 'a ✔️ done', 'a ✅ (merged)', 'a - DONE', 'a COMPLETE'];
    const open = ['Show ✅ beside each', 'Mark orders as DONE', 'Set the status to `COMPLETE`'];
    const { tasks } = contractIn([...done, ...open].map((title, at) => `## Task ${at + 1}: ${title}`).join('\n'));
    assert.deepEqual(
      tasks.map(({ deliverable }) => deliverable.replace(/.*: /, '')),
      open,
    );
  });

  it('counts every box, and makes what is out of scope a non-goal', () => {
    const { items, contract } = parse('- [ ] a\n- [ ] ~~b~~\n## Verification\n- [x] c\n## Out of scope\n- [ ] d');
    assert.deepEqual([items, contract?.non_goals], [{ total: 4, done: 1 }, ['d']]);
  });

  it("gives a worker its task's whole text", () => {
    assert.match(
      contractIn(TASK_MASTER).tasks[0]?.deliverable ?? '',
      /already done: t1\n\nSubtask: t2\n\n.*not to be done: t3$/,
    );
    assert.match(contractIn(BEADS).tasks[1]?.deliverable ?? '', /^t-part\n\nIt is a part of: t-epic$/);
    assert.match(contractIn(CURSOR).constraints.join(), /A box in the plan's text/);
    const { tasks, criteria } = contractIn(GSD);
    assert.equal(tasks[0]?.deliverable, 'Task 1: Writer\n\nAction: Return Array<string> if a < b && c.');
    assert.match(tasks[1]?.deliverable ?? '', /Comma or tab.*Ask them/s);
    assert.deepEqual(
      criteria.map(({ human }) => human),
      [false, false, true],
    );
  });

  it('reads and ticks the tag that is named after the file', async () => {
    const read = (source: string): Promise<WorkFile> => readWorkFile(source, { checks: [] });
    put(file, TASK_MASTER);
    assert.equal((await read(`${file}#spike`)).contract?.tasks[0]?.deliverable, 'Try it');
    assert.match((await read(`${file}#none`)).problems[0]?.message ?? '', /"none" has no tasks.*master, spike/);
    await tickTasks(`${file}#spike`, ['1']);
    assert.deepEqual([graphOf(await read(`${file}#spike`)), graphOf(await read(file))], ['none', '2< 3<2 7<']);
    await assert.rejects(read(`${put(file, '- [ ] a')}#spike`), /has no tags/);
    assert.equal(graphOf(await read(put(`${file}#2`, '- [ ] a'))), 'T1<');
  });

  it('reads and ticks a folder of Backlog.md tasks', async () => {
    const folder = scratchFolder();
    const files = [
      backlog(1, 'To Do', 'dependencies: [task-10, task-9]'),
      backlog(2, 'Done'),
      backlog(10, 'In Progress'),
      backlog(11, 'To Do'),
      '# Read me',
    ];
    files.forEach((text, index) => put(path.join(folder, `task-${index}.md`), text));
    const read = await readWorkFile(folder, { checks: [] });
    assert.equal(graphOf(read), 'TASK-10< TASK-1<TASK-10 TASK-11<');
    await tickTasks(folder, ['TASK-10'], read.contract?.tasks);
    assert.equal(fs.readFileSync(path.join(folder, 'task-2.md'), 'utf8'), backlog(10, 'Done').replaceAll('[ ]', '[x]'));
    assert.equal(graphOf(await readWorkFile(folder, { checks: [] })), 'TASK-1< TASK-11<');
  });

  it('reads and ticks a phase of GSD, whose plans wait only for those that they name', async () => {
    const folder = scratchFolder();
    const plan = (name: string, needs: string, ...titles: string[]): string => {
      const tasks = titles.map((title) => `<task><name>${title}</name></task>\n`).join('');
      return put(path.join(folder, `${name}-PLAN.md`), `---\ndepends_on: [${needs}]\n---\n${tasks}`);
    };
    plan('02-01', '', 'Old');
    put(path.join(folder, '02-01-SUMMARY.md'), '# Done');
    plan('02-02', '02-01, 01-03', 'Rows', 'Test');
    plan('02-03', '02', 'Test');
    plan('02-04', '', 'Docs');
    const read = await readWorkFile(folder, { checks: [] });
    assert.equal(graphOf(read), '02-02.T1< 02-02.T2<02-02.T1 02-03.T1<02-02.T1,02-02.T2 02-04.T1<');
    assert.deepEqual(read.listing?.leftOut, ['needed first, and in another folder: plan 01-03', 'done: Old']);
    assert.deepEqual(validateContract(read.contract).faults, []);
    await tickTasks(folder, ['02-02.T1', '02-02.T2', '02-04.T1'], read.contract?.tasks);
    assert.equal(graphOf(await readWorkFile(folder, { checks: [] })), '02-03.T1<');
  });

  const BROKEN: [string, string, number, RegExp][] = [
    ['beads in a merge', `${issue('a', 'open')}\n=======\n${issue('b', 'open')}`, 2, /Finish any merge/],
    ['an issue that says nothing', `${issue('a', 'open')}\n{"id":"b","issue_type":"task"}`, 2, /b says nothing/],
    ['a GSD task left open', '<task>\n<name>A</name></task>\n<task>\n<name>B</name>', 3, /never closed/],
    ['an unknown todo', CURSOR.replace('[rows]', '[none]'), 10, /unknown todo "none"/],
    ["an unknown task of Task Master's", JSON.stringify({ tasks: [task(1, 'pending', [9])] }), 1, /unknown task "9"/],
  ];
  for (const [name, text, line, message] of BROKEN) {
    it(`names the line of ${name}`, () => {
      const { problems } = parse(text);
      assert.deepEqual(
        problems.map((problem) => problem.line),
        [line],
      );
      assert.match(problems[0]?.message ?? '', message);
    });
  }

  it('never tells a file that it does not know to remove its content', () => {
    const foreign = [
      '{ "name": "app", "version": "1.0.0", "scripts": {} }',
      '{ "tasks": [{ "label": "build", "type": "shell" }] }',
      '[{ "category": "functional", "steps": [], "passes": false }]',
      'objective: Ship\nsteps: [a]\nowner: me',
      '{"event":1}\n{"event":2}\n',
    ];
    for (const text of foreign) {
      const { kind, problems } = parse(text);
      assert.equal(kind, 'document', text);
      assert.doesNotMatch(problems[0]?.message ?? 'remove', /remove|delete/i);
    }
    assert.match(parse('objective: x\nchecks: []\na: 1\nb: 2\nc: 3').problems[0]?.message ?? '', /unknown key/);
  });
});
