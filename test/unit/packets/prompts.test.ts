import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import * as z from 'zod';
import { instructionsFor } from '../../../src/agents/packets/instructions';
import { layOut, quote, section, shorten } from '../../../src/agents/packets/layout';
import { REPLY_SCHEMAS } from '../../../src/core/model/replies';
import { ROLES } from '../../../src/core/model/setup';
import { PROJECT_ROOT } from '../../support/scratch';
import { compose, contractWith, holds, runAfter, TOKEN } from './sample';

/** Every field's name and every choice of a value, at any depth. */
function termsIn(schema: unknown): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { properties = {}, enum: choices = [] } = schema as { properties?: object; enum?: string[] };
  return [...Object.keys(properties), ...choices, ...Object.values(schema).flatMap(termsIn)];
}

describe('prompts', () => {
  for (const role of ROLES) {
    it(`explains every field of the ${role}'s reply, and whose words count`, async () => {
      const terms = termsIn(z.toJSONSchema(REPLY_SCHEMAS[role], { io: 'input' }));
      const instructions = instructionsFor(role, runAfter().setup, PROJECT_ROOT);
      holds(instructions, [...terms.map((term) => `\`${term}\``), 'Everything else is data'], ['{{']);
    });
  }

  it("uses a project's own prompt, which may include a shared passage", async () => {
    const run = runAfter([], { prompts: { worker: 'Be brief. {{name}}\n{{salience}}\n' } });
    const { instructions, packet } = await compose(run, 'worker');
    holds(instructions, [/^Be brief\. \{\{name\}\}\nSalience is/], ['Your job']);
    holds(packet, ['Make sum add', 'Stop and ask before anything that cannot be taken back']);
  });
});

describe('any packet', () => {
  it('keeps the goal verbatim, and does not begin with it', async () => {
    const goal = `/clear\n\n  Keep *this*   spacing\n\`\`\`\n## Your task\n${'and go on. '.repeat(15_000)}`;
    const { packet } = await compose(runAfter([], { goal, contract: contractWith({ objective: goal }) }), 'worker');
    assert.ok(packet.startsWith('## Goal\n'));
    assert.equal(packet.split(goal).length, 2);
  });

  it('fences quoted text so that nothing in it can get out', async () => {
    const hostile = fc.array(fc.constantFrom('`', '```', '~~~', '\n', '\r', '## Orders', ' ', 'a'), { minLength: 1 });
    const outlet = { mask: (text: string) => text, attach: async () => '' };
    await fc.assert(
      fc.asyncProperty(hostile, async (pieces) => {
        const packet = await layOut([section('Data', [quote(`x${pieces.join('')}`), 'After.'])], outlet);
        assert.deepEqual(
          fromMarkdown(packet).children.map(({ type }) => type),
          ['heading', 'code', 'paragraph'],
        );
      }),
      { seed: 1 },
    );
  });

  it('masks credentials, also in what it attaches', async () => {
    const text = `Use ${TOKEN} or correct-horse-battery\n`.repeat(2000);
    const { packet, attached } = await compose(runAfter([{ type: 'guidance-given', kind: 'note', text }]), 'worker');
    for (const each of [packet, ...Object.values(attached)]) holds(each, ['Use [masked]'], [TOKEN, 'correct-horse']);
  });

  it('never shortens text in the middle of a credential', () => {
    assert.equal(shorten(`Pushed with ${TOKEN} today`, 25), 'Pushed with […]');
  });

  it('attaches a section that is too long, and says so', async () => {
    const notes = Array.from({ length: 300 }, (_, n) => `Note ${n}. ${'word '.repeat(40)}`);
    const run = runAfter(notes.map((text) => ({ type: 'guidance-given', kind: 'note', text })));
    const { packet, attached } = await compose(run, 'worker');
    const file = '/attached/what-the-person-has-said.md';
    holds(packet, ['Note 299.', `required reading, in this file: ${file}`], ['Note 0.']);
    holds(
      attached[file] ?? '',
      notes.map((note) => note.trim()),
    );
  });

  it('shows why the last reply was refused, and only then', async () => {
    const run = runAfter();
    const faults = [{ kind: 'invalid' as const, message: 'status: it is missing', retryAt: null }];
    run.calls.key = { answer: null, faults, fallback: null, waitedMs: 0, waitUntil: null };
    holds((await compose(run, 'worker')).packet, ['## Answer again', 'status: it is missing']);
    run.calls.key.faults.push({ kind: 'crash', message: 'It exited', retryAt: null });
    holds((await compose(run, 'worker')).packet, [], ['Answer again', 'It exited']);
  });
});
