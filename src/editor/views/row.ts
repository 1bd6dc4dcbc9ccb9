import { required } from '../../core/base/errors';
import type { CommandId } from '../commands/ids';
import type { Ref } from '../runs/open-run';

/** A row of one of the trees, as plain data. Its texts are shown as they are, so agent text must be made safe first. */
export interface Row {
  /** Unique in its tree, and the same from one drawing to the next, which keeps folds and the selection. */
  id: string;
  label: string;
  description?: string;
  /** Markdown. */
  tooltip?: string;
  icon?: Icon;
  /** What the icon says, for a screen reader. */
  status?: string;
  /** The words that the manifest's menus look for. */
  menus?: string[];
  /** The command that a click runs, with this row's `ref`. */
  click?: CommandId;
  ref?: Ref;
  /** The queue's item that it stands for. */
  item?: { root: string; id: string };
  /** A function is called only when the row is unfolded. */
  children?: Row[] | (() => Row[]);
  /** Changes when lazy children may have. */
  revision?: number;
  unfolded?: boolean;
}

/** A codicon, and a theme colour. */
export type Icon = readonly [name: string, color?: string];

export const ICONS = {
  pass: ['pass', 'testing.iconPassed'],
  shipped: ['git-commit', 'testing.iconPassed'],
  stale: ['history', 'testing.iconUnset'],
  fail: ['error', 'testing.iconFailed'],
  unknown: ['question', 'testing.iconQueued'],
  running: ['loading~spin'],
  pending: ['circle-large-outline', 'testing.iconUnset'],
  skipped: ['debug-step-over', 'testing.iconSkipped'],
  needsYou: ['bell-dot', 'list.warningForeground'],
  paused: ['debug-pause', 'testing.iconQueued'],
} satisfies Record<string, Icon>;

/**
 * Brings `rows` up to date in place, since VS Code knows a row by its identity, and collects those that changed.
 * False when rows have come, gone or moved, so that the list has to be drawn anew.
 */
export function patch(rows: Row[], next: Row[], stale: Row[]): boolean {
  if (rows.length !== next.length || rows.some((row, index) => row.id !== next[index]?.id)) return false;
  rows.forEach((row, index) => {
    const fresh = required(next[index], 'a row');
    const [before, after] = [row.children ?? [], fresh.children ?? []];
    const lazy = typeof before === 'function' || typeof after === 'function';
    if (looksOf(row) === looksOf(fresh) && (lazy || patch(before, after, stale))) return;
    for (const key of Object.keys(row)) Reflect.deleteProperty(row, key);
    stale.push(Object.assign(row, fresh));
  });
  return true;
}

function looksOf(row: Row): string {
  return JSON.stringify({ ...row, children: undefined });
}
