// macOS and Windows cannot be run here, so their process tables and shims are given as text.
import assert from 'node:assert/strict';
import {
  parsePsTable,
  parseWindowsTable,
  processesOf,
  type ProcessRow,
} from '../../../src/runtime/supervisor/process-table';
import { censusOf, endTree } from '../../../src/runtime/supervisor/process-tree';
import { shimTarget } from '../../../src/runtime/supervisor/windows-shim';

function members(table: ProcessRow[], known: [number, number][] = []): number[] {
  const census = censusOf({ mark: 'mark-1', root: 100, since: 5000, until: 6000 }, table, new Map(known));
  return census.members.map((row) => row.pid).sort((a, b) => a - b);
}

describe('a process tree', () => {
  it('is found on macOS by group, mark and descent', () => {
    const table = parsePsTable(
      [
        '    1     0     1 Ss   Fri Dec  4 09:00:00 2026     /sbin/launchd',
        '  101     1   100 S    Fri Dec 25 10:00:00 2026     orphan in the group',
        '  102     1   102 Ss   Fri Dec 25 10:00:01 2026     daemon HOME=/Users/a BELAY_MARKS=outer,mark-1',
        '  103   102   103 R+   Fri Dec 25 10:00:02 2026     its unmarked child',
        '  104   102   102 Z    Fri Dec 25 10:00:02 2026     (zombie)',
        '  105     1   105 Ss   Fri Dec 25 10:00:03 2026     another BELAY_MARKS=outer,mark-2',
      ].join('\n'),
    );
    assert.deepEqual(members(table), [101, 102, 103]);
  });

  it('is found on Windows through a dead parent, and leaves out the children of an earlier holder of its id', () => {
    const table = parseWindowsTable('4 0 1\r\n200 100 5001\r\n201 200 5002\r\n300 100 4000\r\n301 200 4500\r\n');
    assert.deepEqual(members(table), [200, 201]);
  });

  it('keeps a member that has been orphaned, but not a stranger that has taken its id', () => {
    const known: [number, number][] = [
      [201, 5002],
      [202, 5003],
    ];
    assert.deepEqual(members(parseWindowsTable('201 200 5002\n202 9 7000\n'), known), [201]);
  });

  it("leaves out a later holder of its root's id on Windows, and that one's children", () => {
    assert.deepEqual(members(parseWindowsTable('100 9 6500\n200 100 5001\n300 100 6600\n')), [200]);
    assert.deepEqual(members(parseWindowsTable('100 9 5001\n300 100 6600\n')), [100, 300]);
  });

  for (const rootLives of [true, false]) {
    it(`is ${rootLives ? '' : 'not '}left to taskkill with no PowerShell, if its root ${rootLives ? 'lives' : 'is gone'}`, async () => {
      const ran: string[] = [];
      const windows = processesOf('win32', async (program, args) => {
        if (program.endsWith('taskkill.exe')) ran.push(args.join(' '));
        return '';
      });
      await endTree({ mark: 'mark-1', root: 100, since: 5000 }, { ...windows, signal: () => rootLives });
      assert.deepEqual(ran, rootLives ? ['/T /F /PID 100'] : []);
    });
  }
});

describe('a Windows shim', () => {
  const CASES: [string, string, string | null][] = [
    [
      'npm, for a script',
      'IF EXIST "%dp0%\\node.exe" (SET "_prog=%dp0%\\node.exe")\r\n"%_prog%"  "%dp0%\\node_modules\\c\\bin\\c.js" %*\r\n',
      'C:\\my tools\\node_modules\\c\\bin\\c.js',
    ],
    ['npm, for an executable', '"%dp0%\\node_modules\\c\\c.exe"   %*\r\n', 'C:\\my tools\\node_modules\\c\\c.exe'],
    ['pnpm', '"%~dp0\\node.exe"  "%~dp0\\..\\store\\c.cjs" %*\r\n', 'C:\\store\\c.cjs'],
    ['any other batch file', '@java -jar "%~dp0\\tool.jar" %*\r\n', null],
  ];
  for (const [name, text, target] of CASES) {
    it(`is read when it is from ${name}`, () => assert.equal(shimTarget('C:\\my tools\\c.cmd', text), target));
  }
});
