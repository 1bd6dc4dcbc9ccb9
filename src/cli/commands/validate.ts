import path from 'node:path';
import { type Problem, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import type { WorkFile } from '../../formats/work-file';
import { validateFile } from '../../runtime/commands/validate';
import { describeProblems } from '../../runtime/preflight/work';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { REMEDIES } from '../text/remedies';

type Verdict = Pick<WorkFile, 'contract' | 'problems' | 'items'> & { kind: WorkFile['kind'] | null };

const KINDS = { contract: 'contract', plan: 'saved plan', 'task-list': 'task list', document: 'document' };

export async function validate({ cwd, host, configFile, output }: Session, file: string): Promise<number> {
  const reading = validateFile(path.resolve(cwd, file), cwd, host, configFile);
  const { kind, problems, contract, items }: Verdict = await reading.catch(unreadable);
  const verdict = { ok: problems.length === 0, kind, problems, contract, items };
  if (kind === null || contract === null) {
    // What could not be read may be the configuration, and its message names its own file.
    const faults = kind === null ? (problems[0]?.message ?? '') : describeProblems(file, problems);
    const error = kind === 'document' ? `${faults}\n${REMEDIES['plan-from-file']}` : faults;
    output.result({ ...verdict, error }, [error]);
    return EXIT.refused;
  }
  const size = `${plural(contract.tasks.length, 'task')} to do and ${plural(contract.checks.length, 'check')}`;
  const progress = items ? ` ${items.done} of ${plural(items.total, 'item')} ticked.` : '';
  output.result(verdict, [`${file} is a valid ${KINDS[kind]}, with ${size}.${progress}`]);
  return EXIT.ok;
}

/** A file that cannot be read is a problem like any other, so that the result keeps its shape. */
function unreadable(error: unknown): Verdict {
  if (!(error instanceof UserError)) throw error;
  const problem: Problem = { message: error.message, line: null };
  return { kind: null, problems: [problem], contract: null, items: null };
}
