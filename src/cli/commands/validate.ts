import path from 'node:path';
import { type Problem, UserError } from '../../core/base/errors';
import { plural } from '../../core/base/text';
import { listingOf } from '../../core/model/listing';
import type { WorkFile } from '../../formats/work-file';
import { validateConfig, validateFile } from '../../runtime/commands/validate';
import { describeProblems } from '../../runtime/preflight/work';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { fields } from '../text/lines';
import { REMEDIES } from '../text/remedies';

type Verdict = Pick<WorkFile, 'contract' | 'problems' | 'items' | 'listing'> & { kind: keyof typeof KINDS | null };

const KINDS = {
  contract: 'contract',
  plan: 'saved plan',
  'task-list': 'task list',
  document: 'document',
  config: 'configuration',
};
const NOTHING = { contract: null, items: null, listing: null };

export async function validate(session: Session, file: string): Promise<number> {
  const { output } = session;
  const { kind, problems, contract, items, listing } = await judge(session, file).catch(unreadable);
  const verdict = { ok: problems.length === 0, kind, problems, contract, items, left_out: listing?.leftOut ?? [] };
  if (kind === null || !verdict.ok) {
    // What could not be read may be the configuration, and its message names its own file.
    const faults = kind === null ? (problems[0]?.message ?? '') : describeProblems(file, problems);
    const error = kind === 'document' ? `${faults}\n${REMEDIES['plan-from-file']}` : faults;
    output.result({ ...verdict, error }, [error]);
    return EXIT.refused;
  }
  const size = contract
    ? `, with ${plural(contract.tasks.length, 'task')} to do and ${plural(contract.checks.length, 'check')}`
    : '';
  const progress = items?.total ? ` ${items.done} of ${plural(items.total, 'item')} ticked.` : '';
  output.result(verdict, [
    `${file} is a valid ${KINDS[kind]}${size}.${progress}`,
    ...fields(listingOf(contract, listing)),
  ]);
  return EXIT.ok;
}

async function judge({ cwd, host, configFile }: Session, given: string): Promise<Verdict> {
  const file = path.resolve(cwd, given);
  const problems = await validateConfig(file, host, configFile);
  return problems ? { ...NOTHING, kind: 'config', problems } : validateFile(file, cwd, host, configFile);
}

/** A file that cannot be read is a problem like any other, so that the result keeps its shape. */
function unreadable(error: unknown): Verdict {
  if (!(error instanceof UserError)) throw error;
  const problem: Problem = { message: error.message, line: null };
  return { ...NOTHING, kind: null, problems: [problem] };
}
