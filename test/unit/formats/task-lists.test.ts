import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { tickTasks } from '../../../src/formats/task-lists/tick';
import { put, scratchFolder } from '../../support/scratch';
import { contractIn, parse, SAVED_AS } from './samples';

const RALPHEX = `# Export reports

People want their data.

## Context

Reports are rendered in src/report.js.

### Task 1: Rows
- [x] Collect the rows

### Task 2: Writer
Mind the quotes.

- [X] Join the cells
- [ ] Escape commas

#### Files
\`\`\`md
- [ ] An example, not a box
# Task 9: not a heading
\`\`\`

### Iteration 3: Button
- [-] Add the button

## Afterwards

Tell support.
`;

const KIRO = `# Implementation plan

- [x] 1. Model
  - Fields for start and end

- [ ]* 1.1 Property test
  - _Requirements: 1.4_

- [x] 2. Endpoint
  - [x] 2.1 Route
- [ ] 10. Screen
\t- [x] 10.1 Form
`;

const SPEC_KIT = `# Tasks: Albums

- [P] means that it can run in parallel

## Phase 1: Setup
- [x] T001 Make the folders

## Phase 2: Story 1
**Goal**: albums can be listed

### Tests
- [ ] T002 [P] [US1] Contract test

### Implementation
- [ ] T006a [P] [US1] Model (depends on T001, T002)

## Phase 3: Polish
- [ ] T007 Docs
`;

const prd = (stories: object[], more: object = {}): string =>
  JSON.stringify({ ...more, userStories: stories }, null, 2);

/** The list, its tasks as "id<what it waits for", and its total and done items. */
const LISTS: [string, string, string, number, number][] = [
  ['a ralphex plan', RALPHEX, 'T2< T3<T2', 4, 2],
  ['a Kiro list', KIRO, 'T1< T10<T1', 6, 4],
  ['spec-kit phases', SPEC_KIT, 'P2< P3<P2', 4, 1],
  [
    'tasks within phases',
    '## Phase 1\n### Task 1.1: A\n- [ ] a\n### Task 1.2: B\n- [ ] b\n- [ ] c',
    'T1.1< T1.2<T1.1',
    3,
    0,
  ],
  ['numbered headings', '## 1. Intro\nText\n## 2. Build\n- [ ] a\n- [ ] b\n## 3) Ship\n- [ ] c', 'T2< T3<T2', 3, 0],
  [
    'headings that only group',
    '# Task list\n## Priority 1\n- [ ] a\n- [x] b\n## 2026 goals\n- [ ] c',
    'T1< T3<T1',
    3,
    1,
  ],
  ['boxes beside task headings', '- [ ] first\n## Task A\n- [ ] a\n## Later\n- [ ] last', 'T1< T2<T1 T3<T2', 3, 0],
  ['boxes in headings', '## [x] One\nText\n## [ ] Two\nText', 'T2<', 2, 1],
  [
    'every bullet',
    '* [ ] a\n+ [X] b\n1. [ ] c\n2) [] d\n-[ ]e\n- [x](link)\n- [ ]\n- [P] no',
    'T1< T3<T1 T4<T3 T5<T4',
    5,
    1,
  ],
  ['other scripts', '- [ ] 로그인 화면\n- [х] Готово\n- [ ] Проверка', 'T1< T3<T1', 3, 1],
  ['an indented list', 'Text\n\n    - [ ] a\n        - [ ] b\n    - [ ] c', 'T1< T2<T1', 3, 0],
  ['hidden boxes', '<!--\n- [ ] no\n-->\n- [ ] a\n  ~~~\n  - [ ] no\n  ~~~\n<details>\n- [ ] b', 'T1< T2<T1', 2, 0],
  ['front matter', '---\nobjective: Ship\n---\n# List\n- [ ] a', 'T1<', 1, 0],
  ['a [P] group', '- [ ] T1 a\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n- [ ] T4 d', 'T1< T2<T1 T3<T1 T4<T2,T3', 4, 0],
  ['[P] under two headings', '## A\n- [ ] T1 [P] a\n## B\n- [ ] T2 [P] b', 'T1< T2<T1', 2, 0],
  ['a dependency within a group', '- [ ] T1 [P] a\n- [ ] T2 [P] b (depends on T1)', 'T1< T2<T1', 2, 0],
  [
    'a dependency on a later task',
    '- [ ] 1. a\n  Depends on: 3\n- [ ] 2. b depends on 4 things\n- [ ] 3. c\n- [ ] 4. d',
    'T3< T1<T3 T2<T1 T4<T2',
    4,
    0,
  ],
  ['prose about other tasks', '## Task 1\nTask 3 depends on Task 2\n- [ ] a\n## Task 2\n- [ ] b', 'T1< T2<T1', 2, 0],
  ['repeated labels', '- [ ] 1. a\n- [ ] 1. b', 'T1< T2<T1', 2, 0],
  [
    'stories by priority',
    prd([
      { id: 'A', title: 'a' },
      { id: 'B', title: 'b', priority: 10 },
      { id: 'C', title: 'c', priority: 2 },
      { id: 'D', title: 'd', passes: true },
    ]),
    'C< B<C A<B',
    4,
    1,
  ],
  [
    'stories with dependencies',
    prd([
      { id: 1, title: 'a', dependsOn: [2] },
      { id: 2, title: 'b' },
    ]),
    '2< 1<2',
    2,
    0,
  ],
  [
    'stories without ids',
    '{ "stories": [{ "title": "a", "status": "done" }, "b", { "id": "FIX", "name": "c" }] }',
    'T2< T3<T2',
    3,
    1,
  ],
  [
    'stories in YAML',
    'stories:\n  - { id: a, title: a, priority: low }\n  - { id: b, title: b, priority: high }',
    'b< a<b',
    2,
    0,
  ],
];

