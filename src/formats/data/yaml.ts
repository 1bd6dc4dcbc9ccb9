import {
  Composer,
  type CST,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type YAMLError,
} from 'yaml';
import { messageOf } from '../../core/base/errors';
import {
  addEntry,
  type Flaw,
  MAX_DEPTH,
  MAX_ENTRIES,
  type Spot,
  TOO_DEEP,
  TOO_LONG,
  type Tree,
  unreadable,
} from './tree';

const MAX_ALIASES = 100;
const COLLECTIONS = new Set(['block-map', 'block-seq', 'flow-collection']);

const QUOTE_IT = 'Put a value in quotes if it holds ": " or starts with a symbol.';
const REMEDIES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: 'Line it up with its neighbours, and close every bracket.',
  BAD_DQ_ESCAPE: 'Use single quotes around text with backslashes.',
  MISSING_CHAR: 'Look for a missing colon, comma, quote or bracket, and check the indentation.',
  MULTILINE_IMPLICIT_KEY: 'Look for a missing colon on this line, and start a title or a comment with #.',
  TAG_RESOLVE_FAILED: 'Remove the tag, or put a value that starts with ! in quotes.',
};

interface Survey {
  anchors: Map<string, Spot>;
  /** Those that leave the value unusable. */
  errors: Flaw[];
  flaws: Flaw[];
}

export function readYaml(text: string): Tree {
  const tokens = tokenize(text);
  if (!Array.isArray(tokens)) return unreadable(tokens);
  const documents = [
    ...new Composer({ uniqueKeys: false, merge: true, logLevel: 'error' }).compose(tokens, true, text.length),
  ];
  // Later errors mostly follow from the first.
  const [error] = documents.flatMap((each) => [...each.errors, ...each.warnings]);
  if (error) return unreadable(flawOf(error));

  // Markers may set off a title, or leave an empty document at the end.
  const [document = documents[0], second] = documents.filter(({ contents }) => isCollection(contents));
  if (second) {
    const message = 'A second YAML document starts here. Remove the "---" line, or move the rest to another file.';
    return unreadable({ at: second.range[0], message });
  }
  return document ? treeOf(document) : unreadable();
}

/** The composer recurses, so sizes are measured before it starts. */
function tokenize(text: string): CST.Token[] | Flaw {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    const { stack } = parser;
    if (stack.length > MAX_DEPTH && stack.filter(({ type }) => COLLECTIONS.has(type)).length > MAX_DEPTH) {
      return { at: parser.offset - 1, message: TOO_DEEP };
    }
    const long = stack.find((token) => 'items' in token && token.items.length > MAX_ENTRIES);
    if (long) return { at: long.offset, message: TOO_LONG };
  }
  return [...tokens, ...parser.end()];
}

function flawOf({ code, message, pos }: YAMLError): Flaw {
  const remedy = REMEDIES[code] ?? `Check the indentation. ${QUOTE_IT}`;
  return { at: pos[0], message: `This is not valid YAML: ${message.slice(0, 200)}. ${remedy}` };
}

function treeOf(document: Document.Parsed): Tree {
  const survey: Survey = { anchors: new Map(), errors: [], flaws: [] };
  const root = spotOf(document.contents, document.contents?.range[0] ?? 0, survey);
  if (survey.errors.length > 0) return unreadable(...survey.errors);
  try {
    return { value: document.toJS({ maxAliasCount: MAX_ALIASES }), root, flaws: survey.flaws };
  } catch (error) {
    const message = /excessive alias/i.test(messageOf(error))
      ? `YAML aliases expand past the limit of ${MAX_ALIASES} uses of one anchor. Write the values out.`
      : `This is not valid YAML: ${messageOf(error)}. Write the values out.`;
    return unreadable({ at: root.at, message });
  }
}

function spotOf(node: ParsedNode | null, at: number, survey: Survey): Spot {
  const [start = at, end = at] = node?.range ?? [];
  const spot: Spot = { at, start, end, children: new Map() };
  if (isAlias(node)) {
    // An anchor counts once its value is whole, so an alias inside that value is refused too.
    const target = survey.anchors.get(node.source);
    const message = `The alias *${node.source.slice(0, 60)} names no finished anchor. If it is a glob, put it in quotes.`;
    if (!target) survey.errors.push({ at: start, message });
    return { ...(target ?? spot), at };
  }
  if (node?.anchor) survey.anchors.delete(node.anchor);
  if (isMap(node)) {
    for (const { key, value } of node.items) {
      const keyAt = spotOf(key, at, survey).start;
      addEntry(spot, String(isScalar(key) ? key.value : keyAt), spotOf(value, keyAt, survey), survey.flaws);
    }
  } else if (isSeq(node)) {
    node.items.forEach((item, index) => spot.children.set(index, spotOf(item, item.range[0], survey)));
  } else if (node?.type === 'PLAIN' && /^[“‘„]\S*[”’“]$/.test(node.source)) {
    const message = `${node.source.slice(0, 60)} is in typographic quotes, which would become part of it. Use straight quotes.`;
    survey.flaws.push({ at: start, message });
  }
  if (node?.anchor) survey.anchors.set(node.anchor, spot);
  return spot;
}
