// The part of a failing check's output that a worker needs. It is often not the end, which may be a coverage table.
import { clip } from '../../core/base/text';
import type { Streams } from '../runners/report';
import { EXPLANATION, isErrorLine } from './error-class';

const EXCERPT_CHARS = 4000;
const LINE_CHARS = 400;
const LINES_BEFORE_ERROR = 2;

const LIBRARY_FRAME = /^\s*(?:at |❯ )?.*(?:\(|\s)(?:node:|\S*node_modules[/\\]).*:\d+:\d+\)?$/;

export function excerptOf(output: Streams, mask: (text: string) => string): string {
  const [out = '', err = ''] = [output.stdout, output.stderr].map((text) => text.trimEnd());
  const errChars = Math.min(err.length, Math.max(EXCERPT_CHARS / 2, EXCERPT_CHARS - out.length));
  const parts = [usefulPart(out, EXCERPT_CHARS - errChars, mask), usefulPart(err, errChars, mask)];
  return clip(parts.filter(Boolean).join('\n'), EXCERPT_CHARS + 50);
}

/** The first failure and the closing lines, or else as much of the end as fits. */
function usefulPart(text: string, maxChars: number, mask: (text: string) => string): string {
  if (text.length <= maxChars) return mask(text);
  // Masking comes before cutting, since half a credential is no longer recognised.
  const lines = mask(text)
    .split('\n')
    .map((line) => clip(line, LINE_CHARS))
    .filter((line) => !LIBRARY_FRAME.test(line));
  const explained = lines.findIndex((line) => EXPLANATION.test(line));
  const error = explained === -1 ? lines.findIndex(isErrorLine) : explained;
  const start = Math.max(0, error - LINES_BEFORE_ERROR);
  const end = leading(lines.toReversed(), maxChars).reverse();
  if (error === -1 || start >= lines.length - end.length)
    return [...(end.length < lines.length ? ['…'] : []), ...end].join('\n');

  const closing = leading(lines.toReversed(), maxChars / 3).reverse();
  const failure = leading(lines.slice(start), maxChars - closing.join('\n').length);
  return [...(start > 0 ? ['…'] : []), ...failure, '…', ...closing].join('\n');
}

function leading(lines: string[], maxChars: number): string[] {
  let room = maxChars;
  const overflow = lines.findIndex((line) => (room -= line.length + 1) < 0);
  return overflow === -1 ? lines : lines.slice(0, overflow);
}
