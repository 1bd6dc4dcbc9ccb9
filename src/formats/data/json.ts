import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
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

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing. Add one after the value before this',
  ColonExpected: 'a colon is missing. Add one after the key',
  CloseBraceExpected: 'a "{" is not closed. Add the "}", or check that the file is whole',
  CloseBracketExpected: 'a "[" is not closed. Add the "]", or check that the file is whole',
  EndOfFileExpected: 'there is more text after the closing bracket. Look for a bracket that closes too early',
  ValueExpected: 'a value is missing. Add it, or check that the file is whole',
  UnexpectedEndOfString: 'a string is not closed on its line. Add the quote, or write a line break as \\n',
  UnexpectedEndOfComment: 'a comment is not closed. Add the */',
  InvalidEscapeCharacter: 'a backslash starts no escape. Write it twice',
  InvalidCharacter: 'a string holds a tab or a control character. Write it as an escape, such as \\t',
};
const OTHER_CAUSE = 'this is not a key or a value. Put text in straight double quotes';

/** The text of each token, comments aside, with its offset. */
function* tokensOf(text: string): Generator<[string, number], undefined> {
  const scanner = createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    yield [text.slice(scanner.getTokenOffset(), scanner.getPosition()), scanner.getTokenOffset()];
  }
}

export function startsAsJson(text: string): boolean {
  const [first] = tokensOf(text).next().value ?? [];
  return first === '{';
}

/** JSON with comments and trailing commas. */
export function readJson(text: string): Tree {
  const excess = excessIn(text);
  if (excess) return unreadable(excess);
  const errors: ParseError[] = [];
  const node = parseTree(text, errors, { allowTrailingComma: true });
  // Later errors mostly follow from the first.
  const [first] = errors;
  if (first || !node) {
    const cause = first && CAUSES[printParseErrorCode(first.error)];
    return unreadable({ at: first?.offset ?? 0, message: `This is not valid JSON: ${cause ?? OTHER_CAUSE}.` });
  }
  const flaws: Flaw[] = [];
  return { value: getNodeValue(node), root: spotOf(node, node.offset, flaws), flaws };
}

/** The parser recurses, so sizes are measured before it starts. */
function excessIn(text: string): Flaw | null {
  const open: { at: number; commas: number }[] = [];
  for (const [token, at] of tokensOf(text)) {
    const innermost = open.at(-1);
    if (token === '{' || token === '[') open.push({ at, commas: 0 });
    else if (token === '}' || token === ']') open.pop();
    else if (token === ',' && innermost) innermost.commas += 1;
    if (open.length > MAX_DEPTH) return { at, message: TOO_DEEP };
    if (innermost && innermost.commas > MAX_ENTRIES) return { at: innermost.at, message: TOO_LONG };
  }
  return null;
}

function spotOf(node: Node, at: number, flaws: Flaw[]): Spot {
  const spot: Spot = { at, start: node.offset, end: node.offset + node.length, children: new Map() };
  node.children?.forEach((child, index) => {
    const [key, value] = child.type === 'property' ? (child.children ?? []) : [];
    if (key && value) addEntry(spot, String(key.value), spotOf(value, key.offset, flaws), flaws);
    else spot.children.set(index, spotOf(child, child.offset, flaws));
  });
  return spot;
}
