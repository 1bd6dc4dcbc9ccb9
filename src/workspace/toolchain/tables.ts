// JSON, TOML and YAML manifests, read alike.
import { parse, stringify } from 'smol-toml';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';

export type Table = Record<string, unknown>;

export interface Format {
  parse(text: string): unknown;
  stringify(table: Table): string;
}

export const JSON_FORMAT: Format = {
  parse: (text): unknown => JSON.parse(text || '{}'),
  stringify: (table) => `${JSON.stringify(table, null, 2)}\n`,
};
export const YAML_FORMAT: Format = {
  parse: (text): unknown => parseYaml(text, { logLevel: 'error' }) ?? {},
  stringify: (table) => stringifyYaml(table),
};
export const TOML_FORMAT: Format = { parse, stringify };

/** Null when it is malformed. An empty text is an empty table. */
export function parseTable(format: Format, text: string): Table | null {
  try {
    // Trimming drops a byte order mark too.
    const value = format.parse(text.trim());
    return isTable(value) ? value : null;
  } catch {
    return null;
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(table: Table, dottedKey: string): unknown {
  return dottedKey.split('.').reduce<unknown>((value, key) => (isTable(value) ? value[key] : undefined), table);
}
