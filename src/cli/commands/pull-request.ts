// `pr`: mends what CI and reviewers find in a shipped pull request.
import { type Tended, tendPullRequest } from '../../runtime/commands/pull-request';
import { EXIT } from '../exit-codes';
import { follow, STOP_SIGNALS, usualAudience } from '../follow';
import type { Session } from '../session';
import { type Line, toned } from '../text/lines';
import { nextSteps } from '../text/next-steps';
import { projectToChange } from './locate';

const CODES: Record<Tended['state'], number> = {
  clean: EXIT.ok,
  pushed: EXIT.ok,
  waiting: EXIT.waiting,
  stopped: EXIT.blocked,
};

export async function tend(session: Session, given: string | undefined, watch: boolean): Promise<number> {
  const { output, suggest } = session;
  const project = await projectToChange(session);
  const interrupt = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => interrupt.abort());
  const { url, state, reason, attempts, run } = await tendPullRequest(project, given, {
    watch,
    signal: interrupt.signal,
    onNews: (text) => output.log([text]),
    drive: async (begin) => follow(session, project, await usualAudience(session), begin),
  });
  output.result({ url, state, reason, attempts, run: run?.id ?? null }, [url, reason]);
  const again: Line[] = ['', 'Then go on:', toned('command', `  ${suggest('pr', ...(run ? [run.id] : []))}`)];
  // `pr` resumes a follow-up that only waits, so of its advice only the questions are wanted.
  if (run?.actions.includes('resume'))
    output.log([...nextSteps(run.end ? run : { ...run, actions: ['decide'] }, suggest), ...again]);
  return CODES[state];
}
