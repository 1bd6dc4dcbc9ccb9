// Samples, and generators of them, that the readers' tests share.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { commandCheck, type Contract } from '../../../src/core/contract/contract';
import { parseWorkFile, type WorkFile } from '../../../src/formats/work-file';

export const UNIT = commandCheck('unit', ['npm', 'test']);

/** The same cases on every run. FUZZ_SEED and FUZZ_RUNS try others. */
export const SEEDED = { seed: Number(process.env.FUZZ_SEED ?? 20261), numRuns: Number(process.env.FUZZ_RUNS ?? 150) };

export const parse = (text: string): WorkFile => parseWorkFile(text, { checks: [UNIT] });

export function contractIn(text: string): Contract {
  const { contract, problems } = parse(text);
  assert.deepEqual(problems, []);
  assert.ok(contract);
  return contract;
}

/** The ways in which one text reaches the disk. */
export const SAVED_AS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-8 with lone CRs': (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-16LE with a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE with a BOM': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

const SYNTAX = [
  ...[
    '\n',
    '\n\n',
    '\r',
    '\t',
    ' ',
    '  ',
    '\u00a0',
    '\u2028',
    '\u202e',
    '\x1b[2J',
    ': ',
    ':',
    ' #',
    ',',
    '"',
    "'",
    '\\',
    '“',
    '”',
  ],
  ...[
    '`',
    '```',
    '\n```\n',
    '\n```yaml belay-plan\n',
    '\n---\n',
    '\n## Plan in detail\n',
    '|',
    '<b>',
    '<!--',
    '-->',
    '![a](b)',
    '[a](b)',
  ],
  ...[
    '- [ ] ',
    '- [x] ',
    '# Task 1',
    '{',
    '}',
    '[',
    ']',
    '&a',
    '*a',
    'null',
    '1.10',
    'objective: ',
    'stories: ',
    'é',
    '한',
    '😀',
    'word',
  ],
];

/** Text made of everything that means something to YAML, JSON or Markdown. */
export const awkwardText = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 12 }).map((parts) => parts.join(''));

const filled = awkwardText.filter((text) => text.trim() !== '');

/** A valid contract as a person might write it. */
export const writtenContract = fc
  .record({
    objective: filled,
    constraints: fc.array(filled, { maxLength: 2 }),
    words: fc.array(fc.oneof(awkwardText, fc.nat()), { maxLength: 3 }),
    runs: fc.option(fc.integer({ min: 1, max: 5 })),
    max_cost: fc.option(fc.double({ min: 0.01, max: 99, noNaN: true })),
    tasks: fc.array(fc.record({ deliverable: filled, needs: fc.array(fc.nat(), { maxLength: 2 }) }), { maxLength: 4 }),
  })
  .map(({ words, runs, max_cost, tasks, ...rest }) => ({
    ...rest,
    limits: { max_cost },
    checks: [
      { id: 'unit', command: ['node', ...words], runs },
      { id: 2, command: ['bench'], pattern: '(\\d+)', at_least: 0 },
      { id: 'thrice', count: 3 },
    ],
    tasks: tasks.map(({ deliverable, needs }, id) => ({
      id,
      deliverable,
      predicate_ids: ['unit', 2],
      depends_on: id === 0 ? null : needs.map((other) => other % id),
    })),
  }));
