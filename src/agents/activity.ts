// How an agent's doings read in a transcript, the same for every kind of agent.
import path from 'node:path';
import { clip } from '../core/base/text';

const OUTPUT_LINES_SHOWN = 10;
const LONGEST_OUTPUT_LINE_CHARS = 300;

export function ranLine(command: string): string {
  return `$ ${command}`;
}

/** "Edit src/sum.js". A path is shown from the working folder when it is inside it. */
export function toolLine(verb: string, subject: string, cwd: string): string {
  const shown = subject.startsWith(cwd + path.sep) ? subject.slice(cwd.length + 1) : subject;
  return `${verb} ${clip(shown, LONGEST_OUTPUT_LINE_CHARS)}`.trim();
}

/** The end of a tool's output, indented. Empty when there was none. */
export function outputLines(output: string): string {
  if (output.trim() === '') return '';
  const lines = output.trimEnd().split('\n');
  const shown = lines.length > OUTPUT_LINES_SHOWN ? ['…', ...lines.slice(-OUTPUT_LINES_SHOWN)] : lines;
  return shown.map((line) => `  ${clip(line, LONGEST_OUTPUT_LINE_CHARS)}`).join('\n');
}
