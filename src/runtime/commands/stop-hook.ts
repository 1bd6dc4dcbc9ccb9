// Verification as the Stop hook of Claude Code or Codex: an agent that is about to stop is sent back with the reasons.
import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { hashOf } from '../../core/base/hash';
import { maskSecrets } from '../../core/base/secrets';
import { clip } from '../../core/base/text';
import { isOpen } from '../../core/model/finding';
import type { Run } from '../../core/model/run';
import { closingChecks, shortfalls } from '../../core/proof/evidence';
import { ifPresent } from '../../workspace/git/paths';
import { snapshotOnce } from '../../workspace/snapshots/snapshot';
import { JSON_FORMAT, parseTable } from '../../workspace/toolchain/tables';
import { startRun } from '../driver/driver';
import { NothingChanged } from '../preflight/site';
import { type Project, runDir } from '../store/project';
import { load } from '../store/store';
import { prepareVerification, type VerifyRequest } from './verify';

const MOST_SENT_BACK = 3;
const LONGEST_REASON_CHARS = 9000;

const inputSchema = z.object({ stop_hook_active: z.boolean() });
/** The tree that was last verified, and how often in a row the agent has been sent back. */
const memorySchema = z.object({ tree: z.string(), sentBack: z.int() });

/** `reason` goes to the agent, and `systemMessage` to the person. */
export type HookReply = { decision: 'block'; reason: string } | { systemMessage: string };

/** `input` is what the agent's program wrote to the hook. Null lets the agent stop without a word. */
export async function answerStopHook(
  project: Project,
  request: VerifyRequest,
  input: string,
): Promise<HookReply | null> {
  // Belay proves its own runs itself.
  if (project.host.env.BELAY_RUN) return null;
  const file = path.join(
    project.commonDir,
    'belay',
    'hook',
    `${hashOf([project.root, project.folder, request]).slice(0, 16)}.json`,
  );
  const treeNow = (): Promise<string> => snapshotOnce(project.checkout, { previous: null, excluded: [] });
  const last = memorySchema.safeParse(parseTable(JSON_FORMAT, (await ifPresent(fs.readFile(file, 'utf8'))) ?? '')).data;
  const isNewPrompt = inputSchema.safeParse(parseTable(JSON_FORMAT, input)).data?.stop_hook_active === false;
  const sentBack = isNewPrompt ? 0 : (last?.sentBack ?? 0);
  if (last?.tree === (await treeNow()))
    return sentBack > 0
      ? { systemMessage: 'Belay sent the agent back, and it changed nothing. The change is not verified.' }
      : null;

  const run = await verified(project, request);
  const isUnmet = run?.end?.outcome === 'blocked';
  await fs.mkdir(path.dirname(file), { recursive: true });
  // The tree is looked at again, since the checks may have left files of their own.
  await fs.writeFile(file, JSON.stringify({ tree: await treeNow(), sentBack: isUnmet ? sentBack + 1 : 0 }));
  if (run?.paused) return { systemMessage: `Belay could not verify the change. ${run.paused.reason}` };
  if (!isUnmet) return null;
  const reasons = clip(maskSecrets(reasonsOf(run), project.host.env), LONGEST_REASON_CHARS);
  if (sentBack >= MOST_SENT_BACK)
    return {
      systemMessage: `Belay sent the agent back ${MOST_SENT_BACK} times, and the change is still not verified.\n${reasons}`,
    };
  const advice = 'Mend the cause. If the task really calls for one of these changes, leave it, say why, and stop.';
  return { decision: 'block', reason: `Belay could not verify the change. ${advice}\n\n${reasons}` };
}

async function verified(repository: Project, request: VerifyRequest): Promise<Run | null> {
  try {
    const { project, setup } = await prepareVerification(repository, request);
    await (
      await startRun(project, setup)
    ).finished;
    return (await load(runDir(project, setup.id))).run;
  } catch (error) {
    if (error instanceof NothingChanged) return null;
    throw error;
  }
}

function reasonsOf(run: Run): string {
  const findings = run.findings
    .filter(isOpen)
    .map(({ id, file, line, claim }) => `${id} ${[file, line].filter(Boolean).join(':')}: ${claim}`);
  const failures = run.baseline ? shortfalls(run, closingChecks(run)) : [];
  return [
    run.end?.reason,
    ...findings,
    ...failures.map(({ check, evidence }) => `${check.id}:\n${evidence.excerpt}`),
  ].join('\n');
}
