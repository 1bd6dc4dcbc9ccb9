import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { gfm } from 'micromark-extension-gfm';
import { parse } from 'yaml';
import type { Event } from '../../../src/core/events/evolve';
import type { Run } from '../../../src/core/model/run';
import { callTo } from '../../../src/core/rules/common/calls';
import { summaryOf } from '../../../src/core/views/summary';
import { text } from '../../../src/formats/report/markup';
import { renderReport } from '../../../src/formats/report/render';
import { closed, contractWith, evidence, holds, opened, raised, runAfter, TOKEN, turn } from '../packets/sample';

const HOSTILE = 'a | b\n# c <img src=x> [d](command:e) \x1b[31m`f|g` https://example.com/h @i closes #7 \\| {0}';
const FILES = [{ path: 'src/sum.js', status: 'modified', added: 2, removed: 1 }];

function report(run: Run, format: 'md' | 'json' | 'sarif' = 'md', files = FILES): string {
  const dir = `/repo/.git/belay/runs/${run.setup.id}`;
  return renderReport(summaryOf({ run, driven: false, dir, damage: null }), format, {
    files,
    env: { API_SECRET: 'correct-horse-battery' },
  });
}

const bodyOf = (markdown: string): string => markdown.slice(markdown.indexOf('\n---\n') + 5);

