// What can be done with a run's result.
import { UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { SHIPPED } from '../../core/views/summary';
import { clean } from '../../runtime/commands/clean';
import { shipRun, type Way } from '../../runtime/commands/ship';
import { undoRun } from '../../runtime/commands/undo';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { type Line, toned } from '../text/lines';
import { projectToChange, runToChange } from './locate';

export interface ShipFlags {
  apply?: boolean;
  commit?: boolean;
  branch?: string;
  pr?: boolean;
  title?: string;
  verify: boolean;
}

export interface UndoFlags {
  to?: string;
  dryRun?: boolean;
}

export async function ship(session: Session, run: string | undefined, flags: ShipFlags): Promise<number> {
  const way = wayOf(flags);
  const { project, id } = await runToChange(session, run);
  const { where, paths, leftAlone } = await shipRun(project, id, way, {
    title: flags.title,
    skipHooks: !flags.verify,
  });
  const headline =
    paths.length === 0
      ? 'The checkout already holds the result.'
      : `${SHIPPED[way.kind]} ${where} (${plural(paths.length, 'file')}):`;
  session.output.result({ id, how: way.kind, where, paths, left_alone: leftAlone }, [
    headline,
    ...listed(paths),
    ...untouched(leftAlone),
  ]);
  return EXIT.ok;
}

function wayOf(flags: ShipFlags): Way {
  const ways: Way[] = (['apply', 'commit', 'pr'] as const).filter((kind) => flags[kind]).map((kind) => ({ kind }));
  if (flags.branch !== undefined) ways.push({ kind: 'branch', name: flags.branch });
  const [way] = ways;
  if (way && ways.length === 1) return way;
  throw new UserError('Say how to ship, with exactly one of --apply, --commit, --branch NAME and --pr.');
}

export async function undo(session: Session, run: string | undefined, flags: UndoFlags): Promise<number> {
  const { to, dryRun = false } = flags;
  const { project, id } = await runToChange(session, run);
  const { paths, checkpoint, redo, leftAlone } = await undoRun(project, id, { to, dryRun });
  const lines: Line[] = [];
  if (paths.length === 0) lines.push(`There is nothing to undo: the run's files are as they were at ${checkpoint}.`);
  else
    lines.push(
      `${dryRun ? 'Would put' : 'Put'} ${plural(paths.length, 'file')} back to ${checkpoint}:`,
      ...listed(paths),
    );
  if (paths.length > 0 && !dryRun)
    lines.push('', 'To take this back:', toned('command', `  ${session.suggest('undo', id, '--to', redo)}`));
  session.output.result({ id, checkpoint, paths, redo, left_alone: leftAlone, dry_run: dryRun }, [
    ...lines,
    ...untouched(leftAlone),
  ]);
  return EXIT.ok;
}

export async function tidy(session: Session): Promise<number> {
  const { removed, kept } = await clean(await projectToChange(session));
  const lines = [...removed.map((path) => `Removed ${path}`), ...kept.map(({ path, why }) => `Kept ${path}: ${why}`)];
  session.output.result({ removed, kept }, lines.length > 0 ? lines : ['There is nothing to clean.']);
  return EXIT.ok;
}

function untouched(paths: string[]): Line[] {
  if (paths.length === 0) return [];
  return [
    toned('attention', 'Left alone, since Belay keeps no copy of huge files or nested repositories:'),
    ...listed(paths),
  ];
}

function listed(paths: string[]): Line[] {
  return paths.map((path) => `  ${path}`);
}
