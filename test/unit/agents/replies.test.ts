import assert from 'node:assert/strict';
import { Ajv } from 'ajv';
import { replyJsonSchema, strictReplyJsonSchema } from '../../../src/agents/reply-schema';
import { replyIn } from '../../../src/agents/reply-text';
import { statedRetryTime } from '../../../src/agents/service-errors';
import { REPLY_SCHEMAS } from '../../../src/core/model/replies';
import { ROLES } from '../../../src/core/model/setup';

interface Schema {
  type?: string;
  enum?: unknown[];
  minimum?: number;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
}

function partsOf(schema: Schema): Schema[] {
  const inner = [...(schema.anyOf ?? []), ...Object.values(schema.properties ?? {}), schema.items ?? []].flat();
  return [schema, ...inner.flatMap(partsOf)];
}

/** The value that fills in every field, or the one that says null wherever it may. */
function sample(schema: Schema, pick: 'full' | 'null'): unknown {
  if (schema.anyOf) return sample(schema.anyOf.at(pick === 'full' ? 0 : -1) ?? {}, pick);
  if (schema.enum) return schema.enum[0];
  if (schema.items) return [sample(schema.items, pick)];
  if (schema.properties) {
    return Object.fromEntries(Object.entries(schema.properties).map(([name, field]) => [name, sample(field, pick)]));
  }
  const types = [schema.type ?? ''].flat();
  const number = schema.minimum ?? 1;
  const values: Record<string, unknown> = { string: 'text', boolean: true, integer: number, number, null: null };
  return values[types.at(pick === 'full' ? 0 : -1) ?? ''];
}

describe("a role's JSON Schema", () => {
  for (const role of ROLES) {
    it(`for ${role} is strict for Codex, and admits only what Claude Code and Belay also accept`, () => {
      const strict: Schema = JSON.parse(JSON.stringify(strictReplyJsonSchema(role)));
      assert.equal(strict.type, 'object');
      for (const part of partsOf(strict)) {
        assert.ok(part.type ?? part.anyOf, JSON.stringify(part));
        if (part.type !== 'object') continue;
        assert.ok(part.required?.length);
        assert.deepEqual([part.required, part.additionalProperties], [Object.keys(part.properties ?? {}), false]);
      }
      const ajv = new Ajv({ allowUnionTypes: true });
      for (const reply of [sample(strict, 'full'), sample(strict, 'null')]) {
        assert.ok(ajv.validate(strict, reply), ajv.errorsText());
        assert.ok(ajv.validate(replyJsonSchema(role), reply), ajv.errorsText());
        REPLY_SCHEMAS[role].parse(reply);
      }
    });
  }

  for (const [dialect, schemaOf] of Object.entries({ loose: replyJsonSchema, strict: strictReplyJsonSchema })) {
    it(`in the ${dialect} dialect requires every list, and has none after free text`, () => {
      const formsOf = (field: Schema): Schema[] => field.anyOf?.flatMap(formsOf) ?? [field];
      const isText = ({ type, enum: choices }: Schema): boolean => [type].flat().includes('string') && !choices;
      for (const { properties = {}, required = [] } of ROLES.flatMap((role) => partsOf(schemaOf(role)))) {
        const fields = Object.entries(properties);
        fields.forEach(([name, field], index) => {
          if (!formsOf(field).some(({ items }) => items)) return;
          assert.ok(required.includes(name), `${name} is optional`);
          assert.ok(
            !fields.slice(0, index).some(([, earlier]) => formsOf(earlier).some(isText)),
            `${name} follows text`,
          );
        });
      }
    });
  }

  it('asks for more than Belay insists on when it reads', () => {
    const reply = { verdict: 'approve' };
    assert.equal(new Ajv({ allowUnionTypes: true }).validate(replyJsonSchema('reviewer'), reply), false);
    assert.deepEqual(REPLY_SCHEMAS.reviewer.parse(reply).findings, []);
  });

  it("spells out the planner's contract", () => {
    assert.match(JSON.stringify(strictReplyJsonSchema('planner')), /"depends_on".*"objective"/);
  });
});

describe('the reply in a message', () => {
  const CASES: [string, unknown][] = [
    [' {"a": 1}\n', { a: 1 }],
    ['Done.\n```json\n{\n  "a": {"b": "}"}\n}\n```\n', { a: { b: '}' } }],
    ['It asked for\n{"a": 1}\nbut I say\n{"a": 2}', { a: 2 }],
    ['The file holds\n{"a": 1}\nwhich is wrong.', undefined],
    ['The file holds {"a": 1}', undefined],
    ['{"a": [\n{"b": 1}', undefined],
  ];
  for (const [message, reply] of CASES) {
    it(`is ${JSON.stringify(reply) ?? 'absent'} in ${JSON.stringify(message)}`, () => {
      assert.deepEqual((replyIn(message) as { reply?: unknown }).reply, reply);
    });
  }
});

describe('a stated time to retry', () => {
  const now = new Date(2026, 11, 25, 10, 30);
  const CASES: [string, Date | null][] = [
    ['or try again at 11:04 AM.', new Date(2026, 11, 25, 11, 5)],
    ['Try again at 12:00 PM.', new Date(2026, 11, 25, 12, 1)],
    ['try again at Jan 1st, 2027 12:15 AM.', new Date(2027, 0, 1, 0, 16)],
    ['try again in 1 day 2 hours 3 minutes.', new Date(2026, 11, 26, 12, 33)],
    ['Please try again in 1.5s.', new Date(2026, 11, 25, 10, 30, 1, 500)],
    ['try again in 1m30s', new Date(2026, 11, 25, 10, 31, 30)],
    ['try again at 9:00 AM.', null],
    ['try again in a moment', null],
  ];
  for (const [text, time] of CASES) {
    it(`is read from "${text}"`, () => assert.equal(statedRetryTime(text, now), time?.getTime() ?? null));
  }
});
