// Each kind of bad input gets exit 2 and a message with its cause and remedy, and leaves everything as it was.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { exits, GOAL, PROJECT, type World, world } from '../support/world';
import { contentsOf, FAST, isolate } from '../unit/cli/support';

type Case = [name: string, args: string[], message: RegExp];

async function refuses(w: World, args: string[], message: RegExp): Promise<void> {
  const before = contentsOf(w.root);
  const result = await w.belay(...args);
  exits(result, 2);
  assert.match(result.json.error, message);
  assert.ok(result.stderr.includes(result.json.error), result.text);
  assert.deepEqual(contentsOf(w.root), before);
  assert.deepEqual(w.calls(), []);
}

const INPUTS = {
  'big.txt': 'x'.repeat(201 * 1024),
  'huge.yaml': `# ${'x'.repeat(6 * 1024 * 1024)}`,
  'blank.txt': ' \n',
  'idea.md': 'Exports should be faster.\n',
  'finished.md': '- [x] One\n',
  'broken.yaml': 'objective: Add\nchecks:\n  - id: unit\n    command: npm test && echo\ntaks: []\n',
  'count.yaml': 'objective: Add\nchecks: [{ id: thrice, kind: count, iterations: 3 }]\n',
  'bad-config.yaml': 'rope: 3\nwrokers: 2\n',
  'lost-agent.yaml':
    'agents: { mine: { type: command, command: [no-such-agent] } }\nroles: { worker: mine, reviewer: mine }\n',
};

const CASES: Case[] = [
  ['an unknown command', ['stats'], /Unknown command 'stats'.*status/],
  ['an unknown flag', ['run', GOAL, '--chek', 'x'], /--chek.*--check.*belay run --help/],
  ['a missing argument', ['decide', 'run'], /Missing required argument.*decision/],
  ['a goal without quotes', ['run', 'Make', 'sum', 'add'], /Put quotes around/],
  ['a goal that begins with a dash', ['run', '- fix it'], /after "--"/],
  ['a rope out of range', [...FAST, '--rope', '6'], /--rope.*from 0 to 5/],
  ['a limit that is not finite', [...FAST, '--max-iterations', 'Infinity'], /--max-iterations.*whole number/],
  ['a cost with a unit', [...FAST, '--max-cost', '$5'], /--max-cost.*without a unit/],
  ['an unknown preset', ['run', GOAL, '--preset', 'fast'], /plan, quick, converge, review/],
  ['a missing -C folder', ['status', '-C', '../nowhere'], /nowhere, which is not a folder/],
  ['no repository', [...FAST, '-C', '..'], /not in a git repository.*git init/],

  ['no goal', ['run'], /goal is empty\. Say what/],
  ['a blank goal file', ['run', '--goal-file', '../blank.txt'], /goal is empty/],
  ['a goal over the limit', ['run', '--goal-file', '../big.txt'], /201 KB, over the limit of 200 KB/],
  ['a missing goal file', ['run', '--goal-file', 'nothing.md'], /nothing\.md/],
  ['two goals', ['run', GOAL, '--goal-file', '../idea.md'], /both given\. Give one/],
  ['a goal and a file', ['run', GOAL, '--from', '../count.yaml'], /file holds the goal/],
  ['a plan from the quick preset', [...FAST, '--plan-only'], /makes no plan\. Leave out/],
  ['a plan only, end to end', ['run', GOAL, '--plan-only', '--autopilot'], /Give one of them/],
  ['a base without a review', [...FAST, '--base', 'main'], /Add --preset review/],
  ['a review without review', ['run', '--preset', 'review', '--no-review'], /Leave out --no-review/],
  ['nothing to review', ['run', '--preset', 'review'], /nothing to review.*--base/],
  ['an unknown base', ['run', '--preset', 'review', '--base', 'trunk'], /"trunk"\. Give --base/],
  ['--tick without a task list', [...FAST, '--tick'], /task list given to --from/],
  ['an unknown run to follow', [...FAST, '--follows', '1999'], /1999|no runs/i],

  ['a shell operator', [...FAST, '--check', 'npm test && npm run lint'], /uses &&.*--check of its own/],
  ['a variable', [...FAST, '--check', 'CI=1 npm test'], /"env CI=1 npm test"/],
  ['an open quote', [...FAST, '--check', 'node -e "1'], /never closed/],
  ['an empty check', [...FAST, '--check', ' '], /check is empty/],
  ['a check that cannot start', [...FAST, '--check', 'no-such-runner'], /check-2.*not found.*Install it/],
  ['neither a check nor a review', ['run', '--from', '../count.yaml', '--no-review'], /leave out --no-review/],

  [
    'a broken contract',
    ['run', '--from', '../broken.yaml'],
    /2 problems:\n.*broken\.yaml:4: .*\n.*broken\.yaml:5: .*tasks/,
  ],
  ['a file over the limit', ['run', '--from', '../huge.yaml'], /5 MB/],
  ['a document with no tasks', ['run', '--from', '../idea.md'], /no tasks.*--goal-file/],
  ['a finished task list', ['run', '--from', '../finished.md'], /already done/],
  ['a misspelt setting', [...FAST, '--config', '../bad-config.yaml'], /bad-config\.yaml:2: .*workers/],
  ['a missing configuration', [...FAST, '--config', '../none.yaml'], /none\.yaml/],
  ["a missing agent's program", [...FAST, '--config', '../lost-agent.yaml'], /"no-such-agent".*agents\.mine\.command/],

  ['no run to show', ['status'], /no runs?/i],
  ['no way to ship', ['ship'], /exactly one of --apply/],
  ['two ways to ship', ['ship', '--commit', '--pr'], /exactly one of --apply/],
];

describe('bad input', () => {
  let shared: World;
  before(() => {
    shared = world();
    for (const [file, text] of Object.entries(INPUTS)) shared.outside(file, text);
  });

  for (const [name, args, message] of CASES) it(name, () => refuses(shared, args, message));

  it('no agent', () => {
    const w = isolate(world({}, { config: { agents: {}, roles: {} } }));
    return refuses(w, ['run', GOAL], /npm install -g @anthropic-ai\/claude-code.*belay demo/);
  });

  it('no git', () => {
    const w = isolate(world());
    fs.rmSync(path.join(w.base, 'bin/git'));
    return refuses(w, ['run', GOAL], /git.*Install/is);
  });

  it('a repository that names an agent', () => {
    const files = { ...PROJECT, '.belay.yaml': 'agents: { mine: { type: command, command: [sh] } }\n' };
    return refuses(world({}, { files }), FAST, /\.belay\.yaml:1: .*agents/);
  });

  it('a prompt that replaces none', () => {
    const files = { ...PROJECT, '.belay/prompts/coder.md': 'Write code.\n' };
    return refuses(world({}, { files }), FAST, /coder\.md replaces no prompt.*worker\.md/);
  });

  it('is told on stderr alone without --json', async () => {
    const result = await shared.plain('run', '');
    assert.deepEqual([result.code, result.stdout], [2, '']);
    assert.match(result.stderr, /^belay: The goal is empty/);
  });
});
