import assert from 'node:assert/strict';
import { isProtected, rulesToAllow, rulesToRun } from '../../../src/agents/claude/permissions';
import { parseConfig } from '../../../src/formats/config';

describe("Claude Code's other permission modes", () => {
  const problemsOf = (agent: string, layer: 'user' | 'repository'): string =>
    parseConfig(`agents:\n  ${agent}: { permissions: auto }`, layer)
      .problems.map(({ message }) => message)
      .join('\n');

  it("are the person's to choose, for Claude Code only, and never a repository's", () => {
    assert.equal(problemsOf('claude', 'user'), '');
    assert.match(problemsOf('codex', 'user'), /a codex agent does not have\. Use one of edits, sandboxed, full\./);
    assert.match(problemsOf('claude', 'repository'), /cannot be set by a repository/);
  });
});

describe("Claude Code's rules", () => {
  it('cover PowerShell beside Bash, in a grant and in a denial', () => {
    assert.deepEqual(rulesToRun(['npm', 'test']), [
      'Bash(npm test)',
      'Bash(npm test *)',
      'PowerShell(npm test)',
      'PowerShell(npm test *)',
    ]);
    assert.deepEqual(rulesToAllow('PowerShell', { command: 'node a.js; node b.js' }), [
      'PowerShell(node a.js)',
      'PowerShell(node b.js)',
    ]);
  });

  it('can still allow what only reads, runs or resembles a protected file', () => {
    const cwd = '/home/a/.claude/worktrees/app';
    assert.ok(isProtected('Edit', { file_path: `${cwd}/.claude/settings.json` }, cwd));
    assert.ok(!isProtected('Read', { file_path: `${cwd}/.claude/settings.json` }, cwd));
    assert.ok(!isProtected('Edit', { file_path: `${cwd}/.gitignore` }, cwd));
    assert.ok(!isProtected('Bash', { command: 'node .claude/tool.js' }, cwd));
    assert.ok(!isProtected('Bash', { command: `rm ${cwd}/old.js` }, cwd));
  });
});
