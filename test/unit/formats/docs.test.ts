// The word after a fence's language says how its example is checked.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { parse as parseYaml } from 'yaml';
import { parseConfig } from '../../../src/formats/config';
import { fencesOf } from '../../../src/formats/data/wrapping';
import { configJsonSchema, contractJsonSchema } from '../../../src/formats/json-schemas';
import { PROJECT_ROOT } from '../../support/scratch';
import { contractIn } from './samples';

const PAGES = ['contracts.md', 'configuration.md', 'agents.md'];
const page = (name: string): string => fs.readFileSync(path.join(PROJECT_ROOT, 'docs', name), 'utf8');

const ajv = new Ajv({ allowUnionTypes: true, keywords: ['doNotSuggest'] });
const fitsContract = ajv.compile(contractJsonSchema());
const fitsConfig = ajv.compile(configJsonSchema());

function checkExample(use: string, text: string): void {
  if (use === 'contract') assert.ok(fitsContract(parseYaml(text)) && fitsContract(contractIn(text)));
  else if (use === 'amendment') assert.ok(fitsContract({ objective: 'x', checks: [], ...parseYaml(text) }));
  else if (use === 'user' || use === 'repository') {
    assert.deepEqual([parseConfig(text, use).problems, fitsConfig(parseYaml(text))], [[], true]);
  } else assert.equal(`tasks=${contractIn(text).tasks.map(({ id }) => id)}`, use);
}

/** Every key of a JSON Schema, at any depth, with what is said about it. */
function keysOf(schema: unknown): [string, { description?: string }][] {
  if (typeof schema !== 'object' || schema === null) return [];
  const own = 'properties' in schema ? Object.entries(schema.properties as object) : [];
  return [...own, ...Object.values(schema).flatMap(keysOf)];
}

describe('the manual on files', () => {
  for (const name of PAGES) {
    const text = page(name);
    const examples = fencesOf(text).flatMap(({ info, start, end }) =>
      ['sh', 'jsonl'].includes(info) ? [] : { info, text: text.slice(start, end) },
    );
    examples.forEach(({ info, text: example }, index) => {
      it(`is right in example ${index + 1} of ${name}`, () => {
        checkExample(info.split(' ')[1] ?? '', example);
      });
    });
  }

  it('names every key, and so does the completion in the editor', () => {
    const manual = PAGES.map(page).join('');
    const keys = keysOf([contractJsonSchema(), configJsonSchema()]).filter(([key]) => key !== '$schema');
    assert.ok(keys.length > 80);
    const unexplained = keys.filter(
      ([key, { description }]) => !description || !new RegExp(`[\`.]${key}[\`.:]`).test(manual),
    );
    assert.deepEqual(unexplained, []);
  });

  it('has schemas that take the other spellings, and catch a wrong key or range', () => {
    assert.ok(
      fitsContract({ objective: 'x', predicates: [], tasks: [{ id: 1, deliverable: 'a', predicate_ids: [] }] }),
    );
    assert.deepEqual(
      [fitsContract({ objective: 'x' }), fitsConfig({ rope: 6 }), fitsConfig({ roep: 1 })],
      [false, false, false],
    );
  });
});
