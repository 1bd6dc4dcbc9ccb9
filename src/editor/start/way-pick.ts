// The one pick that starts a run: the ways to go about it, and the terms that will apply.
import path from 'node:path';
import * as vscode from 'vscode';
import { FileError, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { limitsFor } from '../../core/model/limits';
import { listingOf } from '../../core/model/listing';
import { policyFor } from '../../core/model/policy';
import type { Setup } from '../../core/model/setup';
import { termsOf } from '../../core/views/terms';
import { NoAgent, NoTasks, prepareRun, type RunRequest } from '../../runtime/commands/start';
import type { Project } from '../../runtime/store/project';
import { openAtFault, titleToOpen } from '../messages';
import { explain } from '../remedies';
import { label, wrapped } from '../safe-text';
import { changeOption, type Draft, type OptionGroup } from './options';
import { describeChecks, describeLimits, ROPES } from './terms';

export interface Way {
  label: string;
  description: string;
  request: Pick<RunRequest, 'preset' | 'planOnly' | 'base'>;
  isQueued?: boolean;
}

type Item = vscode.QuickPickItem & { way?: Way; group?: OptionGroup; fault?: FileError; isInert?: boolean };

const OPTIONS_BUTTON = { iconPath: new vscode.ThemeIcon('gear'), tooltip: 'Change Options' };
const ROW_CHARS = 70;

/** The way that the person chose, and the request with any options that they changed. */
export async function pickWay(
  project: Project,
  title: string,
  ways: Way[],
  request: RunRequest,
): Promise<{ way: Way; request: RunRequest } | undefined> {
  const draft: Draft = { request, setup: null, folder: path.join(project.root, project.folder) };
  for (;;) {
    const picked = await showWhenReady(title, itemsFor(project, ways, draft));
    if (picked?.fault) await openAtFault(picked.fault);
    if (!picked || picked.fault) return undefined;
    if (picked.way) return { way: picked.way, request: draft.request };
    draft.request = (await changeOption(draft, picked.group)) ?? draft.request;
  }
}

/** Opens at once, busy, so that a slow preflight does not look like a command that did nothing. */
function showWhenReady(title: string, items: Promise<Item[]>): Promise<Omit<Item, 'label'> | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  Object.assign(pick, { title, busy: true, ignoreFocusOut: true, buttons: [OPTIONS_BUTTON] });
  const fill = (ready: Item[]): void => {
    const canStart = ready.some(({ way }) => way);
    const placeholder = canStart
      ? 'Choose how to start, or a row further down to change it'
      : 'The run cannot start as it is';
    Object.assign(pick, { items: ready, busy: false, placeholder });
  };
  return new Promise<Omit<Item, 'label'> | undefined>((resolve, reject) => {
    items.then(fill, reject);
    pick.onDidTriggerButton(() => void items.then(() => resolve({}), reject));
    pick.onDidAccept(() => {
      const [item] = pick.selectedItems;
      if (item && !item.isInert) resolve(item);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

async function itemsFor(project: Project, ways: Way[], draft: Draft): Promise<Item[]> {
  // Only what every way has in common is tried here. The chosen one is prepared in full when it starts.
  const common = { ...draft.request, planOnly: false, ...(!draft.request.from && { preset: 'quick' as const }) };
  try {
    const setup = (draft.setup = await prepareRun(project, { goal: common.from ? undefined : 'Preview', ...common }));
    const open = ways.filter((way) => fits(way, draft.request));
    return [
      ...open.map((way) => wayItem(way, setup)),
      separator('will apply'),
      ...termItems(setup, draft.request),
      ...readingItems(setup),
    ];
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof NoAgent || error instanceof NoTasks) throw error;
    return [
      ...(error instanceof FileError ? [{ label: `$(go-to-file) ${titleToOpen(error)}`, fault: error }] : []),
      { label: '$(gear) Change Options' },
      separator(''),
      ...textItems('error', explain(error).replaceAll(project.root + path.sep, '')),
    ];
  }
}

/** A way that the chosen options rule out is not offered. */
function fits({ request: way, isQueued }: Way, { planOnly, autopilot, overrides }: RunRequest): boolean {
  if (isQueued) return !planOnly && !autopilot && overrides?.isolation !== 'in-place';
  return !(planOnly && way.preset === 'quick') && !(autopilot && way.planOnly);
}

function wayItem(way: Way, setup: Setup): Item {
  const perTask = setup.settings.review.per_task;
  const policy = policyFor(way.request.preset ?? setup.preset, { noReview: setup.policy.review === 'never', perTask });
  const detail = `$(blank) ${describeLimits(limitsFor(setup, policy, setup.contract))}`;
  return { label: way.label, description: way.description, detail: way.isQueued ? undefined : detail, way };
}

function termItems(setup: Setup, { autopilot, planOnly }: RunRequest): Item[] {
  const { rope, workers, isolation } = setup.settings;
  const more = [
    workers && plural(workers, 'worker'),
    isolation,
    autopilot && 'end to end',
    planOnly && 'stops at the plan',
  ];
  return [
    { label: '$(hubot) Agents', description: label(termsOf(setup).agents ?? ''), group: 'agents' },
    { label: '$(beaker) Checks', description: label(describeChecks(setup)), group: 'checks' },
    { label: `$(link) Rope ${rope}`, description: ROPES[rope], group: 'rope' },
    { label: '$(dashboard) Limits', description: 'As shown above. A plan with many tasks gets more.', group: 'limits' },
    {
      label: '$(gear) More',
      description: more.filter(Boolean).join(', ') || 'Workers, isolation, end to end',
      group: 'more',
    },
  ];
}

/** What there is to know before the start: cautions on the agents, and what a task list was read as. */
function readingItems({ cautions = [], contract, listing }: Setup): Item[] {
  const parts = Object.entries(listingOf(contract, listing)).filter(([, lines]) => lines.length > 0);
  return [
    ...cautions.flatMap((caution) => textItems('warning', caution)),
    ...parts.flatMap(([name, lines]) => [
      separator(`${name.toLowerCase()}: ${lines.length}`),
      ...lines.map((line) => ({
        label: `$(${name === 'Left out' ? 'circle-slash' : 'list-flat'}) ${label(line)}`,
        isInert: true,
      })),
    ]),
  ];
}

function textItems(icon: string, text: string): Item[] {
  return wrapped(text, ROW_CHARS).map((line, row) => ({ label: `$(${row ? 'blank' : icon}) ${line}`, isInert: true }));
}

function separator(text: string): Item {
  return { label: text, kind: vscode.QuickPickItemKind.Separator };
}
