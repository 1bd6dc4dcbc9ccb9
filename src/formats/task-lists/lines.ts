// Sorts the lines of a Markdown document. Markdown decides what is a heading, code or a comment. Boxes are found more
// loosely, since lists in the wild use marks and indentation that GitHub's dialect does not.
import MarkdownIt from 'markdown-it';
import type { Problem } from '../../core/base/errors';
import { blank } from '../data/wrapping';

interface Box {
  done: boolean;
  /** The offsets of what stands between its brackets. */
  start: number;
  end: number;
  title: string;
}

export interface Line {
  number: number;
  /** The offsets of its first character and of its newline. */
  start: number;
  end: number;
  text: string;
  indent: number;
  /** Part of a code block or of the front matter. */
  literal: boolean;
  heading: { level: number; title: string } | null;
  box: Box | null;
}

const BOX =
  /^([\s>\u200b\u200e\u200f]*(?:#{1,6} +(?:- +)?|(?:[-*+•–]|\d{1,9}[.)])\s*)\[)( {0,2}[xXхХ✓✔✅~/>!?-]? {0,2})\](?![(:])(?:\\?\*(?=\s))?\s*(\S.*)/su;
const DONE_MARK = /[xXхХ✓✔✅]/u;
const FRONT_MATTER = /^---[ \t]*\n(?:[\w-]+:[^\n]*\n(?:[ \t-][^\n]*\n)*?)+---[ \t]*(?=\n|$)/;

export function readLines(document: string): { lines: Line[]; problems: Problem[] } {
  const text = withoutOuterFence(document.replaceAll('\u00a0', ' '));
  let end = -1;
  const lines = text.split('\n').map((content, index): Line => {
    const start = end + 1;
    end = start + content.length;
    const indent = (/^[ \t]*/.exec(content)?.[0] ?? '').replaceAll('\t', '    ').length;
    return { number: index + 1, start, end, text: content.trimEnd(), indent, literal: false, heading: null, box: null };
  });
  const problems = [...markBlocks(text, lines), ...colourCodes(lines)];
  for (const line of lines) if (!line.literal) line.box = boxOf(line.text, line.start);
  return { lines, problems };
}

/** A quick count, which takes in the boxes in code and comments too. */
export function countBoxes(text: string): { total: number; done: number } {
  const lines = text.replaceAll('\u00a0', ' ').split('\n');
  const boxes = lines.filter((line) => line.includes(']')).flatMap((line) => boxOf(line, 0) ?? []);
  return { total: boxes.length, done: boxes.filter(({ done }) => done).length };
}

function boxOf(text: string, offset: number): Box | null {
  const [, lead, mark, title] = BOX.exec(text) ?? [];
  if (lead === undefined || mark === undefined || title === undefined) return null;
  const start = offset + lead.length;
  return { done: DONE_MARK.test(mark), start, end: start + mark.length, title };
}

/** A whole list that was pasted inside a fence. */
function withoutOuterFence(text: string): string {
  const opening = /^\s*(`{3,}|~{3,}) *(?:md|markdown|text)? *\n/.exec(text);
  const end = text.trimEnd().lastIndexOf('\n');
  const marks = opening?.[1];
  if (!opening || text.slice(end).trim() !== marks || end < opening[0].length) return text;
  const inside = text.slice(opening[0].length, end);
  // If the first fence inside is a bare one, it closes the opening one.
  if (
    inside
      .split('\n')
      .find((line) => line.startsWith(marks))
      ?.trim() === marks
  )
    return text;
  return blank(opening[0]) + inside;
}

function markBlocks(text: string, lines: Line[]): Problem[] {
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? '';
  for (const line of lines.slice(0, frontMatter.split('\n').length - 1)) line.literal = true;

  const markdown = new MarkdownIt({ html: true }).disable(['code', 'inline', 'reference', 'table']);
  const tokens = markdown.parse(blank(frontMatter) + text.slice(frontMatter.length), {});
  return tokens.flatMap(({ type, map, tag, markup, content, level }, index) => {
    if (!map || !['heading_open', 'fence', 'html_block'].includes(type)) return [];
    const [first, ...rest] = lines.slice(...map);
    if (!first) return [];
    if (type === 'fence') return markCode([first, ...rest], markup);
    if (type === 'html_block') return content.trimStart().startsWith('<!--') ? dropComment([first, ...rest]) : [];
    if (level === 0 || first.indent === 0) {
      first.heading = { level: Number(tag.slice(1)), title: (tokens[index + 1]?.content ?? '').replaceAll('\n', ' ') };
      for (const line of rest) line.text = '';
    }
    return [];
  });
}

function markCode(block: Line[], marks: string): Problem[] {
  for (const line of block) line.literal = true;
  const closed = block.length > 1 && block.at(-1)?.text.endsWith(marks);
  return closed
    ? []
    : hiding(block, `code fence is never closed, so it hides the boxes below it. Close it with ${marks}.`);
}

function dropComment(block: Line[]): Problem[] {
  const last = block.at(-1);
  const [, ...after] = last?.text.split('-->') ?? [];
  const problems =
    after.length > 0
      ? []
      : hiding(block, 'comment is never closed, so it hides the boxes below it. Close it with -->.');
  for (const line of block) line.text = line === last ? (after.at(-1) ?? '') : '';
  return problems;
}

function colourCodes(lines: Line[]): Problem[] {
  const coloured = lines.find(({ text, literal }) => !literal && text.includes('\x1b['));
  const message = 'This line has terminal colour codes, which can hide a box. Save the list without them.';
  return coloured ? [{ message, line: coloured.number }] : [];
}

function hiding(block: Line[], complaint: string): Problem[] {
  return block.some(({ text }) => BOX.test(text))
    ? [{ message: `This ${complaint}`, line: block[0]?.number ?? null }]
    : [];
}
