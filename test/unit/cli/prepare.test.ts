import assert from 'node:assert/strict';
import path from 'node:path';
import { NoAgent, NoTasks, prepareRun, type RunRequest } from '../../../src/runtime/commands/start';
import { parseChecks } from '../../../src/runtime/preflight/checks';
import { openProject } from '../../../src/runtime/store/project';
import { PROJECT_ROOT } from '../../support/scratch';
import { GOAL, PROJECT, UNIT, type World, world } from '../../support/world';
import { isolate } from './support';

async function prepare(w: World, request: RunRequest, folder = '') {
  const host = { installDir: PROJECT_ROOT, env: w.env, name: 'a test' };
  return prepareRun(await openProject(path.join(w.root, folder), host), request);
}

const ids = (items: { id: string }[] | undefined) => items?.map(({ id }) => id);

describe('preflight', () => {
  describe('roles', () => {
    const cases: [installed: string[], configured: object, worker: string, reviewer: string][] = [
      [['claude', 'codex'], {}, 'claude', 'codex'],
      [['claude'], {}, 'claude', 'claude'],
      [['codex'], {}, 'codex', 'codex'],
      [['claude', 'codex'], { worker: 'codex' }, 'codex', 'claude'],
      [['codex'], { worker: 'codex' }, 'codex', 'codex'],
      [['claude', 'codex'], { reviewer: 'claude' }, 'codex', 'claude'],
    ];
    for (const [installed, roles, worker, reviewer] of cases) {
      it(`with ${installed.join(' and ')} and ${JSON.stringify(roles)}, ${worker} works and ${reviewer} reviews`, async () => {
        const w = world({}, { config: { agents: {}, roles } });
        isolate(w, Object.fromEntries(installed.map((name) => [name, 'exit 1'])));
        assert.deepEqual((await prepare(w, { goal: GOAL })).settings.roles, {
          ...{ worker, self_reviewer: worker, recovery: worker },
          ...{ router: worker, explorer: worker, analyst: worker, planner: worker },
          ...{ reviewer, ideator: reviewer, plan_reviewer: reviewer },
        });
      });
    }

    it('offers the demo when no agent is installed', async () => {
      const w = isolate(world({}, { config: { agents: {}, roles: {} } }));
      await assert.rejects(
        prepare(w, { goal: GOAL }),
        (error) => error instanceof NoAgent && error.remedy === 'try-demo',
      );
    });

    it('needs no program for a role that the run will not use', async () => {
      const w = isolate(world({}, { config: { roles: { worker: 'maker', reviewer: 'codex' } } }));
      await assert.rejects(prepare(w, { goal: GOAL, preset: 'quick' }), /"codex" cannot start/);
      assert.equal((await prepare(w, { goal: GOAL, preset: 'quick', noReview: true })).policy.review, 'never');
    });
  });

  describe('checks', () => {
    let w: World;
    before(() => {
      w = world({}, { config: { checks: [{ id: 'own', command: ['true'] }] } });
      w.write('notes.txt', 'something to review\n');
      w.outside('tasks.md', '- [ ] One\n');
      w.contract();
    });

    const checks = ['false'];
    const cases: [RunRequest, preset: string, given: string[], project: string[], contract?: string[]][] = [
      [{ goal: GOAL }, 'plan', [], ['own']],
      [{ goal: GOAL, preset: 'converge', checks }, 'converge', ['check-1'], ['own']],
      [{ goal: GOAL, preset: 'quick' }, 'quick', [], ['own'], ['own']],
      [{ goal: GOAL, preset: 'quick', checks }, 'quick', ['check-1'], [], ['check-1']],
      [{ preset: 'review' }, 'review', [], ['own'], ['own']],
      [{ from: 'tasks.md' }, 'contract', [], ['own'], ['own']],
      [{ from: 'tasks.md', checks }, 'contract', ['check-1'], [], ['check-1']],
      [{ from: 'contract.json', preset: 'converge' }, 'converge', ['unit'], [], ['unit']],
      [{ from: 'contract.json', checks }, 'contract', ['unit', 'check-1'], [], ['unit', 'check-1']],
    ];
    for (const [request, preset, given, project, contract] of cases) {
      it(JSON.stringify(request), async () => {
        const setup = await prepare(w, { ...request, from: request.from && path.join(w.base, request.from) });
        assert.deepEqual(
          [setup.preset, ids(setup.givenChecks), ids(setup.projectChecks), ids(setup.contract?.checks)],
          [preset, given, project, contract],
        );
        assert.deepEqual(setup.contract?.tasks[0]?.check_ids, preset === 'review' ? undefined : contract);
      });
    }

    it('adds --check to the tasks that write, under an id that is free', async () => {
      const tasks = [
        { id: 'look', deliverable: 'Look', investigate: true },
        { id: 'do', deliverable: 'Do', check_ids: ['check-1'] },
      ];
      const from = w.contract({ checks: [{ ...UNIT, id: 'check-1' }], tasks });
      const { contract } = await prepare(w, { from, checks });
      assert.deepEqual(
        contract?.tasks.map((task) => task.check_ids),
        [[], ['check-1', 'check-2']],
      );
    });

    const splits: [string, string[]][] = [
      ['npm  test', ['npm', 'test']],
      [`node -e "a && b > c" ''`, ['node', '-e', 'a && b > c', '']],
      ['mocha --grep a|b', ['mocha', '--grep', 'a|b']],
      ['env CI=1 make "it\'s"', ['env', 'CI=1', 'make', "it's"]],
    ];
    for (const [line, words] of splits) {
      it(`splits ${line}`, () => assert.deepEqual(parseChecks([line])[0]?.command, words));
    }
    for (const line of ['a && b', 'a||b', 'a | b', 'a; b', 'a > out', 'a 2>&1', 'a &', 'a $(b)', 'a `b`']) {
      it(`refuses ${line}`, () => assert.throws(() => parseChecks([line]), /never run through a shell/));
    }
  });

  it('freezes the site, the prompts and the goal as given', async () => {
    const files = { ...PROJECT, 'app/package.json': '{}', '.belay/prompts/worker.md': 'Top', 'old.log': '' };
    const w = world(
      {},
      { files: { ...files, '.belay/prompts/reviewer.md': 'Top', 'app/.belay/prompts/worker.md': 'App' } },
    );
    const setup = await prepare(w, { goal: `  ${GOAL}\n` }, 'app');
    assert.match(setup.id, /^\d{8}-\d{6}-\d{3}-[0-9a-f]{4}$/);
    assert.equal(setup.goal, `  ${GOAL}\n`);
    assert.deepEqual(setup.prompts, { worker: 'App', reviewer: 'Top' });
    assert.deepEqual([setup.settings.workers, setup.settings.isolation], [null, null]);
    const worktrees = path.join(w.base, 'home/.local/state/belay/worktrees', setup.id);
    assert.deepEqual(setup.site, {
      root: w.root,
      commonDir: path.join(w.root, '.git'),
      folder: 'app',
      worktrees,
      ignored: ['old.log'],
      logStyle: ['Start'],
      ruleFiles: [],
      reviewBase: null,
    });
  });

  it('says that a configuration saved as .yml is not read, unless the real one is beside it', async () => {
    const w = world();
    w.write('.belay.yml', 'rope: 1');
    const { cautions } = await prepare(w, { goal: GOAL });
    assert.deepEqual(cautions, ['.belay.yml is not read. Rename it to .belay.yaml.']);
    w.write('.belay.yaml', 'rope: 1');
    assert.deepEqual((await prepare(w, { goal: GOAL })).cautions, []);
  });

  it('keeps worktrees out of a repository that holds the home folder', async () => {
    const w = world();
    w.env.XDG_STATE_HOME = path.join(w.root, '.local/state');
    assert.ok(!(await prepare(w, { goal: GOAL })).site.worktrees.startsWith(w.root));
  });

  it('offers a document with no tasks as a goal', async () => {
    const w = world();
    const from = w.outside('idea.md', 'Exports should be faster.\n');
    await assert.rejects(prepare(w, { from }), (error) => error instanceof NoTasks && error.goal.includes('faster'));
  });
});
