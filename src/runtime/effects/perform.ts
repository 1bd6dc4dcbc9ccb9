// Carries out the work that the engine asks for.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Finished, Work } from '../../core/model/steps';
import { mergeTrees } from '../../workspace/git/merge';
import { applyChange, restoreFiles } from '../../workspace/snapshots/apply';
import { setAside } from '../../workspace/snapshots/hidden-work';
import { auditJournal } from '../store/audit-journal';
import { runAgent } from './agent';
import { prepare, survey, check, probe } from './checks';
import { dirOf, type StepContext } from './context';
import { contrast } from './contrast';
import { examine } from './examine';
import { inspectTask, replay } from './guard';
import { noteHoldings, recoverLosses } from './holdings';
import { observe } from './observe';
import { runTool, sync } from './worktrees';

/** Timers stand still while the machine sleeps, so a long wait looks at the clock this often. */
const CLOCK_GLANCE_MS = 15_000;

export async function perform(context: StepContext, work: Work): Promise<Finished> {
  const { run, stepId } = context;
  switch (work.kind) {
    case 'agent':
      if (!work.call.readOnly) await noteHoldings(context, work.call.place);
      return { ...work, result: await runAgent(context, work.call) };
    case 'wait':
      while (Date.now() < work.until)
        await sleep(Math.min(work.until - Date.now(), CLOCK_GLANCE_MS), null, { signal: context.signal });
      return { ...work, result: null };
    case 'observe':
      return { ...work, result: await observe(context, work.place) };
    case 'check':
      return { ...work, result: await check(context, work) };
    case 'prepare':
      return { ...work, result: await prepare(context, work) };
    case 'survey':
      return { ...work, result: await survey(context, work) };
    case 'examine':
      return { ...work, result: await examine(context, work) };
    case 'contrast':
      return { ...work, result: await contrast(context, work) };
    case 'probe':
      return { ...work, result: await probe(context, work) };
    case 'inspect':
      return { ...work, result: await inspectTask(context, work) };
    case 'replay':
      return { ...work, result: await replay(context, work) };
    case 'install': {
      const { command, cwd } = work.install;
      return {
        ...work,
        result: { failure: await runTool(context, command, path.join(dirOf(context, work.place).path, cwd)) },
      };
    }
    case 'restore':
      if (work.losses) return { ...work, result: await recoverLosses(context, work.losses) };
      await restoreFiles(dirOf(context, work.place), work.originals);
      await setAside(
        dirOf(context, work.place),
        run.hidden.filter((file) => work.hidden?.includes(file.path)),
        path.join(context.dir, 'set-aside', stepId),
      );
      return { ...work, result: null };
    case 'sync':
      return { ...work, result: await sync(context, work.place, work.tree) };
    case 'merge':
      return { ...work, result: await mergeTrees(dirOf(context, work.place), work.base, work.onto, work.tree) };
    case 'apply':
      return { ...work, result: await applyChange(dirOf(context, work.place), work.from, work.to) };
    case 'checkpoint':
      // Its tree was pinned when the step was journalled.
      return { ...work, result: null };
    case 'audit': {
      const items = await auditJournal(context.dir);
      return { ...work, result: { failures: items.filter(({ ok }) => !ok).map(({ detail }) => detail) } };
    }
  }
}