const UNRUNNABLE: [string, string, string, number, RegExp][] = [
  ['all is done', '- [x] a\n- [X] b', 'task-list', 2, /already done/],
  ['every story passes', prd([{ title: 'a', passes: true }]), 'task-list', 1, /already done/],
  ['there are no stories', prd([]), 'document', 0, /no tasks/],
  ['there are no boxes', '# Plan\n\nGoal: speed\n\n## Phase 1: Think\n\n1. Hard', 'document', 0, /no tasks/],
  ['the only boxes are examples', 'Write them so:\n\n```\n- [ ] a\n```', 'document', 0, /no tasks/],
  ['the file is empty', ' \n', 'document', 0, /empty/],
  ['a fence is left open', '- [ ] a\n\n```\n- [ ] b', 'task-list', 1, /fence is never closed/],
  ['a comment is left open', '- [ ] a\n\n<!--\n- [ ] b', 'task-list', 1, /comment is never closed/],
  [
    'dependencies are circular',
    '- [ ] T1 a (depends on T2)\n- [ ] T2 b (blocked by T1)',
    'task-list',
    2,
    /T1 -> T2 -> T1/,
  ],
  [
    'a story needs an unknown one',
    prd([{ id: 'A', title: 'a', dependsOn: ['Z'] }]),
    'task-list',
    1,
    /unknown story "Z"/,
  ],
  ['there are too many boxes to read', '- [x] a\n'.repeat(100_001), 'task-list', 100_001, /limit of 1,000/],
  ['a box is in colour', '\x1b[32m- [ ] a\x1b[0m', 'task-list', 0, /colour codes/],
  ['a story is blank', prd([{ id: 'A' }]), 'task-list', 1, /says nothing/],
  ['there are over 1,000 tasks', '- [ ] a\n'.repeat(1001), 'task-list', 1001, /limit of 1,000/],
];

