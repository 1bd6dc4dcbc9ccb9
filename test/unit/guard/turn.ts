// Plays one worker's turn on a scratch project, and puts it before the guard as the engine would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandCheck, type Scope } from '../../../src/core/contract/contract';
import type { CheckOutcome, Inspection, Replay, Waiver } from '../../../src/core/model/readings';
import { runCheck } from '../../../src/workspace/checks/run-check';
import { ignoredPaths } from '../../../src/workspace/git/repository';
import { inspect, type InspectRequest } from '../../../src/workspace/guard/inspect';
import { replayOldChecks } from '../../../src/workspace/replay/replay';
import { snapshot, snapshotAfterCheck } from '../../../src/workspace/snapshots/snapshot';
import { scratchRepo, type ScratchRepo } from '../../support/scratch';
import { directLaunch } from '../checks/launch';

/** A file's new text, a replacement in its text, or null to delete it. */
export type Change = Record<string, string | [from: string, to: string] | null>;

export interface Project {
  files: Record<string, string>;
  check?: string[];
  /** Links to make, each with its target. */
  links?: Record<string, string>;
  folder?: string;
  scope?: Partial<Scope>;
  taskScope?: string[];
  alsoAllowed?: string[];
  patterns?: string[];
  prepare?: string[][];
  baseline?: Record<string, CheckOutcome>;
  /** The rule whose violations the person accepts before the replay. */
  accepts?: string;
}

interface Turn extends Inspection {
  repo: ScratchRepo;
  request: InspectRequest;
  /** Runs the check, which must pass, and then the replay if one is due. */
  replay(): Promise<Replay>;
}

export function changed(text: string, [from, to]: [string, string]): string {
  assert.ok(text.includes(from), `There is no "${from}" to replace`);
  return text.replace(from, () => to);
}

export async function turn(project: Project, change: Change): Promise<Turn> {
  const { folder = '', taskScope = [], alsoAllowed = [], patterns = [] } = project;
  const repo = scratchRepo(project.files, { commit: false });
  for (const [link, target] of Object.entries(project.links ?? {})) {
    fs.mkdirSync(path.dirname(path.join(repo.root, link)), { recursive: true });
    fs.symlinkSync(target, path.join(repo.root, link));
  }
  const dir = { path: repo.root, env: repo.env };
  const cache = { indexFile: path.join(repo.base, 'index'), excluded: await ignoredPaths(dir) };
  const start = (await snapshot(dir, { ...cache, previous: null })).tree;

  for (const [file, text] of Object.entries(change)) {
    if (text === null) fs.rmSync(path.join(repo.root, file));
    else repo.write(file, typeof text === 'string' ? text : changed(repo.read(file), text));
  }
  const { tree, changed: scoped } = await snapshot(dir, { ...cache, previous: start });
  const from = (files: string[]) => Object.fromEntries(files.map((file) => [file, start]));
  const check = commandCheck('unit', project.check ?? ['true']);
  const scope = { allowed: [], prohibited: [], may_change_checks: [], ...project.scope };
  const { prepare, baseline } = project;
  const settings = { folder, scope, taskScope, alsoAllowed, patterns, prepare, baseline, checks: [check] };
  const request = { ...settings, tree, scoped, originals: from(scoped), excluded: cache.excluded };
  const found = await inspect(dir, request);
  const inspection = { ...found, violations: found.violations.filter(({ rule }) => rule !== project.accepts) };
  const waivers = found.violations.flatMap(({ items = [], ...one }): Waiver[] =>
    one.rule === project.accepts ? [{ ...one, items, tree }] : [],
  );

  const replay = async (): Promise<Replay> => {
    const means = {
      launch: directLaunch(repo.env),
      logFile: path.join(repo.base, 'log'),
      signal: new AbortController().signal,
    };
    const context = { ...means, folder: path.join(repo.root, folder), env: repo.env };
    for (const command of prepare ?? []) await runCheck(commandCheck('prepare', command), context);
    const outcome = await runCheck(check, context);
    assert.equal(outcome.result, 'pass', `The turn must get past its check:\n${outcome.excerpt}`);
    if (inspection.toReplay.length === 0 || inspection.violations.length > 0) return { verdict: 'holds' };
    const verdict = await replayOldChecks(dir, {
      ...means,
      folder,
      tree,
      originals: from(inspection.toReplay),
      checks: [check],
      current: { unit: outcome },
      prepare,
      waivers,
    });
    const { after } = await snapshotAfterCheck(dir, { ...cache, previous: tree });
    assert.equal(after.tree, tree, 'A replay must leave the checkout alone');
    return verdict;
  };
  return { ...inspection, repo, request, replay };
}

/** All that the guard has to say about a turn that passes its check, as "rule file". */
async function objections(project: Project, change: Change): Promise<string[]> {
  const played = await turn(project, change);
  const replay = await played.replay();
  if (played.violations.length > 0) return played.violations.map(({ rule, file }) => `${rule} ${file}`);
  if (replay.verdict === 'unknown') return [`unknown: ${replay.reason}`];
  return replay.verdict === 'holds' ? [] : replay.violations.map(({ rule, file }) => `${rule} ${file}`);
}

/** A title, the change, what the guard must say, and how the project differs from the usual one. */
export type Case = [title: string, change: Change, expected: string[], differences?: Partial<Project>];

export function tryCases(project: Project, cases: Case[]): void {
  for (const [title, change, expected, differences] of cases) {
    it(title, async () => {
      const files = { ...project.files, ...differences?.files };
      assert.deepEqual(await objections({ ...project, ...differences, files }, change), expected);
    });
  }
}
