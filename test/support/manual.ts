// The README and the pages under docs/, read as Markdown.
import fs from 'node:fs';
import path from 'node:path';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { toString } from 'mdast-util-to-string';
import { gfm } from 'micromark-extension-gfm';
import { PROJECT_ROOT } from './scratch';

const SHELLS = ['sh', 'bash', 'shell', 'console'];

/** Paths from the top of the project. */
export const PAGES = [
  'README.md',
  ...fs.readdirSync(path.join(PROJECT_ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

const trees = new Map<string, Nodes>();

export function page(file: string): Nodes {
  const options = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
  const tree = trees.get(file) ?? fromMarkdown(fs.readFileSync(path.join(PROJECT_ROOT, file), 'utf8'), options);
  trees.set(file, tree);
  return tree;
}

export function nodesIn<T extends Nodes['type']>(node: Nodes, type: T): Extract<Nodes, { type: T }>[] {
  if (node.type === type) return [node as Extract<Nodes, { type: T }>];
  return 'children' in node ? node.children.flatMap((child) => nodesIn(child, type)) : [];
}

export function codeSpans(node: Nodes): string[] {
  return nodesIn(node, 'inlineCode').map(({ value }) => value.replace(/\s+/g, ' '));
}

/** The commands in its shell blocks, without their comments. */
export function shellLines(node: Nodes): string[] {
  return nodesIn(node, 'code')
    .filter(({ lang }) => SHELLS.includes(lang ?? ''))
    .flatMap(({ value }) => value.split('\n'))
    .map((line) => line.replace(/(^|\s+)#.*/, ''))
    .filter(Boolean);
}

/** The first code block whose fence says this: a language, and perhaps the word after it. */
export function example(file: string, language: string, word?: string): string {
  const blocks = nodesIn(page(file), 'code');
  return blocks.find(({ lang, meta }) => lang === language && (word === undefined || meta === word))?.value ?? '';
}

/** The rows of its tables, each as the code spans of every cell. */
export function tableRows(node: Nodes): string[][][] {
  return nodesIn(node, 'tableRow').map(({ children }) => children.map(codeSpans));
}

export function linksIn(node: Nodes): string[] {
  return [...nodesIn(node, 'link'), ...nodesIn(node, 'image')].map(({ url }) => url);
}

/** As GitHub makes them from headings. */
export function anchorsIn(node: Nodes): string[] {
  return nodesIn(node, 'heading').map((heading) =>
    toString(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}
