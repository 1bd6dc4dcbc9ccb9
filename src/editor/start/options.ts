// Every option of `belay run`, as a list that can be edited. A change holds for this run only.
import * as vscode from 'vscode';
import { LIMIT_NAMES, type LimitName } from '../../core/contract/contract';
import type { Isolation, Setup } from '../../core/model/setup';
import type { RunRequest } from '../../runtime/commands/start';
import { askText } from '../messages';
import { label } from '../safe-text';
import { agentChoices, askFile, askLimit, askRope, choose } from './ask';
import { describeChecks, LIMITS, ROPES } from './terms';

/** A request, with what it would amount to. The setup is the last that was valid, if any was. */
export interface Draft {
  request: RunRequest;
  setup: Setup | null;
  folder: string;
}

interface Option {
  title: string;
  /** Without it, the option applies to every run. */
  applies?(request: RunRequest): boolean;
  now(draft: Draft): string | undefined;
  /** The request with this option changed, or undefined when the person backs out. */
  edit(draft: Draft): Promise<RunRequest | undefined>;
}

const ISOLATIONS: Record<Isolation, string> = {
  'in-place': 'The worker edits your files',
  worktree: 'The run has its own worktree, and you ship the result',
};

function overriding(request: RunRequest, more: RunRequest['overrides']): RunRequest {
  return { ...request, overrides: { ...request.overrides, ...more } };
}

function agentsOf({ setup }: Draft): string[] {
  return setup ? Object.keys(setup.settings.agents) : ['claude', 'codex'];
}

function toggle(title: string, key: 'autopilot' | 'planOnly', meaning: string): Option {
  return {
    title,
    applies: ({ goal, from }) => goal !== undefined || (key === 'autopilot' && from !== undefined),
    now: ({ request }) => `${request[key] ? 'On' : 'Off'} · ${meaning}`,
    edit({ request }) {
      const toggled = { ...request, autopilot: false, planOnly: false, [key]: !request[key] };
      const isInPlace = request.overrides?.isolation === 'in-place';
      return Promise.resolve(toggled.autopilot && isInPlace ? overriding(toggled, { isolation: 'worktree' }) : toggled);
    },
  };
}

function limit(name: LimitName): Option {
  return {
    title: `$(dashboard) Limit: ${LIMITS[name].title}`,
    now: ({ request, setup }) =>
      `${request.limits?.[name] ?? setup?.contract?.limits[name] ?? setup?.settings.limits[name] ?? 'Default'} · ${LIMITS[name].meaning}`,
    async edit({ request }) {
      const value = await askLimit(name, request.limits?.[name]);
      return value === undefined ? undefined : { ...request, limits: { ...request.limits, [name]: value } };
    },
  };
}

const worker: Option = {
  title: '$(hubot) Worker',
  now: ({ setup }) => setup?.settings.roles.worker,
  async edit(draft) {
    const name = await choose('Worker', agentChoices(agentsOf(draft)), 'Which agent plans and writes the code?');
    const { request } = draft;
    return name === undefined
      ? undefined
      : overriding(request, { roles: { ...request.overrides?.roles, worker: name } });
  },
};

const reviewer: Option = {
  title: '$(eye) Reviewer',
  now: ({ request, setup }) => (request.noReview ? 'None' : setup?.settings.roles.reviewer),
  async edit(draft) {
    const none = { label: 'No review', description: 'The result rests on the checks, and says so', value: null };
    const isReview = (draft.request.goal ?? draft.request.from) === undefined;
    const name = await choose(
      'Reviewer',
      [...agentChoices(agentsOf(draft)), ...(isReview ? [] : [none])],
      'Which agent reviews the work?',
    );
    if (name === undefined) return undefined;
    const request = { ...draft.request, noReview: name === null };
    return name === null ? request : overriding(request, { roles: { ...request.overrides?.roles, reviewer: name } });
  },
};

