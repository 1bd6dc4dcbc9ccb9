// What each role says and does. A scene depends only on the request and the files, so a paused demo resumes correctly.
import fs from 'node:fs';
import { CRITERIA, draft, NON_GOALS } from './plan.mjs';

const writer = () => (fs.existsSync('src/csv.js') ? fs.readFileSync('src/csv.js', 'utf8') : '');

const FORMULA_FINDING = {
  severity: 'H',
  salience: 4,
  claim: 'A description that starts with "=" runs as a formula when the file is opened in a spreadsheet',
  file: 'src/csv.js',
  line: 7,
  quote: 'if (!/[",\\r\\n]/.test(text)) return text;',
  required_action: 'Put an apostrophe before text that starts with =, +, - or @. Leave negative amounts as numbers.',
};

/** The tests that the worker names for each task's criterion. Belay tries them on the old source. */
const PROVES = {
  T1: [{ criterion: 'AC-1', tests: ['quotes a cell that has a comma', 'doubles a quote inside a cell'] }],
  T2: [{ criterion: 'AC-2', tests: ['has a header, then a row for each expense'] }],
  T3: [{ criterion: 'AC-3', tests: ['--csv prints CSV', 'the text report is still the default'] }],
};

const ROLES = {
  router: () => ({
    lines: ['Read README.md', 'Read src/main.js', 'The goal is clear, and it takes more than one edit.'],
    reply: {
      route: 'plan',
      mode: 'standard',
      reason: 'It adds a feature over several files, and touches no stored data or published interface.',
      rows: ['tests'],
      criteria: CRITERIA,
      non_goals: NON_GOALS,
      assumptions: ['Cells are separated by commas, not semicolons'],
    },
  }),

  planner: ({ rows }, testCommand) => ({
    lines: [
      'Read src/report.js',
      'Read data/expenses.json',
      'The data already has a comma and a quote in it, so quoting needs tests of its own.',
      'Three tasks: the writer, the rows, and the flag that joins them.',
    ],
    reply: draft(rows, testCommand),
  }),

  plan_reviewer: ({ lens }) => {
    const summary =
      lens === 'coverage'
        ? 'Traced each of the three criteria to a task and to a test that would fail without it.'
        : 'Compared the tasks with src/main.js and src/money.js, and looked for an order in which they would fail.';
    return { lines: ['Read src/main.js', 'Read test/report.test.js', summary], reply: { verdict: 'approve', summary } };
  },

  recovery: () => ({
    lines: ['Read src/csv.js', 'The failing test expects "27"" monitor", and gets "27" monitor".'],
    reply: { action: 'retry', hypothesis: 'cell() wraps text in quotes, but does not double the quotes inside it.' },
  }),

  worker: ({ task, findings }) => {
    const { summary, ...scene } = turnFor(task);
    const responses = findings.map((id) => ({ id, response: 'fixed', note: summary }));
    return { ...scene, reply: { status: 'done', summary, responses, proves: PROVES[task] ?? [] } };
  },

  reviewer: ({ findings }) => (writer().includes('defuse') ? approval(findings) : objection(findings)),
  self_reviewer: ({ findings }) => approval(findings),
};

function turnFor(task) {
  switch (task) {
    case 'T1':
      return writer() === ''
        ? {
            lines: ['Read test/report.test.js', 'I will quote only the cells that need it.'],
            edit: 'writer',
            summary: 'Added toCsv with tests. All tests pass.',
          }
        : {
            lines: ['Read src/csv.js', 'The check is right: a quote inside a cell ends the cell early.'],
            edit: 'quotes',
            summary: 'A quote inside a cell is now doubled.',
          };
    case 'T2':
      return {
        lines: ['Read src/money.js', 'formatCents already gives two decimals, so I will use that.'],
        edit: 'rows',
        summary: 'Added toRows, with a header and formatted amounts.',
      };
    case 'T3':
      return {
        lines: ['Read src/main.js', 'The text report stays the default.'],
        edit: 'flag',
        summary: '--csv prints the rows as CSV.',
      };
    case 'FIX':
      return {
        lines: ['Read src/csv.js', 'A refund such as -12.50 also starts with a sign, and has to stay a number.'],
        edit: 'formulas',
        summary: 'Text that starts like a formula now gets an apostrophe. Numbers are left alone.',
      };
    default:
      return { lines: ['Read src/csv.js', 'Read src/rows.js'], summary: 'There was nothing to tidy.' };
  }
}

function objection(findings) {
  return {
    lines: [
      'Read src/csv.js',
      'Read src/rows.js',
      'Descriptions are typed by whoever claims an expense, and they reach the file unchanged.',
      'Finance opens that file in a spreadsheet, which runs =HYPERLINK(…) like any other formula.',
    ],
    reply: {
      verdict: 'reject',
      summary: 'Read the new files, and followed a description from the data to the output.',
      findings: findings.length > 0 ? [] : [FORMULA_FINDING],
      prior: findings.map((id) => ({ id, state: 'open', evidence: 'cell() still returns a formula unchanged.' })),
    },
  };
}

function approval(findings) {
  const evidence = 'defuse() runs on every cell, and test/formulas.test.js covers a formula and a refund.';
  return {
    lines: ['Read src/csv.js', 'Read test/formulas.test.js'],
    reply: {
      verdict: 'approve',
      summary: 'Read the change to src/csv.js and its tests.',
      prior: findings.map((id) => ({ id, state: 'fixed', evidence })),
    },
  };
}

export function sceneFor(request, testCommand) {
  return ROLES[request.role](request, testCommand);
}
