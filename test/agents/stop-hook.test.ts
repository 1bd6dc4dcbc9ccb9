// `belay verify --hook`, set up as the manual says, under the real programs.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fencesOf } from '../../src/formats/data/wrapping';
import type { Move, Script } from '../support/model-server';
import { PROJECT_ROOT, put, scratchRepo } from '../support/scratch';
import { BELAY, DONE, FIXED, PROJECT, succeeded, type World, world } from '../support/world';
import { installAgents, type RealAgents, startRealAgents } from './real-agents';

const PAGE = fs.readFileSync(path.join(PROJECT_ROOT, 'docs/unattended.md'), 'utf8');
const [HOOKS = ''] = fencesOf(PAGE).flatMap(({ info, start, end }) => (info === 'json' ? PAGE.slice(start, end) : []));
const STOP: Move = { say: 'It is done.' };
const wrong = (attempt: number): string => `exports.sum = (a, b) => a * b; // attempt ${attempt}\n`;

const PROGRAMS = {
  claude: { file: '.claude/settings.json', args: ['-p', '--permission-mode', 'acceptEdits'] },
  // A person trusts the hook once, with /hooks. That takes a terminal.
  codex: { file: '.codex/hooks.json', args: ['exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', '-'] },
};

for (const program of ['claude', 'codex'] as const) {
  describe(`verify as the Stop hook of the real ${program}`, function () {
    this.timeout(180_000);
    const { file, args } = PROGRAMS[program];
    let w: World;
    let agents: RealAgents;

    before(function () {
      this.timeout(0);
      installAgents();
    });
    beforeEach(async () => {
      w = world({}, { files: { ...PROJECT, [file]: HOOKS } });
      agents = await startRealAgents(w.base);
      Object.assign(w.env, agents.env);
      const logged = `#!/bin/sh\necho "$BELAY_RUN" >> '${w.base}/hooked'\nexec node '${BELAY}' "$@"\n`;
      fs.chmodSync(w.outside('bin/belay', logged), 0o755);
      w.outside('hooked', '');
      const trusted = `[projects.${JSON.stringify(w.root)}]\ntrust_level = "trusted"\n`;
      fs.appendFileSync(path.join(w.base, 'home/.codex/config.toml'), trusted);
    });
    afterEach(() => agents.close());

    const hooked = (): string[] => fs.readFileSync(path.join(w.base, 'hooked'), 'utf8').split('\n').slice(0, -1);
    const verifications = (): string[] =>
      w.has('.git/belay/verifications') ? fs.readdirSync(path.join(w.root, '.git/belay/verifications')) : [];
    function write(content: string): Move[] {
      const source = path.join(w.root, 'src/sum.js');
      const read = program === 'claude' ? [{ tool: 'Read', input: { file_path: source } }] : [];
      return [...read, { write: source, content }];
    }

    /** Returns how often the model was asked beyond its script, which is how often it was sent back to no purpose. */
    async function session(script: Script, cwd = w.root): Promise<number> {
      agents[program].play(script);
      await new Promise((resolve, reject) => {
        const child = execFile(program, args, { cwd, env: w.env }, (error) => (error ? reject(error) : resolve(null)));
        child.stdin?.end('Make sum add');
      });
      return agents[program].requests.length - script.length;
    }

    it('sends it back with the reasons, lets it stop once they are mended, and then rests', async () => {
      assert.equal(await session([...write(wrong(1)), STOP, ...write(FIXED), STOP]), 0);
      assert.match(agents[program].requests.at(-1)?.text ?? '', /Belay could not verify the change.*not ok/s);
      assert.equal(w.read('src/sum.js'), FIXED);
      const before = verifications();

      assert.equal(await session([STOP]), 0);
      assert.deepEqual([hooked().length, before.length, verifications()], [3, 1, before]);
    });

    it('sends it back only once if it changes nothing', async () => {
      assert.equal(await session([...write(wrong(1)), STOP]), 1);
    });

    // The count is Belay's own, and one program is enough to show it.
    if (program === 'claude') {
      it('sends it back at most three times', async () => {
        assert.equal(await session([1, 2, 3, 4].flatMap((attempt) => [...write(wrong(attempt)), STOP])), 0);
      });
    }

    it("is not called in another project, and is quiet in a run of Belay's", async () => {
      const other = scratchRepo(PROJECT);
      put(path.join(other.root, 'src/sum.js'), wrong(1));
      assert.deepEqual([await session([STOP], other.root), hooked()], [0, []]);

      const extra_args = program === 'codex' ? ['--dangerously-bypass-hook-trust'] : [];
      w.configure({ agents: { [program]: { extra_args } }, roles: { worker: program } });
      agents[program].play([...write(FIXED), { reply: DONE }]);
      const run = await w.quick('--no-review');
      succeeded(run);
      assert.deepEqual([hooked(), verifications()], [[run.id], []]);
    });
  });
}
