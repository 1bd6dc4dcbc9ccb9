// One decision, asked in place.
import type { Readable } from 'node:stream';
import { confirm, select, text } from '@clack/prompts';
import { inert } from '../../core/base/text';
import type { DecisionOption } from '../../core/model/decisions';
import type { Request } from '../../core/model/inputs';
import type { DecisionView, Summary } from '../../core/views/summary';
import type { Streams } from '../output';
import { answerTo } from '../text/decision';
import { plain } from '../text/lines';
import { wrapped } from '../text/wrap';

const PAUSE: DecisionOption = { id: 'pause', label: 'Pause', consequence: 'The question waits until you resume.' };
const CANCEL: DecisionOption = { id: 'cancel', label: 'Cancel the run', consequence: 'It ends, and its edits stay.' };
/** What the prompt keeps for its own gutter. */
const PROMPT_MARGIN = 16;

interface Channel {
  input: Readable;
  output: NodeJS.WriteStream;
}

/** Ctrl-C and Escape pause. So does `withdrawPrompt`, whose caller knows to ignore the result. */
export async function askDecision(channel: Channel, run: Summary, decision: DecisionView): Promise<Request> {
  const offered = [...decision.choices, PAUSE, CANCEL];
  const width = Math.max(...offered.map((option) => option.label.length));
  const room = channel.output.columns - PROMPT_MARGIN;
  const options = offered.map((value) => {
    const row = `${value.label.padEnd(width)}  ${value.consequence}`;
    return { value, label: wrapped(row, room).map(plain).join('\n  ') };
  });
  for (;;) {
    const option = await select({ ...channel, message: inert(decision.question), options });
    if (typeof option === 'symbol' || option === PAUSE) return { type: 'pause' };
    if (option === CANCEL) return { type: 'cancel' };
    if (option.note === undefined) return answerTo(decision, option.id);
    const note = await askNote(channel, run, option.id, option.note);
    if (typeof note === 'symbol') return { type: 'pause' };
    if (note.trim() !== '') return answerTo(decision, option.id, note);
  }
}

function askNote(channel: Channel, run: Summary, option: string, message: string): Promise<string | symbol> {
  if (option !== 'switch')
    return text({ ...channel, message, placeholder: 'Leave it empty to go back', defaultValue: '' });
  const agents = run.agents.map((name) => ({ value: name, label: inert(name) }));
  return select({ ...channel, message, options: [...agents, { value: '', label: 'Go back' }] });
}

/** A prompt that is aborted through its signal stays drawn as if it were live, so it is sent an Escape instead. */
export function withdrawPrompt(input: Readable): void {
  input.emit('keypress', undefined, { name: 'escape' });
}

export async function askYesOrNo({ stdin, stderr }: Streams, message: string): Promise<boolean> {
  return (await confirm({ input: stdin, output: stderr, message: inert(message) })) === true;
}
