// What can be done with a run's result.
import { UserError } from '../../core/base/errors';
import { listOf, plural, size } from '../../core/base/text';
import { SHIPPED } from '../../core/views/summary';
import { clean, deleteRun } from '../../runtime/commands/clean';
import { editedMessage } from '../../runtime/commands/edit-message';
import { shipRun, type Way } from '../../runtime/commands/ship';
import { undoRun } from '../../runtime/commands/undo';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { type Line, toned } from '../text/lines';
import { fromTop, projectToChange, runToChange } from './locate';

export interface ShipFlags {
  apply?: boolean;
  commit?: boolean;
  branch?: string;
  pr?: boolean;
  all?: boolean;
  include?: string[];
  title?: string;
  edit?: boolean;
  verify: boolean;
}

export interface UndoFlags {
  to?: string;
  dryRun?: boolean;
}

export async function ship(session: Session, run: string | undefined, flags: ShipFlags): Promise<number> {
  const way = wayOf(flags);
  const { project, id } = await runToChange(session, run);
  const { all, title } = flags;
  const named = flags.include ?? [];
  // In a worktree's result, the file need not exist here.
  const include = [...named, ...(await Promise.all(named.map((file) => fromTop(session, project, file))))];
  const message = flags.edit && way.kind !== 'apply' ? await editedMessage(project, id, title) : undefined;
  const options = { all, include, title, message, skipHooks: !flags.verify };
  const { where, paths, leftAlone, leftOut, later } = await shipRun(project, id, way, options);
  const headline =
    paths.length === 0
      ? 'The checkout already holds the result.'
      : `${SHIPPED[way.kind]} ${where} (${plural(paths.length, 'file')}):`;
  session.output.result({ id, how: way.kind, where, paths, left_alone: leftAlone, left_out: leftOut, later }, [
    headline,
    ...listed(paths),
    ...untouched(leftAlone),
    ...(leftOut.length > 0
      ? [toned('attention', 'Left out, as secrets or as changes that may be yours:'), ...listed(leftOut)]
      : []),
  ]);
  const last = later.at(-1);
  if (last !== undefined)
    session.output.log([
      toned(
        'attention',
        `This run has later links, whose work is not in that: ${listOf(later)}. To ship them, ship ${last}.`,
      ),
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
  const { removed, kept, freedBytes } = await clean(await projectToChange(session));
  const lines = [
    ...removed.map((path) => `Removed ${path}`),
    ...kept.map(({ path, why }) => `Kept ${path}: ${why}`),
    ...(freedBytes > 0 ? [`Freed ${size(freedBytes)}.`] : []),
  ];
  session.output.result(
    { removed, kept, freed_bytes: freedBytes },
    lines.length > 0 ? lines : ['There is nothing to clean.'],
  );
  return EXIT.ok;
}

export async function remove(session: Session, run: string): Promise<number> {
  const { project, id } = await runToChange(session, run);
  await deleteRun(project, id);
  session.output.result({ id, deleted: true }, [`Deleted run ${id}. Your files are as they were.`]);
  return EXIT.ok;
}

function untouched(paths: string[]): Line[] {
  if (paths.length === 0) return [];
  return [
    toned('attention', 'Left alone, since Belay keeps no copy of huge files, secrets or nested repositories:'),
    ...listed(paths),
  ];
}

function listed(paths: string[]): Line[] {
  return paths.map((path) => `  ${path}`);
}
