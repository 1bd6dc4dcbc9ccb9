import assert from 'node:assert/strict';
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
