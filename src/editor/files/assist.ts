// What the editor offers in a contract or a configuration file: completions, explanations and problems.
import type { Problem } from '../../core/base/errors';
import { parseConfig } from '../../formats/config';
import { PREDEFINED_AGENTS } from '../../formats/config/agents';
import { configJsonSchema, contractJsonSchema } from '../../formats/json-schemas';
import { parseWorkFile } from '../../formats/work-file';
import { cursorAt, type Cursor, type Path } from './cursor';
import type { FileKind, Syntax } from './recognise';
import { choicesOf, descriptionOf, schemasAt, type Schema } from './schema-tree';

export interface BelayFile {
  kind: FileKind;
  syntax: Syntax;
  text: string;
}

export interface Suggestion {
  kind: 'key' | 'value';
  label: string;
  /** What replaces the text from `start` to `end`. */
  text: string;
  start: number;
  end: number;
  description: string | null;
  required: boolean;
}

/** A repository may not choose the programs that are started. */
const USER_ONLY_KEYS = ['agents', 'notify'];

/** For each key that names other entries of a contract, the list that holds them. */
const REFERENCES = new Map([
  ['check_ids', 'checks'],
  ['depends_on', 'tasks'],
  ['approval_gate', 'approval_gates'],
]);

/** `folder` is the file's own, from the top of the workspace. A path in the file may climb that far. */
export function problemsIn({ kind, text }: BelayFile, folder: string): Problem[] {
  if (kind === 'contract') return parseWorkFile(text, { checks: [], folder }).problems;
  return (kind === 'user-config' ? parseConfig(text, 'user') : parseConfig(text, 'repository', folder)).problems;
}

export function suggestionsAt(file: BelayFile, offset: number): Suggestion[] {
  const cursor = cursorAt(file.text, offset, file.syntax);
  if (cursor === null) return [];
  const schemas = schemasAt(schemaOf(file), cursor.path);
  const isItem = typeof cursor.path.at(-1) === 'number';
  const keys = cursor.atKey ? keySuggestions(file, cursor, schemas) : [];
  return keys.length > 0 || (cursor.atKey && !isItem) ? keys : valueSuggestions(file, cursor, schemas);
}

/** What the key at `offset` means. */
export function explanationAt(file: BelayFile, offset: number): { text: string; start: number; end: number } | null {
  const cursor = cursorAt(file.text, offset, file.syntax);
  if (!cursor?.atKey || !cursor.colonFollows) return null;
  const text = descriptionOf(schemasAt(schemaOf(file), [...cursor.path, cursor.word]));
  return text === null ? null : { text, start: cursor.start, end: cursor.end };
}

function schemaOf({ kind }: BelayFile): Schema {
  return kind === 'contract' ? contractJsonSchema() : configJsonSchema();
}

function keySuggestions(file: BelayFile, cursor: Cursor, schemas: Schema[]): Suggestion[] {
  const { path, word, start, end, colonFollows } = cursor;
  const written = keysOf(valueAt(cursor.data, path)).filter((key) => key !== word);
  const barred = file.kind === 'repository-config' && path.length === 0 ? USER_ONLY_KEYS : [];
  const fields = new Map(schemas.flatMap(({ properties = {} }) => Object.entries(properties)));
  return [...fields]
    .filter(
      ([key, { doNotSuggest }]) => !doNotSuggest && !key.startsWith('$') && ![...written, ...barred].includes(key),
    )
    .map(([key, field]) => ({
      kind: 'key',
      label: key,
      text: `${file.syntax === 'json' ? JSON.stringify(key) : key}${colonFollows ? '' : ': '}`,
      start,
      end,
      description: descriptionOf(schemasAt(field, [])),
      required: schemas.some(({ required }) => required?.includes(key)),
    }));
}

function valueSuggestions(file: BelayFile, cursor: Cursor, schemas: Schema[]): Suggestion[] {
  const wantsList = schemas.some(({ items }) => items !== undefined);
  const values = [...choicesOf(schemas), ...(wantsList ? [] : namesFor(cursor))];
  return [...new Set(values)].map((value) => ({
    kind: 'value',
    label: String(value),
    text: file.syntax === 'yaml' && /^\w[\w.-]*$/.test(String(value)) ? String(value) : JSON.stringify(value),
    start: cursor.start,
    end: cursor.end,
    description: descriptionOf(schemas),
    required: false,
  }));
}

/** The ids and agents that the file itself defines. */
function namesFor({ path, data }: Cursor): string[] {
  const key = path.findLast((step) => typeof step === 'string') ?? '';
  if (
    key === 'agent' ||
    key === 'fallback' ||
    path[0] === 'fallbacks' ||
    path[0] === 'escalation' ||
    (path[0] === 'roles' && path.length === 2)
  ) {
    return [...Object.keys(PREDEFINED_AGENTS), ...keysOf(valueAt(data, ['agents']))];
  }
  const list = REFERENCES.get(key);
  const entries = list === undefined ? undefined : valueAt(data, [list]);
  if (!Array.isArray(entries)) return [];
  return entries
    .filter((_entry, index) => !(path[0] === list && path[1] === index))
    .map((entry) => valueAt(entry, ['id']))
    .filter((id) => typeof id === 'string' || typeof id === 'number')
    .map(String);
}

function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Record<string | number, unknown> | null | undefined)?.[step], data);
}

function keysOf(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.keys(value) : [];
}
