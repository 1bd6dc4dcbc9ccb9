import fs from 'node:fs';
import path from 'node:path';
import { inert } from '../../../src/core/base/text';
import { commandCheck } from '../../../src/core/contract/contract';
import type { CheckOutcome } from '../../../src/core/model/readings';
import { outcomeOf } from '../../../src/workspace/checks/outcome';
import { readTests } from '../../../src/workspace/runners/read-tests';
import type { TestReport } from '../../../src/workspace/runners/report';

export function recorded(name: string): string {
  return fs.readFileSync(path.join(import.meta.dirname, 'fixtures', `${name}.txt`), 'utf8');
}

/** What Belay makes of a command that printed `text`. */
export function judged(
  text: string,
  { folder = '/project', cut = false, code = 1, command = 'x', expected = [] as string[] } = {},
): CheckOutcome & { report: TestReport | null } {
  const [stdout = '', stderr = ''] = inert(text.replaceAll('/project', folder)).split('======== stderr ========\n');
  const exit = { code, signal: null, startFailure: null };
  const execution = { stdout, stderr, cut, cwd: folder, exit, ended: null, metric: null, durationMs: 1 };
  const invocations = [{ words: command.split(' '), cwd: '.' }];
  const report = readTests(execution, [], invocations);
  const circumstances = { folders: [folder], env: {}, remedy: null, brokenScript: null, report, invocations, expected };
  return { ...outcomeOf(commandCheck('unit', ['x']), execution, circumstances), report };
}