const checks: Option = {
  title: '$(beaker) Checks',
  now: ({ request, setup }) =>
    request.checks?.length ? request.checks.join(', ') : setup ? describeChecks(setup) : '',
  async edit({ request }) {
    const given = request.checks ?? [];
    const removals = given.map((line) => ({ label: '$(trash) Remove', description: label(line), value: line }));
    const removed =
      given.length > 0 ? await choose('Checks', [{ label: '$(add) Add a check', value: null }, ...removals]) : null;
    if (removed === undefined) return undefined;
    if (removed !== null) return { ...request, checks: given.filter((line) => line !== removed) };
    const line = await askText(
      'Add a check',
      "A command that has to pass, instead of the project's own. No shell reads it.",
    );
    return line === undefined ? undefined : { ...request, checks: [...given, line] };
  },
};

const rope: Option = {
  title: '$(link) Rope',
  now: ({ setup }) => (setup ? `${setup.settings.rope} · ${ROPES[setup.settings.rope] ?? ''}` : undefined),
  async edit({ request, setup }) {
    const value = await askRope(setup?.settings.rope);
    return value === undefined ? undefined : overriding(request, { rope: value });
  },
};

const workers: Option = {
  title: '$(organization) Workers',
  now: ({ setup }) => setup?.settings.workers?.toString() ?? 'As the plan says, or 1',
  async edit({ request }) {
    const counts = ['One at a time', 'Two at once', 'Three at once'].map((words, index) => ({
      label: words,
      value: index + 1,
    }));
    const value = await choose('Workers', counts, 'How many tasks may run at once? Their scopes must not overlap.');
    return value === undefined ? undefined : overriding(request, { workers: value });
  },
};

const isolation: Option = {
  title: '$(git-branch) Isolation',
  now: ({ setup }) => setup?.settings.isolation ?? 'As the plan says, or in-place',
  async edit({ request }) {
    const kinds = (['in-place', 'worktree'] as const).map((value) => ({
      label: value,
      description: ISOLATIONS[value],
      value,
    }));
    const value = await choose('Isolation', kinds, 'Where does the work happen?');
    // End to end works only in a worktree.
    const autopilot = request.autopilot && value === 'worktree';
    return value === undefined ? undefined : overriding({ ...request, autopilot }, { isolation: value });
  },
};

const configFile: Option = {
  title: '$(file-code) Configuration file',
  now: ({ request }) => request.configFile ?? '~/.config/belay/config.yaml',
  async edit({ request, folder }) {
    const file = await askFile('Configuration', folder, ['yaml', 'yml', 'json']);
    return file === undefined ? undefined : { ...request, configFile: file };
  },
};

const follows: Option = {
  title: '$(history) Follows',
  now: ({ setup }) => setup?.previous ?? 'No earlier run',
  async edit({ request }) {
    const previous = await askText(
      'Follows',
      'Which run does this one take over from? Give the start or end of its id.',
    );
    return previous === undefined ? undefined : { ...request, previous };
  },
};

const OPTION_GROUPS = {
  agents: [worker, reviewer],
  checks: [checks],
  rope: [rope],
  more: [
    workers,
    isolation,
    toggle(
      '$(rocket) End to end',
      'autopilot',
      'Approves a clean plan itself, works in a worktree, applies the result',
    ),
    toggle('$(note) Stop at the plan', 'planOnly', 'Also for Converge'),
    configFile,
    follows,
  ],
  limits: LIMIT_NAMES.map(limit),
} satisfies Record<string, Option[]>;

export type OptionGroup = keyof typeof OPTION_GROUPS;

/** Changes one option, of a group or of them all. */
export async function changeOption(draft: Draft, group?: OptionGroup): Promise<RunRequest | undefined> {
  const options: Option[] = group ? OPTION_GROUPS[group] : Object.values(OPTION_GROUPS).flat();
  const items = options
    .filter((option) => option.applies?.(draft.request) ?? true)
    .map((option) => ({ label: option.title, description: label(option.now(draft) ?? ''), option }));
  const [only] = items;
  const picked =
    items.length === 1
      ? only
      : await vscode.window.showQuickPick(items, { title: 'Options for this run', placeHolder: 'What should change?' });
  return picked?.option.edit(draft);
}
