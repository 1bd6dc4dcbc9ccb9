// Going on from a result: a request, a comment, a commit.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { program } from '../support/person';
import {
  AGAIN,
  DONE,
  exits,
  finding,
  FIX,
  FIXED,
  GOAL,
  reject,
  APPROVE,
  type Step,
  succeeded,
  TEST,
  waitsFor,
  world,
} from '../support/world';

const CONVERTED = 'exports.sum = (a, b) => Number(a) + Number(b);\n';
const TWEAK: Step = { write: { 'src/sum.js': CONVERTED }, reply: DONE };
const PLAIN = ['run', 'Write one', '--preset', 'quick', '--no-review', '--check', 'test -e list.txt'];
const writes = (text: string): Step => ({ write: { 'list.txt': text }, reply: DONE, usage: { cost_usd: 0.25 } });

describe('more', () => {
  it('remembers the run before it, has a comment confirmed, and ships the two as one commit', async () => {
    const commit = { subject: 'Make sum add numbers', body: 'It subtracted, and joined strings.' };
    const w = world({ worker: [FIX, { ...TWEAK, reply: { ...DONE, commit } }] });
    const first = await w.quick();
    assert.match((await w.belay('steer', 'Convert them')).error ?? '', /has ended.*belay more TEXT/);
    assert.match((await w.belay('more')).error ?? '', /Nothing has been asked for/);
    assert.match((await w.belay('comment', 'src/sum.js:9', 'Here')).error ?? '', /no line 9\. Give one from 1 to 1/);
    exits(await w.belay('comment', 'src/sum.js:1', 'Strings should be converted'), 0);
    exits(await w.belay('audit'), 0);

    const second = await w.belay('more');
    succeeded(second);
    assert.deepEqual(
      second.findings.map(({ source, state, line }) => [source, state, line]),
      [['person', 'resolved', 1]],
    );
    assert.match(
      w.calls('worker')[1]?.prompt ?? '',
      new RegExp(`asked: ${GOAL}.*src/sum\\.js.*Strings should be converted`, 's'),
    );
    const whole = /^-exports\.sum = \(a, b\) => a - b;\n\+exports\.sum = \(a, b\) => Number/m;
    assert.match(w.calls('reviewer')[1]?.prompt ?? '', whole);
    assert.match((await w.plain('diff')).stdout, whole);

    assert.match((await w.plain('ship', first.id, '--branch', 'early')).text, new RegExp(`later links.*${second.id}`));
    assert.match((await w.belay('undo', first.id)).error ?? '', /is built on this one/);
    exits(await w.belay('ship', '--commit'), 0);
    assert.deepEqual([w.git('show', 'HEAD:src/sum.js'), w.git('status', '--short')], [CONVERTED, '']);
    const proof = 'Proof: checks, tests, fails-before, guard, review';
    assert.equal(
      w.git('log', '-1', '--format=%B'),
      `${commit.subject}\n\n${commit.body}\n\n${proof}\n\nBelay-Run: ${second.id}\n\n`,
    );
  });

  it("lets a link rewrite the chain's own test, and holds it to the project's", async () => {
    const added = (expected: string) =>
      `${TEST}test('joins', () => {\n  assert.strictEqual(sum('1', '2'), ${expected});\n});\n`;
    const w = world({
      worker: [
        { write: { 'src/sum.js': FIXED, 'test/sum.test.js': added("'12'") }, reply: DONE },
        {
          write: { 'src/sum.js': CONVERTED, 'test/sum.test.js': added('3').replace('joins', 'converts') },
          reply: DONE,
        },
        { write: { 'test/sum.test.js': added('3').replace("test('adds", "test.skip('adds") }, reply: DONE },
      ],
    });
    succeeded(await w.quick());
    const second = await w.belay('more', 'Convert the operands');
    assert.deepEqual([second.outcome, second.findings], ['succeeded', []]);
    waitsFor(await w.belay('more', 'Tidy the tests'), 'guard');
  });

  it('keeps its rulings, and takes over what a run left open', async () => {
    const other = finding({ claim: 'There is no comment', quote: 'exports.sum' });
    const stuck = { reply: { status: 'blocked', summary: 'Stuck.' } };
    const w = world({ worker: [stuck, AGAIN], reviewer: [reject(finding(), other), APPROVE] });
    w.write('src/sum.js', FIXED);
    waitsFor(await w.belay('run', '--preset', 'review'), 'review_result');
    assert.match(
      (await w.belay('decide', 'D-1', 'fix', '--only', 'F-2')).error ?? '',
      /rejects F-1, which needs a reason/,
    );
    exits(await w.belay('decide', 'D-1', 'fix', '--only', 'F-2', '--note', 'Inputs are numbers'), 0);
    const blocked = await w.belay('resume');
    exits(blocked, 4);

    const next = await w.belay('more');
    succeeded(next);
    assert.deepEqual(
      next.findings.map(({ claim, state }) => [claim, state]),
      [
        ['There is no comment', 'resolved'],
        ['Strings are joined, not added', 'rejected_with_reason'],
      ],
    );
    assert.match(w.calls('worker')[1]?.prompt ?? '', /Inputs are numbers/);
    assert.match((await w.belay('resume', blocked.id, '--note', 'Again')).error ?? '', /continues this one/);
  });

  it('stays in its worktree, undoes one link, and after a ship delivers only what is new', async () => {
    const w = world({ worker: ['one\n', 'two\n', 'three\n', 'four\n'].map(writes) });
    const first = await w.belay(...PLAIN, '--isolation', 'worktree');
    const second = await w.belay('more', 'Write two');
    assert.deepEqual([second.workdir, w.has('list.txt')], [first.workdir, false]);
    assert.match((await w.belay('delete', first.id)).error ?? '', /needs it in order to ship/);
    assert.deepEqual((await w.belay('clean')).json.removed, []);
    exits(await w.belay('ship', '--branch', 'list'), 0);
    assert.match(w.git('log', '-1', '--format=%B', 'list'), /^Write one\n\n- Write two\n\nProof/);

    succeeded(await w.belay('more', 'Write three', '--run', first.id));
    exits(await w.belay('undo'), 0);
    assert.equal(fs.readFileSync(path.join(first.workdir, 'list.txt'), 'utf8'), 'two\n');
    succeeded(await w.belay('more', 'Write four'));
    w.env.GIT_EDITOR = program(w, 'editor', 'sed -i "1s/.*/Count to four/" "$1"');
    exits(await w.belay('ship', '--branch', 'list', '--edit'), 0);
    assert.deepEqual(
      [w.git('log', '--format=%s', 'list'), w.git('show', 'list:list.txt')],
      ['Count to four\nWrite one\nStart\n', 'four\n'],
    );
    assert.match(
      (await w.plain('list')).stdout,
      /\d{4}-\d\d-\d\d \d\d:\d\d +succeeded +0\.25 USD +more: Write four.*Total for 4 runs: 1\.00 USD/s,
    );
  });
});

describe('the run that is meant', () => {
  it('may be left out where only one waits, and its question is printed once', async () => {
    const w = world({ worker: [{ reply: { status: 'question', summary: 'Which list?' } }] });
    const { text } = await w.plain(...PLAIN);
    assert.equal(text.match(/Which list\?/g)?.length, 1, text);
    const { id } = await w.belay('status');
    assert.match((await w.belay('steer', id)).error ?? '', /Missing required argument 'text'/);
    assert.equal((await w.belay('rope', '4')).json.rope, 4);
    await w.belay(...PLAIN, '--follows', id);
    assert.match(w.calls('worker')[1]?.prompt ?? '', /This run follows these.*asked: Write one/s);
    assert.match((await w.belay('steer', 'The first')).error ?? '', /could be meant for .*Name the one/);
  });
});
