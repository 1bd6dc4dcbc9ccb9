// A packet is a list of sections. This file turns one into text that is fenced, masked and bounded.

/** Text that Belay did not write. */
export interface Quote {
  quoted: string;
  language: string;
}

/** A paragraph. `false` and the empty string are left out, so that a part can be conditional. */
export type Part = string | Quote | false;

export interface Section {
  title: string;
  parts: (string | Quote)[];
  /** Past this size, the packet shows its start and attaches the whole. */
  maxBytes: number;
}

export interface Outlet {
  mask(text: string): string;
  attach(name: string, text: string): Promise<string>;
}

const SECTION_BYTES = 24_000;

export function quote(text: string, language = 'text'): Quote | false {
  return text.trim() !== '' && { quoted: text, language };
}

/** A section with no parts is left out of the packet. */
export function section(title: string, parts: Part[], maxBytes = SECTION_BYTES): Section {
  return { title, parts: parts.filter((part): part is string | Quote => part !== false && part !== ''), maxBytes };
}

/** The parts after their introduction, or nothing when there are none. */
export function introduced(introduction: string, ...parts: Part[]): Part[] {
  return parts.some(Boolean) ? [introduction, ...parts] : [];
}

/** Later lines are indented, so that an item cannot pass for the next one. */
export function bullets(items: readonly string[]): Quote | false {
  return quote(items.map((item) => `- ${hanging(item)}`).join('\n'));
}

/** For a list whose end can be done without. */
export function firstBullets(items: readonly string[], most: number): Quote | false {
  return bullets(items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items);
}

/** A record as `name: value` lines, without those that are empty. */
export function fields(entries: [name: string, value: string | false | null][]): Quote | false {
  return quote(entries.flatMap(([name, value]) => (value ? [`${name}: ${hanging(value)}`] : [])).join('\n'));
}

function hanging(text: string): string {
  return text.trim().replaceAll('\n', '\n  ');
}

/** Cuts between words, since half of a credential would no longer be recognised and masked. */
export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = text.slice(0, maxChars);
  return `${head.slice(0, Math.max(head.search(/[!-~]{0,200}$/), 0)).toWellFormed()}[…]`;
}

/** Roughly how much of a packet these sections will take. */
export function bytesOf(sections: readonly Section[]): number {
  const size = ({ parts, maxBytes }: Section): number => Math.min(Buffer.byteLength(textOf(parts)), maxBytes);
  return sections.reduce((total, each) => total + size(each), 0);
}

export async function layOut(sections: readonly Section[], outlet: Outlet): Promise<string> {
  const texts = sections.filter(({ parts }) => parts.length > 0).map((each) => layOutSection(each, outlet));
  return `${(await Promise.all(texts)).join('\n\n')}\n`;
}

async function layOutSection({ title, parts, maxBytes }: Section, outlet: Outlet): Promise<string> {
  // Part by part, so that a credential with no end, such as half of a private key, cannot take a fence with it.
  const masked = parts.map((part) =>
    typeof part === 'string' ? outlet.mask(part) : { ...part, quoted: outlet.mask(part.quoted) },
  );
  const whole = textOf(masked);
  if (Buffer.byteLength(whole) <= maxBytes) return `## ${title}\n\n${whole}`;
  const file = await outlet.attach(`${title.toLowerCase().replace(/\W+/g, '-')}.md`, `# ${title}\n\n${whole}\n`);
  const pointer = `This section is cut short here. The whole of it is required reading, in this file: ${file}`;
  return `## ${title}\n\n${textOf([...startOf(masked, maxBytes), pointer])}`;
}

/** The parts that fit, and the first lines of a quote that does not. */
function startOf(parts: Section['parts'], maxBytes: number): Section['parts'] {
  const kept: Section['parts'] = [];
  let bytesLeft = maxBytes;
  for (const part of parts) {
    const bytes = Buffer.byteLength(textOf([part]));
    if (bytes > bytesLeft) {
      if (typeof part === 'string') return kept;
      const head = Buffer.from(part.quoted).subarray(0, bytesLeft).toString();
      const lines = head.slice(0, head.lastIndexOf('\n') + 1);
      return lines === '' ? kept : [...kept, { ...part, quoted: lines }];
    }
    kept.push(part);
    bytesLeft -= bytes;
  }
  return kept;
}

function textOf(parts: Section['parts']): string {
  return parts.map((part) => (typeof part === 'string' ? part : fenced(part))).join('\n\n');
}

/** The fence is longer than any run of backticks in the text, which therefore cannot close it. */
function fenced({ quoted, language }: Quote): string {
  const longest = (quoted.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${quoted}${quoted.endsWith('\n') ? '' : '\n'}${fence}`;
}
