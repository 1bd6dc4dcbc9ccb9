// `log`: what the agents said and did, call by call.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallView, Summary } from '../../core/views/summary';
import { transcriptFile } from '../../runtime/store/project';
import { watchSummary } from '../../runtime/store/summaries';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { toned } from '../text/lines';
import { findRun } from './locate';

/** A transcript grows without the journal doing so. */
const GLANCE_MS = 250;

export async function log(session: Session, given: string | undefined, follow: boolean): Promise<number> {
  const { output } = session;
  const found = await findRun(session, given);
  let { run } = found;
  const watcher = follow ? watchSummary(found.project, run.id, (latest) => (run = latest)) : undefined;
  const transcripts = new Map<string, { bytes: number; text: string }>();
  let heading: string | undefined;

  const catchUp = async (now: Summary, call: CallView): Promise<void> => {
    const known = transcripts.get(call.stepId);
    const added = await linesAfter(transcriptFile(now.dir, call.stepId), known?.bytes ?? 0);
    const text = added.toString();
    transcripts.set(call.stepId, {
      bytes: (known?.bytes ?? 0) + added.length,
      text: output.json ? (known?.text ?? '') + text : '',
    });
    if (output.json || (known && text === '')) return;
    const title =
      heading === call.stepId
        ? []
        : [...(heading ? [''] : []), toned('strong', `== ${call.title}, ${call.agent} (${call.stepId})`)];
    output.print([...title, ...(text === '' ? [] : [toned('verbatim', text.slice(0, -1))])]);
    heading = call.stepId;
  };
  for (let now = run; ; now = run) {
    for (const call of now.calls) await catchUp(now, call);
    if (!follow || !now.driven) break;
    await sleep(GLANCE_MS);
  }
  watcher?.dispose();

  const calls = run.calls.map(({ stepId, role, agent, subject, result }) => {
    return { step: stepId, role, agent, subject, result, transcript: transcripts.get(stepId)?.text ?? '' };
  });
  output.result({ id: run.id, calls }, calls.length === 0 ? [`Run ${run.id} has called no agent.`] : []);
  return EXIT.ok;
}

/** Whole lines only, so that a credential is never cut in two before it is masked. */
async function linesAfter(file: string, start: number): Promise<Buffer> {
  const added = await buffer(createReadStream(file, { start })).catch(() => Buffer.alloc(0));
  return added.subarray(0, added.lastIndexOf('\n') + 1);
}
