// Each group takes one run through its life, so its tests are steps and go in order.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { activeTab, eventually, fileIn, perform, runOf, scenes, target } from './person';
import type { Scene } from './scenes';

const { reviewed, exhausted, interrupted } = scenes;

const outcomeOf = async (scene: Scene): Promise<unknown> => (await runOf(scene)).end?.outcome;
const pageText = (name: string): string | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'belay-text' && uri.path === `/${name}`)?.getText();

describe('a run that waits', () => {
  const run = [target(reviewed)];

  it('takes a note, a rope and a limit, and still waits', async () => {
    await perform('belay.steer', run, 'Keep it short');
    await perform('belay.setRope', run, '1');
    await perform('belay.raiseLimits', run, 'Cost', '40');
    const { record, rope, limits, decisions } = await runOf(reviewed);
    assert.deepEqual(
      [record.guidance.at(-1)?.text, rope, limits.max_cost, decisions.length],
      ['Keep it short', 1, 40, 1],
    );
  });

  it("shows a worker's transcript without its escape codes, and follows the file", async () => {
    const stepId = (await runOf(reviewed)).calls[0]?.stepId ?? '';
    await perform('belay.openLog', [target(reviewed, { log: { kind: 'transcript', stepId } })]);
    const text = (): string => vscode.window.activeTextEditor?.document.getText() ?? '';
    assert.match(text(), /^Edit src\/sum\.js$/m);
    fs.appendFileSync(
      path.join(reviewed.root, '.git/belay/runs', reviewed.runId, 'transcripts', `${stepId}.log`),
      'More\n',
    );
    await eventually(() => text().endsWith('More\n'), true);
  });

  it("shows a check's log", async () => {
    const stepId = (await runOf(reviewed)).checks[0]?.before?.stepId ?? '';
    await perform('belay.openLog', [target(reviewed, { log: { kind: 'check', stepId } })]);
    assert.match(vscode.window.activeTextEditor?.document.getText() ?? '', /adds/);
  });

  const DIFFS = {
    'Changes: Make sum add': {},
    'Changes of T1': { task: 'T1' },
    'Changes reviewed in round 1': { round: 1 },
  };
  for (const [title, part] of Object.entries(DIFFS)) {
    it(`opens "${title}"`, async () => {
      await perform('belay.viewChanges', [target(reviewed, part)]);
      await eventually(activeTab, `${title} (1 file)`);
    });
  }

  it('offers a copy of its contract to edit, and is amended from a file', async () => {
    await perform('belay.amend', run, 'Edit a copy');
    assert.match(vscode.window.activeTextEditor?.document.getText() ?? '', /^objective: Make sum add$/m);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    const file = path.join(reviewed.base, 'amendment.json');
    fs.writeFileSync(file, JSON.stringify({ objective: 'Make sum add', checks: [{ id: 'lint', command: ['true'] }] }));
    await perform('belay.amend', run, 'Choose a file', file);
    assert.deepEqual(
      (await runOf(reviewed)).contract?.checks.map(({ id }) => id),
      ['lint'],
    );
  });

  it('is cancelled only once that is confirmed', async () => {
    await perform('belay.cancel', run, 'Keep the Run');
    assert.equal(await outcomeOf(reviewed), undefined);
    await perform('belay.cancel', run, 'End the Run');
    await eventually(() => outcomeOf(reviewed), 'cancelled');
  });
});

describe('a run that was interrupted', () => {
  const run = [target(interrupted)];
  const underWay = async (): Promise<string[]> => (await runOf(interrupted)).steps.map(({ kind }) => kind);

  it('resumes here when asked, waits for a quota, and retries now', async () => {
    await perform('belay.resume', run);
    await eventually(underWay, ['wait']);
    await perform('belay.retryNow', run);
    await eventually(underWay, ['agent']);
  });

  it('is told which file the person saves', async () => {
    const editor = await vscode.window.showTextDocument(fileIn(interrupted, 'README.md'));
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), 'Mine\n'));
    await editor.document.save();
    const journal = path.join((await runOf(interrupted)).dir, 'journal.jsonl');
    await eventually(() => fs.readFileSync(journal, 'utf8').includes('"README.md"'), true);
  });

  it("pauses, resumes and succeeds without the person's edit as its own", async () => {
    await perform('belay.pause', run);
    await eventually(async () => (await runOf(interrupted)).paused?.by, 'person');
    fs.writeFileSync(path.join(interrupted.base, 'stage/gates/saved'), '');
    await perform('belay.resume', run);
    await eventually(() => outcomeOf(interrupted), 'succeeded');
    assert.deepEqual((await runOf(interrupted)).tasks[0]?.change.paths, ['src/sum.js']);
  });
});

describe('a run that is out of budget', () => {
  const run = [target(exhausted)];

  it('asks for the limit that it ran into, and goes on', async () => {
    await perform('belay.resume', run, '5');
    await eventually(() => outcomeOf(exhausted), 'succeeded');
  });

  it('has a report to read and to export, and passes its audit', async () => {
    await perform('belay.openReport', run);
    await eventually(() => pageText('Report.md')?.includes('Make sum add'), true);
    const file = path.join(exhausted.base, 'report.sarif');
    await perform('belay.exportReport', run, 'SARIF', file);
    assert.equal(JSON.parse(fs.readFileSync(file, 'utf8')).version, '2.1.0');
    await perform('belay.audit', run, 'and the checks');
    await eventually(() => pageText('Audit.md')?.split('\n')[0], '# The audit passed');
  });

  it('ships to a branch', async () => {
    assert.deepEqual(await perform('belay.ship', run, 'New branch', 'sum', '$(check)'), [
      'Committed on the branch sum',
    ]);
    assert.match(execFileSync('git', ['show', 'sum:src/sum.js'], { cwd: exhausted.root, encoding: 'utf8' }), /a \+ b/);
  });

  it('is deleted, and leaves nothing to clean', async () => {
    await perform('belay.deleteRun', run, 'Delete');
    assert.deepEqual(fs.readdirSync(path.join(exhausted.root, '.git/belay/runs')), []);
    assert.match((await perform('belay.clean', [])).join(), /^Removed 0 worktrees, and kept 1/);
  });
});

describe('checking the setup', () => {
  it('asks in which repository, and names the agents', async () => {
    await perform('belay.checkSetup', [], 'exhausted');
    await eventually(() => /maker[^]*critic/.test(pageText('Belay Setup.md') ?? ''), true);
  });
});
