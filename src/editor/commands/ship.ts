import * as vscode from 'vscode';
import { UserError } from '../../core/base/errors';
import { listOf, plural } from '../../core/base/text';
import { SHIPPED } from '../../core/views/summary';
import { type Shipped, ShipRefusal, shipRun, type Way } from '../../runtime/commands/ship';
import { askText, type Buttons, confirm, notify, requireTrust, withCancellableProgress } from '../messages';
import { can, type OpenRun } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { offerToSave, placesOf } from '../runs/unsaved';
import { type Choice, choose } from '../start/ask';
import { askCommitMessage } from './commit-message';

type ShipOptions = NonNullable<Parameters<typeof shipRun>[3]>;

const WAYS_TO_SHIP: Choice<Way['kind']>[] = [
  { label: '$(desktop-download) Apply', description: 'Bring the changes into your files, uncommitted', value: 'apply' },
  { label: '$(git-commit) Commit', description: "The run's changes alone, on the current branch", value: 'commit' },
  {
    label: '$(git-branch) New branch…',
    description: 'A commit there, and your checkout stays as it is',
    value: 'branch',
  },
  { label: '$(git-pull-request-draft) Draft pull request', description: 'Pushes a branch, and uses gh', value: 'pr' },
];

/** `chosen` is "apply" from a button that says so. */
export async function ship(projects: Projects, open: OpenRun, chosen?: unknown): Promise<void> {
  requireTrust();
  const ways = WAYS_TO_SHIP.filter(({ value }) => value !== 'apply' || can(open, 'apply'));
  const kind = chosen === 'apply' ? chosen : await choose('Belay: Ship', ways, 'Where should the changes go?');
  if (kind === undefined || !(await offerToSave(projects, 'Ship', await placesOf(open)))) return;
  const name = kind === 'branch' ? await askText('New branch', 'What should the branch be called?') : '';
  if (name === undefined) return;
  const message = kind === 'apply' ? undefined : await askCommitMessage(open);
  if (message === null) return;
  const shipped = await shipBy(open, kind === 'branch' ? { kind, name } : { kind }, { message });
  if (!shipped) return;
  const { where, leftAlone, leftOut, later } = shipped;
  const caveats = [
    leftAlone.length > 0 && `Belay has no copy of ${listOf(leftAlone)}, and left it alone.`,
    leftOut.length > 0 && `Left out, since the change may be yours: ${listOf(leftOut)}.`,
    later.length > 0 && `The work of ${plural(later.length, 'later follow-up')} is not in it.`,
  ].filter((caveat) => caveat !== false);
  const text = `${SHIPPED[kind]} ${kind === 'apply' ? 'your checkout' : where}`;
  const visit = async (): Promise<void> => {
    await vscode.env.openExternal(vscode.Uri.parse(where));
  };
  const buttons: Buttons = kind === 'pr' && /^https?:/.test(where) ? { 'Open on GitHub': visit } : {};
  const said = caveats.length === 0 ? text : `${text}. ${caveats.join(' ')}`;
  void notify(caveats.length === 0 ? 'info' : 'warning', said, buttons);
}

/** Tries again for as long as the person takes the way around a refusal. */
async function shipBy(open: OpenRun, way: Way, options: ShipOptions): Promise<Shipped | undefined> {
  try {
    return await withCancellableProgress('Shipping…', (signal) =>
      shipRun(open.project, open.run.id, way, { ...options, signal }),
    );
  } catch (error) {
    const offer =
      error instanceof UserError && offerFor(error, error instanceof ShipRefusal ? error.paths : [], options);
    if (!offer) throw error;
    const [question, detail, button, more] = offer;
    return (await confirm(question, detail, button)) ? shipBy(open, way, { ...options, ...more }) : undefined;
  }
}

type Offer = [question: string, detail: string, button: string, more: ShipOptions];

function offerFor({ remedy, message }: UserError, paths: string[], { include = [] }: ShipOptions): Offer | null {
  switch (remedy) {
    case 'skip-hooks':
      return ['A git hook refused it.', message, 'Ship Without Hooks', { skipHooks: true }];
    case 'ship-all': {
      const meaning = '"Ship All" ships the verified files as they are, with your own edits in them.';
      return ["The run's changes cannot be shipped alone.", `${message}\n\n${meaning}`, 'Ship All', { all: true }];
    }
    case 'include-secret':
      return [
        `Ship ${listOf(paths)}, which may hold a secret?`,
        message,
        'Include and Ship',
        { include: [...include, ...paths] },
      ];
    default:
      return null;
  }
}