function nodesOf(markdown: string): Nodes[] {
  const within = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(within) : [])];
  return within(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

/** A blocked run in which everything that an agent or the person can write is `said`. */
function eventful(said: string): Run {
  const tasks = [{ id: 'T1', deliverable: `Make ${said}`, check_ids: ['unit'], rollback_plan: said }];
  const contract = contractWith({ tasks, criteria: [{ id: 'AC-1', text: said, human: true }] });
  const decision = {
    kind: 'question' as const,
    question: said,
    detail: said,
    options: ['answer'],
    task: null,
    findings: [],
    subject: null,
  };
  const events: Event[] = [
    turn('T1', said),
    opened(1),
    raised('F-1', { claim: said, requiredAction: said, severity: 'H', file: `src/é ${said}.js` }),
    raised('F-2', { file: null, line: null, quote: null }),
    raised('F-3', { line: 0, confirmed: false }),
    closed({ summary: said }, { raised: ['F-1', 'F-2', 'F-3'] }),
    { type: 'dispute-opened', finding: 'F-2', position: said },
    { type: 'dispute-heard', finding: 'F-2', position: said },
    { type: 'finding-rejected', finding: 'F-2', by: 'Ada', reason: said, round: 1 },
    { type: 'finding-resolved', finding: 'F-3', by: 'reviewer', text: said, round: 2, link: null, tree: 'tree-2' },
    { type: 'decision-asked', decision },
    { type: 'decision-answered', decision: 'D-1', option: 'answer', note: said, by: 'Ada' },
    { type: 'notice-given', text: said },
    { type: 'task-blocked', task: 'T1', reason: said, stalled: true },
    { type: 'run-ended', outcome: 'blocked', reason: said },
  ];
  const run = runAfter(events, { contract, goal: `Make sum add\n${said}` });
  run.choices.push({ task: 'T1', text: said, salience: 2 });
  run.artifacts.push(said);
  run.baseline = { unit: evidence('pass') };
  run.latest.unit = evidence('fail', { summary: said });
  return run;
}

describe('the Markdown report', () => {
  it('gives the outcome, what remains and the ledgers', () => {
    const markdown = report(eventful('Words'));
    const front = parse(markdown.split('---\n')[1] ?? '');
    assert.deepEqual([front.outcome, front.open_findings, front.usage.tokens], ['blocked', 1, null]);
    holds(
      bodyOf(markdown),
      [
        '**Outcome: blocked.** Words',
        'Task T1 is blocked: Words\n  - Its rollback plan, which Belay has not run: Words',
        '- `src/sum.js` (modified, +2 -1)',
        '| unit | `npm test` | pass | fail: Words',
        'Rejected by Ada in round 1: Words',
        '`src/sum.js:0` (unconfirmed) | Raised in round 1. Fixed in round 2.',
        '| D-F-2 | Words | Words | Finding rejected: Words |',
        '**answer**, by Ada: Words',
        '`.git/belay/runs/20260101-090000-000-ab1c`',
      ],
      ['/repo'],
    );
  });

  it('has the same structure whatever is said in it', () => {
    const inline = ['text', 'inlineCode'];
    const outline = (said: string): string[] =>
      nodesOf(bodyOf(report(eventful(said))))
        .map(({ type }) => type)
        .filter((type) => !inline.includes(type));
    assert.deepEqual(outline(HOSTILE), outline('Words'));
    holds(report(eventful(HOSTILE)), ['`@i` closes `#7`'], ['\x1b']);
  });

  it('renders any text as that text', () => {
    const piece = fc.constantFrom(...'`\\*_[]()<>|~&#!$@ a1:/.', 'www.a.b', 'http://a.b', '&amp;', '<b>', '\n');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
        const said = `a ${pieces.join('')}`;
        const nodes = nodesOf(text(said));
        const visible = (value: string): string => value.replace(/[`\s]/g, '');
        assert.deepEqual(
          nodes.slice(2).filter(({ type }) => type !== 'text' && type !== 'inlineCode'),
          [],
        );
        assert.equal(visible(toString(nodes[0])), visible(said));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('leaves ordinary prose as it is', () => {
    const prose = 'The `sum()` in src/my_sum.js gives a - b (not a + b) when x > 0 & y = "1".';
    assert.equal(text(prose), prose);
  });

  it('folds the rounds before the last three, after the eighth, and still shows a fallback', () => {
    const afterRounds = (count: number): string => {
      const reviewer = (n: number): object => ({
        summary: `Summary ${n}.`,
        effort: 'xhigh',
        fallbackFor: n === 1 ? 'codex' : null,
      });
      const numbers = Array.from({ length: count }, (_, n) => n + 1);
      return report(runAfter(numbers.flatMap((n) => [opened(n), closed(reviewer(n), { raised: [`F-${n}`] })])));
    };
    holds(afterRounds(8), ['### Round 1 ', 'Summary 1.', 'Summary 8.', 'effort xhigh'], ['Rounds 1 to']);
    holds(
      afterRounds(9),
      ['### Rounds 1 to 6', 'raised 6 findings', 'fallback for codex', 'Summary 7.'],
      ['Summary 6.'],
    );
  });

  it('never shows an unreported figure as zero, and says when a total is partial', () => {
    const run = runAfter();
    const attempt = (role: 'worker' | 'reviewer', tokens: number | null): Run['attempts'][number] => {
      const call = callTo(run, role, role, { task: role === 'worker' ? 'T1' : null });
      return {
        stepId: 'S1',
        call,
        startedAt: 0,
        endedAt: 1,
        result: 'replied',
        spend: { activeMs: 2000, tokens, costUsd: null },
      };
    };
    run.attempts.push(attempt('worker', 1200), attempt('reviewer', null));
    holds(report(run), [
      '| worker | 1 | 2s | 1,200 | unknown |',
      '| reviewer | 1 | 2s | unknown | unknown |',
      '| **Total** | 2 | 4s | at least 1,200 (partial) | unknown |',
      '| T1 | 1 | 2s | 1,200 | unknown |',
    ]);
  });

  it('carries the labels of a weaker result, and says how many files it leaves out', () => {
    const run = runAfter([], { demo: true, contract: contractWith({ checks: [] }) });
    const files = Array.from({ length: 203 }, (_, n) => ({ path: `${n}.png`, status: 'added', added: 1, removed: 0 }));
    holds(bodyOf(report(run, 'md', files)), ['(scripted demo, unchecked)', '3 more, which the JSON report lists']);
    assert.equal(JSON.parse(report(run, 'json', files)).files.length, 203);
  });
});

describe('the SARIF report', () => {
  // The schema has patterns that are not valid in Unicode mode.
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');

  it('is valid against the schema, with findings and without', () => {
    const validate = ajv.compile(schema);
    for (const run of [runAfter(), eventful(HOSTILE)]) {
      assert.ok(validate(JSON.parse(report(run, 'sarif'))), JSON.stringify(validate.errors));
    }
    assert.equal(validate({ version: '2.1.0', runs: [{}] }), false);
  });

  it('tells open findings from rejected and resolved ones', () => {
    const [open, rejected, resolved] = JSON.parse(report(eventful('[a](b)'), 'sarif')).runs[0].results;
    assert.deepEqual([open.level, open.message.text, open.suppressions], ['error', '\\[a\\](b)', []]);
    assert.deepEqual(open.locations[0].physicalLocation, {
      artifactLocation: { uri: 'src/%C3%A9%20%5Ba%5D(b).js', uriBaseId: '%SRCROOT%' },
      region: { startLine: 1, snippet: { text: 'a + b' } },
    });
    assert.deepEqual(rejected.suppressions, [{ kind: 'external', justification: '[a](b)' }]);
    assert.deepEqual([resolved.kind, resolved.level], ['pass', 'none']);
  });
});

describe('every report', () => {
  for (const format of ['md', 'json', 'sarif'] as const) {
    it(`masks credentials in ${format}, also when an escape code splits one`, () => {
      const said = `Use ${TOKEN.slice(0, 9)}\x1b[0m${TOKEN.slice(9)} or correct-horse-battery`;
      holds(report(eventful(said), format), ['masked'], [TOKEN.slice(9), 'correct-horse', 'u001b']);
    });
  }

  it('keeps a claim exact in JSON', () => {
    const claim = 'a | b\n<i>c</i> [d](e)';
    assert.equal(JSON.parse(report(eventful(claim), 'json')).findings[0].claim, claim);
  });
});
