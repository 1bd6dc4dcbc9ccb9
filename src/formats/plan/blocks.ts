// A document as data, written out as Markdown or as plain text. All that it holds may be an agent's, so the Markdown
// has no HTML, link or image, and none of that text ever starts a line, where it could open a fence or a section.
import { inert } from '../../core/base/text';

interface Code {
  code: string;
}
export type Phrase = string | Code | (string | Code)[];

export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string }
  | { kind: 'list'; items: Phrase[] }
  | { kind: 'table'; columns: string[]; rows: Phrase[][] }
  /** Many lines, which keep their own simple Markdown. */
  | { kind: 'quote'; text: string };

/** A simple code span, which is safe as it is, or a character that could start HTML, a link or other code. */
const ACTIVE = /(?<![^\s(])`[^`\\\n]+`(?!`)|[\\`<[]/g;

const escaped = (text: string): string => text.replace(ACTIVE, (found) => (found.length > 1 ? found : `\\${found}`));

/** The text of a quote that `asMarkdown` wrote, or of anything that a person wrote in its place. */
export function unquoted(lines: string[]): string {
  const text = lines.map((line) => line.replace(/^> ?/, '')).join('\n');
  return text.replace(/\\([\\`<[])/g, '$1').trim();
}

const flat = (text: string): string => inert(text).replace(/\s*\n\s*/g, ' ');

/** In a command every character counts, so those that cannot be seen are spelt out. */
const visible = (code: string): string =>
  code.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (hidden) =>
    hidden === '\n' ? '\\n' : `\\u{${hidden.codePointAt(0)?.toString(16) ?? ''}}`,
  );

function codeSpan(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const marks = '`'.repeat(longest + 1);
  return longest === 0 ? marks + code + marks : `${marks} ${code} ${marks}`;
}

function markdownPhrase(phrase: Phrase): string {
  return [phrase]
    .flat()
    .map((part) => (typeof part === 'string' ? escaped(flat(part)) : codeSpan(visible(part.code))))
    .join('');
}

function markdownBlock(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${markdownPhrase(block.text)}`;
    case 'list':
      return block.items.map((item) => `- ${markdownPhrase(item)}`).join('\n');
    case 'table':
      return [block.columns, block.columns.map(() => '---'), ...block.rows]
        .map((row) => `| ${row.map((cell) => markdownPhrase(cell).replaceAll('|', '\\|')).join(' | ')} |`)
        .join('\n');
    case 'quote':
      return indented(escaped(inert(block.text)), '> ');
  }
}

function plainPhrase(phrase: Phrase): string {
  return [phrase]
    .flat()
    .map((part) => (typeof part === 'string' ? flat(part) : visible(part.code)))
    .join('');
}

/** A table would not fit a terminal, so each row is a line with its details under it. */
function plainRow(columns: string[], row: Phrase[]): string {
  const [name = '', text = '', ...details] = row.map(plainPhrase);
  const lines = details.flatMap((detail, index) => (detail ? `      ${columns[index + 2] ?? ''}: ${detail}` : []));
  return [`  ${name}  ${text}`, ...lines].join('\n');
}

function plainBlock(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return block.level === 3 ? `  ${flat(block.text)}:` : `\n${flat(block.text)}`;
    case 'list':
      return block.items.map((item) => `  - ${plainPhrase(item)}`).join('\n');
    case 'table':
      return block.rows.map((row) => plainRow(block.columns, row)).join('\n');
    case 'quote':
      return indented(inert(block.text), '    ');
  }
}

function indented(text: string, margin: string): string {
  return text
    .trim()
    .split('\n')
    .map((line) => (margin + line).trimEnd())
    .join('\n');
}

export function asMarkdown(blocks: Block[]): string {
  return blocks.map(markdownBlock).join('\n\n');
}

export function asPlainText(blocks: Block[]): string {
  return blocks.map(plainBlock).join('\n').trim();
}
