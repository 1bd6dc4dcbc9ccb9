// `diff`: for reading on a terminal, and byte for byte anywhere else.
import { once } from 'node:events';
import readline from 'node:readline';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { patchOf, resultSpan } from '../../runtime/commands/diff';
import { filesBetween } from '../../runtime/store/changes';
import { EXIT } from '../exit-codes';
import type { Session } from '../session';
import { type Tone, toned } from '../text/lines';
import { findRun } from './locate';

const TONES: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'accent', d: 'strong' };

export async function diff(session: Session, given: string | undefined): Promise<number> {
  const { output } = session;
  const { project, run } = await findRun(session, given);
  const span = await resultSpan(project, run.id);
  const patch = Readable.from(span ? patchOf(project, span) : []);
  if (!span) output.log([`Run ${run.id} has changed no file.`]);
  if (output.json) {
    const files = span ? await filesBetween(project, span.from, span.to) : [];
    const listed = files.map(({ path, status, added, removed }) => ({ path, status, added, removed }));
    output.result({ id: run.id, files: listed, patch: await text(patch) }, []);
  } else if (output.stdout.isTTY) {
    for await (const line of readline.createInterface({ input: patch }))
      output.stdout.write(`${output.render(toned(TONES[line.charAt(0)] ?? 'verbatim', line))}\n`);
  } else {
    // A reader such as `head` may leave first.
    await Promise.race([
      once(patch, 'end'),
      once(patch.pipe(output.stdout, { end: false }), 'close').catch(() => undefined),
    ]);
  }
  return EXIT.ok;
}
