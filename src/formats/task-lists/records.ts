// What the lists that are YAML or JSON have in common: each task is a record of fields.
import { stringify } from 'yaml';
import { isRecord, type Path } from '../../core/contract/faults';
import { readSource, type Source } from '../data/source';
import { keepOnly } from '../data/wrapping';
import type { Edit, ListedTask } from './task-list';

export type Fields = Record<string, unknown>;

export const DONE_FLAGS = ['passes', 'done', 'completed', 'status'];
const RANKS = ['critical', 'high', 'medium', 'low'];
const UNRANKED = Number.MAX_SAFE_INTEGER;
const FRONT_MATTER = /^(\s*---[ \t]*\n)([^]*?\n)---[ \t]*(?:\n|$)/;

export function recordsIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map((entry): Fields => (isRecord(entry) ? entry : { title: entry })) : [];
}

/** The fields at the top of a Markdown document, if `wanted` fits their text, and what follows them. */
export function frontMatterOf(text: string, wanted: RegExp): { source: Source; fields: Fields; body: string } | null {
  const [whole, opening = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined || !wanted.test(yaml)) return null;
  // Backlog.md has written names with a bare @, which YAML reserves.
  const plain = text.slice(0, whole.length).replace(/@(?<=^(?:assignee:|reporter:| *-)[^"'\n]{0,200}@)/gm, ' ');
  const source = readSource(keepOnly(plain, opening.length, opening.length + yaml.length));
  return { source, fields: isRecord(source.value) ? source.value : {}, body: text.slice(whole.length).trim() };
}

/** The ids in a field that holds one or a list of them. */
export function idsIn(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((entry) => (typeof entry === 'string' || typeof entry === 'number' ? String(entry) : []));
}

export function statusOf({ status }: Fields): string {
  return typeof status === 'string' ? status.trim().toLowerCase() : '';
}

export function isDone(record: Fields): boolean {
  const flag = DONE_FLAGS.map((key) => record[key]).find((value) => value !== undefined && value !== null);
  return (
    flag === true || flag === 1 || (typeof flag === 'string' && /^\s*(true|yes|done|completed?|passed)\s*$/i.test(flag))
  );
}

/** Sets the record's own flag, or else the one that is `usual` in its format. */
export function markDone(record: Fields, path: Path, source: Source, usual: string): Edit[] {
  const key = DONE_FLAGS.find((flag) => flag in record) ?? usual;
  return setField(source, path, key, key === 'status' ? 'done' : true);
}

/** A cancelled task frees those that depend on it. A deferred one does not. */
export function exclusionBy(status: string): ListedTask['excluded'] {
  if (/^(?:cancell?ed|won't do|tombstone)$/.test(status))
    return { why: status.replace('tombstone', 'deleted'), holdsBack: false };
  return /^(?:deferred|draft|pinned)$/.test(status) ? { why: status, holdsBack: true } : undefined;
}

/** Gives a record's field another value, or puts the field first. A word is quoted where the record is JSON. */
export function setField({ text, spotAt }: Source, path: Path, key: string, value: string | true): Edit[] {
  const whole = spotAt(path);
  const [first] = whole?.children.values() ?? [];
  if (!whole || !first) return [];
  const isJson = text[whole.start] === '{';
  const written = isJson ? JSON.stringify(value) : String(value);
  const spot = whole.children.get(key);
  // YAML lets a value be left out, with or without the space before it.
  if (spot) return [{ start: spot.start, end: spot.end, text: (spot.start === spot.end ? ' ' : '') + written }];
  const lead = text.slice(text.lastIndexOf('\n', first.at) + 1, first.at);
  const gap = lead.includes('{') ? ' ' : `\n${lead.replace(/\S/g, ' ')}`;
  return [{ start: first.at, end: first.at, text: (isJson ? `"${key}": ${written},` : `${key}: ${written}`) + gap }];
}

export function wordOf(value: unknown, path: Path, source: Source): string | null {
  if (typeof value === 'number') return source.written(path) ?? String(value);
  return typeof value === 'string' ? value : null;
}

/** Lower runs first: 1, "P1" or "high". Stories without a priority come last. */
function rankOf(priority: unknown): number {
  if (typeof priority === 'number') return priority;
  const word = typeof priority === 'string' ? priority.toLowerCase() : '';
  if (RANKS.includes(word)) return RANKS.indexOf(word);
  return Number(/\d+(\.\d+)?/.exec(word)?.[0] ?? UNRANKED);
}

export function byPriority(ranked: { task: ListedTask; priority: unknown }[]): ListedTask[] {
  return ranked.toSorted((a, b) => rankOf(a.priority) - rankOf(b.priority)).map(({ task }) => task);
}

/** Each field that says something, as a paragraph under its name. */
export function paragraphsOf(fields: Fields, except: string[]): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const entries = [value].flat().filter((entry) => entry !== null && entry !== '');
    if (except.includes(key) || entries.length === 0) return [];
    const words = key.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();
    const name = words.charAt(0).toUpperCase() + words.slice(1);
    const lines = entries.map((entry) =>
      typeof entry === 'string' ? entry : stringify(entry, { lineWidth: 0 }).trimEnd(),
    );
    return Array.isArray(value)
      ? `${name}:\n${lines.map((line) => `- ${line.replaceAll('\n', '\n  ')}`).join('\n')}`
      : `${name}:${isRecord(value) ? '\n' : ' '}${lines.join('')}`;
  });
}

export const textKeys = (fields: Fields, keys: string[]): string[] =>
  keys.filter((key) => typeof fields[key] === 'string' && fields[key].trim() !== '');

/** Its title and description, and then every field but those that are `hidden`. */
export function deliverableOf(record: Fields, hidden: string[]): string {
  const lead = textKeys(record, ['title', 'name', 'description']);
  const ranked = rankOf(record.priority) === UNRANKED ? [] : ['priority'];
  const rest = paragraphsOf(record, [...lead, ...hidden, 'id', ...ranked]);
  return [...lead.map((key) => String(record[key])), ...rest].join('\n\n').trim();
}
