import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { inert } from '../../../src/core/base/text';
import { contractFor } from '../../../src/core/contract/contract';
import { validateContract } from '../../../src/core/contract/validate';
import type { Profile } from '../../../src/core/model/plan';
import { asMarkdown, asPlainText, type Block } from '../../../src/formats/plan/blocks';
import { planBlock } from '../../../src/formats/plan/saved-plan';
import { awkwardText, contractIn, parse, SEEDED, UNIT, writtenContract } from './samples';

const PROFILE: Profile = {
  workers: 2,
  isolation: 'worktree',
  review_depth: 'thorough',
  cleanup: true,
  expected_files: null,
  task_sizes: [{ id: 'T1', size: 'S' }],
};
const BLOCK = planBlock(contractFor('Export', [UNIT]), PROFILE);

const everywhere = (text: string): Block[] => [
  { kind: 'heading', level: 1, text: `Plan: ${text}` },
  { kind: 'quote', text },
  { kind: 'list', items: [text, ['Runs ', { code: `x${text}` }]] },
  { kind: 'table', columns: ['A', 'B', 'C'], rows: [[text, { code: `x${text}` }, 'last']] },
];

describe('a saved plan', () => {
  it('reads back as the contract and profile that were saved, whatever their text', () => {
    const property = fc.property(writtenContract, awkwardText, (written, text) => {
      const { contract } = validateContract(written);
      assert.ok(contract);
      const file = parse(`${asMarkdown(everywhere(text))}\n\n${planBlock(contract, PROFILE)}\n`);
      assert.deepEqual([file.kind, file.problems, file.contract, file.profile], ['plan', [], contract, PROFILE]);
    });
    fc.assert(property, SEEDED);
  });

  it('lets no text become HTML, a link or an image, or break a table', () => {
    const markdown = new MarkdownIt({ html: true });
    const property = fc.property(awkwardText, (text) => {
      const html = markdown.render(asMarkdown(everywhere(text)));
      assert.doesNotMatch(html, /<(b>|a |img|!--)/);
      assert.match(html, /<td>last<\/td>\n<\/tr>\n<\/tbody>\n<\/table>\n$/);
      const plain = asPlainText(everywhere(text));
      assert.equal(inert(plain), plain);
    });
    fc.assert(property, SEEDED);
  });

  it('gives workers what stands under "Plan in detail", as drafted or as edited, and nothing else', () => {
    const text = 'Use `Map<K, V>`, not <b>[x]</b> or C:\\temp.\n\n## Tasks\n- Second';
    const drafted = asMarkdown([
      { kind: 'heading', level: 2, text: 'Plan in detail' },
      { kind: 'heading', level: 3, text: 'Scope' },
      { kind: 'quote', text },
    ]);
    const { constraints } = contractIn(
      `# Plan\n\n${drafted}\n\n### Mine\nKeep it small.\n\n## Review\n### Not this\nNor this\n\n${BLOCK}`,
    );
    assert.deepEqual(constraints, [`From the plan, "Scope":\n${text}`, 'From the plan, "Mine":\nKeep it small.']);
  });

  it('reports a bad edit on its line in the whole file', () => {
    const text = `# Plan\n\nProse.\n\n${BLOCK.replace('check_ids: [unit]', 'check_ids: [e2e]').replace('workers: 2', 'workers: 9')}`;
    const lineOf = (part: string): number => text.split('\n').findIndex((line) => line.includes(part)) + 1;
    assert.deepEqual(
      parse(text).problems.map(({ line }) => line),
      [lineOf('e2e'), lineOf('workers')],
    );
  });

  it('refuses a second block, and takes no quoted one for its own', () => {
    assert.match(parse(`${BLOCK}\n\n${BLOCK}`).problems[0]?.message ?? '', /exactly one/);
    assert.equal(
      contractIn(`\`\`\`\`md\n${BLOCK.replace('Export', 'Other')}\n\`\`\`\`\n\n${BLOCK}`).objective,
      'Export',
    );
  });
});
