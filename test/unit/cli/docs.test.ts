// The manual and the help stay true to the program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { parseArgsStringToArgv } from 'string-argv';
import { defineCommands } from '../../../src/cli/command-table';
import { parseCommandLine } from '../../../src/cli/program';
import { DECISION_OPTIONS } from '../../../src/core/model/decisions';
import { page, tableRows } from '../../support/manual';
import { PROJECT_ROOT } from '../../support/scratch';

const manual = fs.readFileSync(path.join(PROJECT_ROOT, 'docs/command-line.md'), 'utf8');

function assertParses(examples: string[]): void {
  assert.ok(examples.length > 0);
  for (const example of examples) {
    assert.doesNotThrow(
      () => parseCommandLine(parseArgsStringToArgv(example.replace(/ [>|#] .*/, '')).slice(1)),
      example,
    );
  }
}

describe('the command line manual', () => {
  const program = new Command('belay');
  defineCommands(program, () => undefined);

  for (const command of program.commands) {
    it(`has ${command.name()} with every flag, and its help has examples that parse`, () => {
      assert.ok(manual.includes(`belay ${command.name()}`));
      for (const { long } of [command, ...command.commands].flatMap(({ options }) => options))
        assert.ok(manual.includes(long ?? ''), long);
      let help = '';
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      assertParses(help.match(/(?<=^ {2})belay .*/gm) ?? []);
    });
  }

  it('has every kind of decision with its options', () => {
    const rows = tableRows(page('docs/command-line.md'));
    const shown = (kind: string): string[] | undefined => rows.find(([first]) => first?.join() === kind)?.at(-1);
    for (const [kind, options] of Object.entries(DECISION_OPTIONS))
      assert.deepEqual(shown(kind), Object.keys(options), kind);
  });

  it('has examples that parse', () => assertParses(manual.match(/^belay .*/gm) ?? []));
});
