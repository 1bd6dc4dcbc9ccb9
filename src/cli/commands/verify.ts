// The proof for a change that anyone wrote, for a person, a pipeline or an agent's Stop hook.
import { text } from 'node:stream/consumers';
import { maskSecrets } from '../../core/base/secrets';
import { statusOf } from '../../core/views/status-json';
import { answerStopHook, type HookReply } from '../../runtime/commands/stop-hook';
import { prepareVerification, type VerifyRequest } from '../../runtime/commands/verify';
import { startRun } from '../../runtime/driver/driver';
import { openProject } from '../../runtime/store/project';
import { EXIT, exitCodeOf } from '../exit-codes';
import { follow, logAudience } from '../follow';
import type { Session } from '../session';
import { fields, toned } from '../text/lines';
import { commandFields } from '../text/opening';
import { explain } from '../text/remedies';
import { verdictLines } from '../text/status';

export interface VerifyFlags {
  base?: string;
  allow?: string[];
  check?: string[];
  hook?: boolean;
}

export async function verify(session: Session, { base, allow, check, hook }: VerifyFlags): Promise<number> {
  const { cwd, host, configFile, output } = session;
  const request = { base, allow, checks: check, configFile };
  if (hook) return answerHook(session, request);
  const { project, setup } = await prepareVerification(await openProject(cwd, host), request);
  output.log([...fields(commandFields(setup)), '']);
  const run = await follow(session, project, logAudience, (options) => startRun(project, setup, options));
  if (!output.json) output.log(['']);
  // It is stored apart from the runs, so no command takes its id.
  output.result({ ...statusOf(run), actions: [] }, verdictLines(run));
  return exitCodeOf(run);
}

/** It always exits with 0, since an agent takes 2 for "go on working", and would for ever. */
async function answerHook({ cwd, host, output }: Session, request: VerifyRequest): Promise<number> {
  let reply: HookReply | null;
  try {
    const input = process.stdin.isTTY ? '' : await text(process.stdin);
    reply = await answerStopHook(await openProject(cwd, host), request, input);
  } catch (error) {
    reply = { systemMessage: `Belay could not verify the change. ${maskSecrets(explain(error), host.env)}` };
  }
  if (reply) output.result(reply, [toned('verbatim', JSON.stringify(reply))]);
  return EXIT.ok;
}
