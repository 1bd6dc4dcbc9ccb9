import path from 'node:path';
import * as vscode from 'vscode';
import { createSample, demoRequest } from '../../runtime/commands/demo';
import { NoAgent, NoTasks, prepareRun, type RunRequest } from '../../runtime/commands/start';
import { planFile, type Project } from '../../runtime/store/project';
import { askText, confirm } from '../messages';
import type { Drivers } from '../runs/drivers';
import type { OpenRun } from '../runs/open-run';
import type { Projects } from '../runs/projects';
import { offerToSave } from '../runs/unsaved';
import { label } from '../safe-text';
import { configuredFor } from '../settings';
import { askFile, choose } from './ask';
import { askGoal } from './goal';
import { offerDemo, untouchedSample } from './sample';
import { pickWay, type Way } from './way-pick';
import { askFolder, projectAt } from './workplace';

const CONVERGE = { label: '$(merge) Converge', request: { preset: 'converge' } } as const;

const QUEUE: Way = {
  label: '$(list-ordered) Add to Queue',
  description: 'For later, in a worktree, and shipped to a branch',
  request: {},
  isQueued: true,
};

const FROM_GOAL: Way[] = [
  {
    label: '$(checklist) Plan first',
    description: 'You approve a reviewed plan, then work starts',
    request: { preset: 'plan' },
  },
  {
    label: '$(zap) Quick loop',
    description: 'No plan: work, checks and review until clean',
    request: { preset: 'quick' },
  },
  { ...CONVERGE, description: 'Two rival plans merged, and two reviews in every round' },
  {
    label: '$(note) Plan only',
    description: 'Ends with a plan that you can run later',
    request: { preset: 'plan', planOnly: true },
  },
  QUEUE,
];

const FROM_FILE: Way[] = [
  { label: '$(play) Run', description: 'The tasks as they are written, then a review', request: {} },
  { ...CONVERGE, description: 'The same, with two reviews in every round' },
  QUEUE,
];

const BRANCH: Way = {
  label: '$(git-branch) This branch',
  description: 'All since it left another',
  request: { preset: 'review' },
};
const FOR_REVIEW: Way[] = [
  {
    label: '$(diff) Uncommitted changes',
    description: 'Nothing is edited unless you ask for fixes',
    request: { preset: 'review' },
  },
  BRANCH,
];

const FOR_VERIFYING = [
  { label: '$(diff) Uncommitted changes', value: false },
  { label: BRANCH.label, description: BRANCH.description, value: true },
];
const WHICH_BASE = 'Which branch did it leave? Such as main.';

/** The ways into a run. Each ends in `start`, which gives the engine the same request as the command line would. */
export class Starter {
  /** A goal that was typed but never started, which is offered again. */
  private unstarted = '';

  constructor(
    private readonly projects: Projects,
    private readonly drivers: Drivers,
  ) {}

  async fromGoal(): Promise<void> {
    const folder = await askFolder();
    const project = folder && (await projectAt(this.projects, folder));
    const goal = project && (await askGoal(folder, this.unstarted));
    if (!project || goal === undefined) return;
    this.unstarted = goal;
    if (await this.pickAndStart(project, goal, FROM_GOAL, { goal })) this.unstarted = '';
  }

  async fromFile(uri?: vscode.Uri): Promise<void> {
    const folder = uri
      ? (vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? (await askFolder()))
      : await askFolder();
    const project = folder && (await projectAt(this.projects, folder));
    const from =
      project && (uri?.fsPath ?? (await askFile('Task file', folder, ['md', 'yaml', 'yml', 'json', 'jsonl'])));
    if (project && from !== undefined) await this.runFile(project, from);
  }

  async fromIssues(): Promise<void> {
    const folder = await askFolder();
    const project = folder && (await projectAt(this.projects, folder));
    const issues = project ? await (await import('./issues')).askIssues(project) : [];
    const [first, second] = issues;
    if (!project || !first) return;
    const requests = issues.map((issue) => ({ ...configuredFor(folder), ...issue }));
    if (second) await (await import('../queue/commands')).enqueue(project, requests);
    else await this.pickAndStart(project, first.goal, FROM_GOAL, first);
  }

  /** In the folder that it was planned for. */
  async fromPlan({ run }: OpenRun): Promise<void> {
    const { root, folder, dir } = run;
    await this.runFile(await this.projects.adopt(path.join(root, folder)), planFile(dir));
  }

  async review(repository?: vscode.Uri): Promise<void> {
    const folder = repository?.fsPath ?? (await askFolder());
    const project = folder && (await projectAt(this.projects, folder));
    if (project) await this.pickAndStart(project, 'Review Changes', FOR_REVIEW, {});
  }

  async verify(repository?: vscode.Uri): Promise<void> {
    const folder = repository?.fsPath ?? (await askFolder());
    const project = folder && (await projectAt(this.projects, folder));
    const isBranch = project
      ? await choose('Belay: Verify Changes', FOR_VERIFYING, 'No agent is called, and nothing is edited')
      : undefined;
    if (!project || isBranch === undefined) return;
    const base = isBranch ? await askText('Verify this branch', WHICH_BASE) : undefined;
    if ((isBranch && !base) || !(await offerToSave(this.projects, 'Start', [project.root]))) return;
    await this.start(project, { ...configuredFor(folder), preset: 'verify', base });
  }

  /** In the workspace if that is an untouched sample, and else in a scratch copy, so that no real file is changed. */
  async demo(): Promise<void> {
    const { host } = this.projects;
    const project = (await untouchedSample(this.projects)) ?? (await this.projects.adopt(await createSample(host)));
    await this.start(project, demoRequest(host));
  }

  private async runFile(project: Project, from: string): Promise<void> {
    // What is previewed has to be what the person sees.
    await vscode.workspace.textDocuments.find(({ fileName, isDirty }) => fileName === from && isDirty)?.save();
    const name = path.basename(from);
    try {
      await this.pickAndStart(project, `Run ${name}`, FROM_FILE, { from });
    } catch (error) {
      if (!(error instanceof NoTasks)) throw error;
      if (
        await confirm(
          `${name} lists no tasks.`,
          'Belay can take its text as the goal, and plan from it.',
          'Use as Goal',
        )
      ) {
        await this.pickAndStart(project, name, FROM_GOAL, { goal: error.goal });
      }
    }
  }

  private async pickAndStart(project: Project, title: string, ways: Way[], given: RunRequest): Promise<boolean> {
    try {
      const configured = configuredFor(path.join(project.root, project.folder));
      const picked = await pickWay(project, `Belay: ${label(title, 70)}`, ways, { ...configured, ...given });
      if (!picked) return false;
      const request = { ...picked.request, ...picked.way.request };
      if (picked.way.isQueued) return await (await import('../queue/commands')).enqueue(project, [request]);
      if (picked.way === BRANCH) request.base = await askText('Review this branch', WHICH_BASE);
      if ((picked.way === BRANCH && !request.base) || !(await offerToSave(this.projects, 'Start', [project.root])))
        return false;
      await this.start(project, request);
      return true;
    } catch (error) {
      if (!(error instanceof NoAgent)) throw error;
      void offerDemo();
      return false;
    }
  }

  private async start(project: Project, request: RunRequest): Promise<void> {
    await this.drivers.start(project, await prepareRun(project, request));
  }
}
