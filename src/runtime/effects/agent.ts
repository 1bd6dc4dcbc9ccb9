// One call to an agent: its prompt, its time, its transcript, and where its findings really are.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { AgentOutcome, Usage } from '../../agents/agent';
import { callAgent } from '../../agents/call-agent';
import { composePrompt } from '../../agents/packets/compose';
import { workerCommands } from '../../agents/worker-commands';
import { required } from '../../core/base/errors';
import { duration } from '../../core/base/text';
import { budgetOf } from '../../core/model/limits';
import type { Reply } from '../../core/model/replies';
import type { Run } from '../../core/model/run';
import type { AgentResult, Call, Location, Spend } from '../../core/model/steps';
import { usageOf } from '../../core/model/usage';
import { startAwakeTimer } from '../../system/awake-timer';
import { openCappedLog } from '../../system/capped-log';
import type { Environment } from '../../system/process';
import { withScratchCopy } from '../../workspace/copies/scratch-copy';
import type { Dir } from '../../workspace/git/git';
import { locateQuote } from '../../workspace/git/locate';
import { cacheDir, transcriptFile } from '../store/project';
import { dirOf, folderIn, type StepContext } from './context';
import { materials } from './materials';

export async function runAgent(context: StepContext, call: Call): Promise<AgentResult> {
  const { run } = context;
  const dir = dirOf(context, call.place);
  const reviewed = call.role === 'reviewer' || call.role === 'self_reviewer' ? run.rounds.at(-1)?.subject : undefined;
  const mayRunTools = reviewed !== undefined && run.setup.settings.agents[call.agent]?.review_sandbox !== 'read-only';
  const { spend, outcome } = await (mayRunTools
    ? withScratchCopy(dir, reviewed, (copy) => ask(context, call, copy))
    : ask(context, call, dir));
  if ('fault' in outcome) return { spend, fault: outcome.fault };

  const locations =
    reviewed === undefined ? [] : await locate(run, dir, reviewed, outcome.answer.reply as Reply<'reviewer'>);
  // A thread belongs to the folder that it ran in, and a scratch copy is gone by the next round.
  return { spend, answer: { ...outcome.answer, locations, thread: mayRunTools ? null : outcome.answer.thread } };
}

async function ask(context: StepContext, call: Call, dir: Dir): Promise<{ spend: Spend; outcome: AgentOutcome }> {
  const { run, launch } = context;
  const scratchDir = path.join(cacheDir(context.dir), context.stepId);
  await fs.mkdir(scratchDir, { recursive: true });
  const prompt = await composePrompt(run, call, materials(context, dir, scratchDir));
  const thread = call.thread === null ? undefined : run.threads[call.thread];
  const used = usageOf(run);

  const transcript = openCappedLog(transcriptFile(context.dir, context.stepId));
  const allowedMs = Math.min(timeoutMs(run, call), run.limits.max_minutes * 60_000 - used.activeMs);
  const timer = startAwakeTimer(allowedMs);
  let usage: Usage = { tokens: null, costUsd: null };
  const spent = (): Spend => ({ activeMs: timer.elapsedMs(), ...usage });
  context.meter(spent);
  try {
    const outcome = await callAgent({
      ...prompt,
      config: required(run.setup.settings.agents[call.agent], `an agent named ${call.agent}`),
      call,
      rows: run.contract ? [] : (run.planning?.frame?.rows ?? []),
      cwd: folderIn(context, dir),
      scratchDir,
      readableDirs: [scratchDir],
      allowedCommands: call.readOnly ? [] : workerCommands(run),
      allowedRules: call.readOnly ? [] : run.permissions.allowed,
      thread: thread?.agent === call.agent ? thread : null,
      budgetUsd: budgetOf(run, context.stepId),
      env: dir.env,
      launch: (spec) => launch({ ...spec, env: { ...ownVariables(context, dir), ...spec.env, ...withheld(run) } }),
      signal: AbortSignal.any([context.signal, timer.signal]),
      onActivity: (text) => transcript.write(`${text}\n`),
      onUsage: (latest) => (usage = latest),
    });
    const timedOut = { kind: 'timeout', message: timeoutMessage(call, allowedMs), retryAt: null } as const;
    return { spend: spent(), outcome: 'fault' in outcome && timer.signal.aborted ? { fault: timedOut } : outcome };
  } finally {
    timer.stop();
    transcript.close();
    await fs.rm(scratchDir, { recursive: true, force: true });
  }
}

/** In a worktree or a copy, those that would lead to the checkout's files lead to its own. */
function ownVariables({ project }: StepContext, { env }: Dir): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== project.host.env[name]));
}

/** With the token of the person's topic, an agent could answer its own questions. */
function withheld({ setup }: Run): Environment {
  const variable = setup.settings.notify.ntfy?.token_env;
  return variable === undefined ? {} : { [variable]: undefined };
}

const timeoutKey = ({ role }: Call): keyof Run['setup']['settings']['timeouts'] =>
  role.endsWith('reviewer') ? 'review_seconds' : 'turn_seconds';
const timeoutMs = (run: Run, call: Call): number => run.setup.settings.timeouts[timeoutKey(call)] * 1000;
const timeoutMessage = (call: Call, ms: number): string =>
  `It timed out after ${duration(ms)}. The setting is timeouts.${timeoutKey(call)}.`;

async function locate(run: Run, dir: Dir, tree: string, { findings }: Reply<'reviewer'>): Promise<Location[]> {
  const locations: Location[] = [];
  for (const finding of findings) locations.push(await locateQuote(dir, tree, run.setup.site.folder, finding));
  return locations;
}