describe('task lists', () => {
  for (const [name, text, graph, total, done] of LISTS) {
    it(`reads ${name}`, () => {
      const { tasks } = contractIn(text);
      assert.equal(tasks.map(({ id, depends_on }) => `${id}<${depends_on}`).join(' '), graph);
      assert.deepEqual(parse(text).items, { total, done });
      assert.ok(tasks.every(({ check_ids }) => check_ids.join() === 'unit'));
    });
  }

  for (const [name, text, kind, total, message] of UNRUNNABLE) {
    it(`says so when ${name}`, () => {
      const file = parse(text);
      assert.deepEqual([file.kind, file.items?.total, file.contract, file.problems.length], [kind, total, null, 1]);
      assert.match(file.problems[0]?.message ?? '', message);
    });
  }

  it("gives a heading's task all that is under it, and the run all the rest", () => {
    const { objective, constraints, tasks } = contractIn(RALPHEX);
    assert.equal(objective, 'Export reports\n\nPeople want their data.');
    assert.deepEqual(constraints.slice(1), [
      'Context:\nReports are rendered in src/report.js.',
      'Afterwards:\nTell support.',
    ]);
    const body = RALPHEX.slice(RALPHEX.indexOf('Mind'), RALPHEX.indexOf('\n\n### Iteration'));
    assert.equal(
      tasks[0]?.deliverable,
      `Task 2: Writer\n\n${body}\n\nListed under: Context\nThe ticked boxes are already done.`,
    );
  });

  it("gives a box's task its details and the place where it stands", () => {
    const { tasks } = contractIn(
      '# L\n## High\n**API**\n- [ ] Route\n- with paging\n\n  More.\n\n- Web\n  - [ ]* Page',
    );
    assert.deepEqual(
      tasks.map(({ deliverable }) => deliverable),
      [
        'Route\n\n- with paging\n\n  More.\n\nListed under: High > API',
        'Page\n\nListed under: High > Web\nIt is marked optional.',
      ],
    );
  });

  it('keeps every field of a story, and of the file around it', () => {
    const story = {
      id: 'A',
      title: 'Sort',
      description: 'By date',
      acceptanceCriteria: ['Newest first'],
      notes: '',
      extra: { size: 3 },
    };
    const { objective, constraints, tasks } = contractIn(
      prd([story], { project: 'App', description: 'Lists', techStack: ['Go'] }),
    );
    assert.equal(objective, 'App: Lists');
    assert.equal(constraints.at(-1), 'Tech stack:\n- Go');
    assert.equal(tasks[0]?.deliverable, 'Sort\n\nBy date\n\nAcceptance criteria:\n- Newest first\n\nExtra:\nsize: 3');
  });

  const DRESSINGS: Record<string, (text: string) => string> = {
    'non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
    'a fence around it': (text) => `\`\`\`markdown\n${text}\`\`\`\n`,
    comments: (text) => `<!-- Generated -->\n${text}\n<!--\n- [ ] Later\n-->\n`,
    'document markers': (text) => `---\n${text}\n...\n`,
    'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  };
  for (const [name, dress] of Object.entries(DRESSINGS)) {
    it(`reads the same list with ${name}`, () => {
      for (const text of [RALPHEX, KIRO, SPEC_KIT]) assert.deepEqual(contractIn(dress(text)), contractIn(text));
    });
  }
});

describe('ticking a task list', () => {
  const file = path.join(scratchFolder(), 'list');
  async function ticked(
    content: string | Buffer,
    ...rest: [string[], Parameters<typeof tickTasks>[2]?]
  ): Promise<Buffer> {
    await tickTasks(put(file, content), ...rest);
    return fs.readFileSync(file);
  }

  for (const [name, save] of Object.entries(SAVED_AS)) {
    it(`changes only the boxes in ${name}`, async () => {
      const list = (mark: string): string => `# Café €\n\n- [ ] One  \n- [${mark}]* Two\n\t- [${mark}] é\n- [ ] Three`;
      assert.deepEqual(await ticked(save(list(' ')), ['T2', 'FIX']), save(list('x')));
    });
  }

  it('marks stories in their own terms, and keeps comments and layout', async () => {
    const before =
      '{ "stories": [ // ours\r\n{ "title": "a", "passes": false },\r\n{ "title": "b", "status": "open" },\r\n{\r\n\t"title": "c"\r\n}]}';
    const after = before.replace('false', 'true').replace('open', 'done').replace('\t', '\t"passes": true,\r\n\t');
    assert.equal(String(await ticked(before, ['T1', 'T2', 'T3'])), after);
    assert.equal(
      String(await ticked('stories:\n  - title: a\n', ['T1'])),
      'stories:\n  - passes: true\n    title: a\n',
    );
  });

  it('fills in a flag that YAML left empty', async () => {
    assert.equal(
      String(await ticked('stories:\n  - title: a\n    passes:\n', ['T1'])),
      'stories:\n  - title: a\n    passes: true\n',
    );
  });

  it('follows a task that has moved since the run, and refuses one that is gone', async () => {
    const { tasks } = contractIn('- [ ] One\n- [ ] Two');
    assert.equal(String(await ticked('- [ ] New\n- [ ] One', ['T1'], tasks)), '- [ ] New\n- [x] One');
    await assert.rejects(ticked('- [ ] One\n- [ ] Other', ['T1', 'T2'], tasks), /no longer has T2/);
    assert.equal(fs.readFileSync(file, 'utf8'), '- [ ] One\n- [ ] Other');
  });

  it('refuses a contract', () => assert.rejects(ticked('objective: x\nchecks: []', ['T1']), /not a task list/));
});
