// Everything that the command line prints passes through here, so no agent's text reaches a terminal as an escape, and
// credentials are masked as they are in reports.
import { styleText } from 'node:util';
import { maskerFor } from '../core/base/secrets';
import { inert } from '../core/base/text';
import type { Environment } from '../system/process';
import { type Line, type Span, spansOf, textOf, toned } from './text/lines';
import { wrapped } from './text/wrap';

export interface Streams {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
}

export interface Output {
  json: boolean;
  /** Null unless a person is there to watch and to answer. */
  terminal: Streams | null;
  /** A command's one result, on stdout: `value` with --json, and otherwise `lines`. */
  result(value: unknown, lines: Line[]): void;
  /** For a result that comes in parts, when it is not JSON. */
  print(lines: Line[]): void;
  /** For bytes that have to arrive as they are. */
  stdout: NodeJS.WriteStream;
  /** Progress and advice, on stderr. */
  log(lines: Line[]): void;
  /** `lines` as `log` would write them. */
  layOut(lines: Line[]): string;
  /** The same for one line, which is not wrapped. */
  render(line: Line): string;
  error(message: string): void;
  flushed(): Promise<void>;
}

const STYLES = {
  strong: 'bold',
  quiet: 'dim',
  good: 'green',
  attention: 'yellow',
  bad: 'red',
  accent: 'cyan',
  command: 'cyan',
} as const;
/** JSON.stringify leaves these as they are, and a terminal would act on them. */
const UNESCAPED_CONTROL = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function openOutput(streams: Streams, env: Environment, json: boolean): Output {
  const { stdout, stderr } = streams;
  const capable = (stream: { isTTY?: boolean }): boolean => stream.isTTY === true && env.TERM !== 'dumb';
  const mask = maskerFor(env);
  const masked = (line: Line): Line =>
    spansOf(line).map((span) =>
      typeof span === 'string' ? mask(inert(span)) : toned(span.tone, mask(inert(span.text))),
    );
  const render = (stream: NodeJS.WriteStream, line: Line): string =>
    spansOf(line)
      .map((span) => styled(span, capable(stream) && !env.NO_COLOR))
      .join('');
  const layOut = (stream: NodeJS.WriteStream, lines: Line[]): string => {
    const columns = stream.isTTY ? stream.columns : Infinity;
    return lines
      .flatMap((line) => wrapped(masked(line), columns))
      .map((row) => `${render(stream, row)}\n`)
      .join('');
  };
  // A reader that has gone, as after `| head` or a closed terminal, must not stop a run from pausing in good order.
  for (const stream of [stdout, stderr]) stream.on('error', () => undefined);
  // A terminal that does not know its size says 0, at which text would wrap after every character.
  for (const stream of [stdout, stderr])
    Object.assign(stream, { columns: stream.columns || 80, rows: stream.rows || 24 });

  let answered = false;
  const result = (value: unknown, lines: Line[]): void => {
    if (!answered) stdout.write(json ? `${jsonText(value, mask)}\n` : layOut(stdout, lines));
    answered = true;
  };
  return {
    json,
    terminal: capable(stdout) && capable(stderr) && capable(streams.stdin) ? streams : null,
    result,
    print: (lines) => void stdout.write(layOut(stdout, lines)),
    stdout,
    log: (lines) => void stderr.write(layOut(stderr, lines)),
    layOut: (lines) => layOut(stderr, lines),
    render: (line) => render(stderr, masked(line)),
    error(message) {
      const [first = '', ...rest] = message.split('\n');
      stderr.write(layOut(stderr, [[toned('bad', 'belay: '), first], ...rest]));
      result({ error: message }, []);
    },
    async flushed() {
      await Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))));
    },
  };
}

function styled(span: Span, colour: boolean): string {
  const text = inert(textOf(span));
  if (!colour || typeof span === 'string' || span.tone === 'verbatim') return text;
  return styleText(STYLES[span.tone], text, { validateStream: false });
}

export function jsonText(value: unknown, mask = (text: string): string => text): string {
  // A list of runs says the same things again and again.
  const seen = new Map<string, string>();
  const masked = (_key: string, each: unknown): unknown =>
    typeof each === 'string' ? (seen.get(each) ?? seen.set(each, mask(each)).get(each)) : each;
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, masked, 2).replace(UNESCAPED_CONTROL, escaped);
}
