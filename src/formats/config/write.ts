// Adds keys to a configuration file, and keeps what it holds.
import fs from 'node:fs/promises';
import { type Document, isScalar, parseDocument, visit } from 'yaml';
import { isMissing, plainText, readAsSaved } from '../text-file';
import type { ConfigLayer } from './schema';

/** The file must be valid or absent. It keeps its comments, its encoding and its line ends. */
export async function addToConfig(file: string, keys: ConfigLayer): Promise<void> {
  const { text, encode } = await readAsSaved(file).catch((error: unknown) => {
    if (isMissing(error)) return { text: '', encode: (written: string): Buffer => Buffer.from(written) };
    throw error;
  });
  const document: Document = parseDocument(plainText(text));
  if (isScalar(document.contents)) {
    const { commentBefore, comment } = document.contents;
    document.contents = Object.assign(document.createNode({}), { commentBefore, comment });
  }
  for (const [key, value] of Object.entries(keys)) {
    const node = document.createNode(value);
    visit(node, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
    const old: unknown = document.get(key, true);
    if (isScalar(old)) node.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join('\n') || null;
    document.set(key, node);
  }
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  await fs.writeFile(file, encode(mark + (text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written)));
}
