// Runs the stories of test/core for Stryker, whose own Mocha plugin needs either an older Mocha or a newer Node.
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import { buildSync } from 'esbuild';
import Mocha from 'mocha';
import { readdirSync } from 'node:fs';

const BUNDLES = '.cache/stories';

/** What the instrumented source reads and writes. */
const probe = (globalThis.__stryker__ ??= {});

class StoryRunner {
  static inject = [];
  #stories = [];

  /** No story keeps state and static mutants are left out, so one load serves every mutant. */
  capabilities() {
    return { reloadEnvironment: true };
  }

  async init() {
    const names = readdirSync('test/core').filter((name) => name.endsWith('.test.ts') && name !== 'simulation.test.ts');
    const entryPoints = names.map((name) => `test/core/${name}`);
    buildSync({
      absWorkingDir: process.cwd(),
      entryPoints,
      outdir: BUNDLES,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
    });
    const mocha = new Mocha();
    for (const name of names) mocha.addFile(`${BUNDLES}/${name.replace(/ts$/, 'js')}`);
    await mocha.loadFilesAsync();
    mocha.suite.eachTest((test) => {
      this.#stories.push({ id: String(this.#stories.length), name: test.fullTitle(), tell: test.fn });
    });
  }

  async dryRun() {
    const tests = [];
    for (const { id, name, tell } of this.#stories) {
      probe.currentTestId = id;
      const start = performance.now();
      const failureMessage = await failureOf(tell);
      const status = failureMessage === undefined ? TestStatus.Success : TestStatus.Failed;
      tests.push({ id, name, status, failureMessage, timeSpentMs: performance.now() - start });
    }
    probe.currentTestId = undefined;
    return { status: DryRunStatus.Complete, tests, mutantCoverage: probe.mutantCoverage };
  }

  async mutantRun({ activeMutant, testFilter, hitLimit }) {
    Object.assign(probe, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    const covering = this.#stories.filter(({ id }) => testFilter.includes(id));
    for (const [index, story] of covering.entries()) {
      const failureMessage = await failureOf(story.tell);
      if (failureMessage === undefined) continue;
      // The next mutant is a neighbour of this one, so the same story is the likeliest to kill it.
      this.#stories = [story, ...this.#stories.filter((other) => other !== story)];
      return { status: MutantRunStatus.Killed, killedBy: [story.id], failureMessage, nrOfTests: index + 1 };
    }
    return { status: MutantRunStatus.Survived, nrOfTests: covering.length };
  }
}

async function failureOf(tell) {
  try {
    await tell();
  } catch (error) {
    return String(error).slice(0, 200);
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'stories', StoryRunner)];
