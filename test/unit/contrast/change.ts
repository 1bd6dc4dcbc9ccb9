// Makes one change to a scratch project, runs its checks before and after, and contrasts it as the engine would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandCheck } from '../../../src/core/contract/contract';
import type { CheckOutcome, Contrast } from '../../../src/core/model/readings';
import type { Launch } from '../../../src/system/process';
import { runCheck } from '../../../src/workspace/checks/run-check';
import { contrastWithOldSource } from '../../../src/workspace/contrast/contrast';
import { ignoredPaths } from '../../../src/workspace/git/repository';
import { snapshot } from '../../../src/workspace/snapshots/snapshot';
import { scratchRepo } from '../../support/scratch';
import { directLaunch } from '../checks/launch';

export interface Project {
  files: Record<string, string>;
  checks: string[][];
  prepare?: string[][];
  claimed?: string[];
  env?: Record<string, string>;
  /** Links to make, each with its target. */
  links?: Record<string, string>;
}

export async function contrastOf(
  project: Project,
  change: Record<string, string>,
): Promise<Contrast & { started: string[]; log: string }> {
  const { prepare = [], claimed = [] } = project;
  const repo = scratchRepo(project.files, { commit: false });
  for (const [link, target] of Object.entries(project.links ?? {})) fs.symlinkSync(target, path.join(repo.root, link));
  const env = { ...repo.env, ...project.env };
  const dir = { path: repo.root, env };
  const cache = { indexFile: path.join(repo.base, 'index'), excluded: await ignoredPaths(dir) };
  const checks = project.checks.map((command, at) => commandCheck(`check-${at + 1}`, command));
  const direct = directLaunch(env);
  const means = { launch: direct, logFile: path.join(repo.base, 'log'), signal: new AbortController().signal };
  const results = async (): Promise<Record<string, CheckOutcome>> => {
    const outcomes: Record<string, CheckOutcome> = {};
    for (const check of [...prepare.map((command) => commandCheck('prepare', command)), ...checks])
      outcomes[check.id] = await runCheck(check, { ...means, folder: repo.root, env });
    return outcomes;
  };

  const from = (await snapshot(dir, { ...cache, previous: null })).tree;
  const before = await results();
  for (const [file, text] of Object.entries(change)) repo.write(file, text);
  const to = (await snapshot(dir, { ...cache, previous: from })).tree;
  const now = await results();
  for (const { result, excerpt } of Object.values(now)) assert.equal(result, 'pass', excerpt);

  const started: string[] = [];
  const launch: Launch = (spec) => (started.push(spec.command.join(' ')), direct(spec));
  const logFile = repo.write('../contrast.log', '');
  const request = { ...means, launch, logFile, folder: '', from, to, checks, before, now, prepare, claimed };
  const contrast = await contrastWithOldSource(dir, { ...request, patterns: [] });
  return { ...contrast, started, log: fs.readFileSync(logFile, 'utf8') };
}

/** A title, the change, what must be found, how many commands that may take, and how the project differs. */
type Case = [string, Record<string, string>, string[], number, Partial<Project>?];

export function tryCases(project: Project, cases: Case[]): void {
  for (const [title, change, expected, runs, differences] of cases) {
    it(title, async () => {
      const files = { ...project.files, ...differences?.files };
      const { tests, mended, unknown, started, log } = await contrastOf({ ...project, ...differences, files }, change);
      const found = [
        ...tests.map(({ name, change: how, before, after }) => `${name}: ${how}, ${before}, ${after}`),
        ...mended.map((id) => `${id} mended`),
        ...(unknown === null ? [] : ['unknown']),
      ];
      assert.deepEqual([found, started.length], [expected, runs], `${JSON.stringify([found, started])}\n${log}`);
    });
  }
}
