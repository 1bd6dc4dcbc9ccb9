// Each role's reply as a JSON Schema, in the two dialects that agents take.
import * as z from 'zod';
import { DRAFT_CONTRACT_SCHEMA } from '../core/contract/schema';
import { REPLY_SCHEMAS } from '../core/model/replies';
import type { Role } from '../core/model/setup';

type JsonSchema = z.core.JSONSchema.JSONSchema;
type Subschema = z.core.JSONSchema._JSONSchema;

const schemas: Partial<Record<Role, JsonSchema>> = {};

/** Draft-07, which is the only one that Claude Code reads. Belay itself reads a reply that lacks a list. */
export function replyJsonSchema(role: Role): JsonSchema {
  return (schemas[role] ??= schemaFor(role));
}

function schemaFor(role: Role): JsonSchema {
  const reply =
    role === 'planner'
      ? REPLY_SCHEMAS.planner.extend({ contract: DRAFT_CONTRACT_SCHEMA.nullish() })
      : REPLY_SCHEMAS[role];
  const schema = z.toJSONSchema(reply, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema }) {
      // Zod bounds every integer by what a double can hold, which is noise to a model.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return withListsKept(schema);
}

/**
 * A model can fold a list into the long string before it, and the list is then absent. So no list follows free text,
 * and each is required, which has the agent ask its model again.
 */
function withListsKept(schema: JsonSchema): JsonSchema {
  const { anyOf, items, properties, required = [] } = schema;
  if (anyOf) return { ...schema, anyOf: anyOf.map(withListsKept) };
  if (typeof items === 'object' && !Array.isArray(items)) return { ...schema, items: withListsKept(items) };
  if (!properties) return schema;
  const fields = Object.entries(properties).sort(([, a], [, b]) => Number(isText(a)) - Number(isText(b)));
  return {
    ...schema,
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, typeof field === 'boolean' ? field : withListsKept(field)]),
    ),
    required: fields.flatMap(([name, field]) => (isList(field) || required.includes(name) ? [name] : [])),
  };
}

const isList = (schema: Subschema): boolean => formsOf(schema).some(({ type }) => type === 'array');
const isText = (schema: Subschema): boolean =>
  formsOf(schema).some((form) => [form.type].flat().includes('string') && !form.enum);

function formsOf(schema: Subschema): JsonSchema[] {
  return typeof schema === 'boolean' ? [] : (schema.anyOf?.flatMap(formsOf) ?? [schema]);
}

/** OpenAI's strict subset: every field is required, so an optional one is nullable, and no other field is allowed. */
export function strictReplyJsonSchema(role: Role): JsonSchema {
  return strict(replyJsonSchema(role));
}

/** Names the keywords to keep, since the service refuses a whole request over one that it does not know. */
function strict(schema: Subschema): JsonSchema {
  if (typeof schema === 'boolean') return {};
  const { type, description, minimum, maximum, properties, items, required = [] } = schema;
  const choices = schema.anyOf ?? schema.oneOf;
  const fields = Object.entries(properties ?? {}).map(([name, field]): [string, JsonSchema] => [
    name,
    required.includes(name) ? strict(field) : nullable(strict(field)),
  ]);
  return {
    type,
    description,
    minimum,
    maximum,
    enum: schema.const === undefined ? schema.enum : [schema.const],
    anyOf: choices?.map(strict),
    items: items === undefined || Array.isArray(items) ? undefined : strict(items),
    ...(type === 'object' && {
      properties: Object.fromEntries(fields),
      required: fields.map(([name]) => name),
      additionalProperties: false,
    }),
  };
}

function nullable({ description, ...schema }: JsonSchema): JsonSchema {
  const choices = schema.anyOf ?? [schema];
  if (choices.some((choice) => [choice.type].flat().includes('null'))) return { description, ...schema };
  return { description, anyOf: [...choices, { type: 'null' }] };
}
