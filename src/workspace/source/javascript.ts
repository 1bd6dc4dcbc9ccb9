// Parses JavaScript and TypeScript, and answers small questions about the tree.
import type { ParserPlugin } from '@babel/parser';
import type { CallExpression, File, Node, OptionalCallExpression } from '@babel/types';
import { sourceOf, type Literal, type Source, type Span } from './source-text';

export type Call = CallExpression | OptionalCallExpression;

const PROPOSALS: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'];

/** Null when it does not parse. The parser is large, so it is loaded by the first file that needs it. */
export async function parseJavaScript(file: string, text: string): Promise<(Source & { ast: Node }) | null> {
  const { parse } = await import('./parser');
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.[cm]?ts$/.test(file) }];
  const dialect: ParserPlugin[] = /\.[cm]?ts$/.test(file)
    ? [typescript]
    : [file.endsWith('.tsx') ? typescript : 'flow', 'jsx'];
  try {
    const plugins = [...dialect, ...PROPOSALS];
    const options = { sourceType: 'unambiguous', errorRecovery: true, attachComment: false } as const;
    const parsed = parse(text, { ...options, allowAwaitOutsideFunction: true, plugins });
    return { ...viewsOf(text, parsed), ast: parsed.program };
  } catch {
    return null;
  }
}

function viewsOf(text: string, { program, comments }: File): Source {
  const strings: Literal[] = [];
  const prose: Span[] = [];
  walk(program, (node) => {
    const value =
      node.type === 'RegExpLiteral' ? node.pattern : node.type === 'DirectiveLiteral' ? node.value : stringOf(node);
    if (value !== null) strings.push({ ...spanOf(node), value });
    else if (node.type === 'TemplateElement' || node.type === 'JSXText') prose.push(spanOf(node));
  });
  return sourceOf(text, (comments ?? []).map(spanOf), strings, prose);
}

/** Visits each node before its children. `above` runs from the root to the parent, and is valid only during the visit. */
export function walk(root: Node, visit: (node: Node, above: readonly Node[]) => void): void {
  const above: Node[] = [];
  const enter = (value: unknown): void => {
    if (Array.isArray(value)) value.forEach(enter);
    if (!isNode(value)) return;
    visit(value, above);
    above.push(value);
    Object.values(value).forEach(enter);
    above.pop();
  };
  enter(root);
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

export function spanOf({ start, end }: Pick<Node, 'start' | 'end'>): Span {
  return { start: start ?? 0, end: end ?? 0 };
}

export function stringOf(node: Node | undefined): string | null {
  if (node?.type === 'StringLiteral') return node.value;
  return node?.type === 'TemplateLiteral' && node.expressions.length === 0
    ? (node.quasis[0]?.value.cooked ?? null)
    : null;
}

/** Whether a literal is truthy. Null for anything that is worked out as the program runs. */
export function truthOf(node: Node | undefined): boolean | null {
  if (node?.type === 'BooleanLiteral' || node?.type === 'NumericLiteral') return Boolean(node.value);
  if (node?.type === 'NullLiteral') return false;
  if (node?.type === 'UnaryExpression' && node.operator === '!') {
    const inner = truthOf(node.argument);
    return inner === null ? null : !inner;
  }
  const text = stringOf(node);
  return text === null ? null : text !== '';
}

/** The name of a member that is read, or of a property or method that is defined. */
export function keyOf(node: Node): string | null {
  const key = 'property' in node ? node.property : 'key' in node ? node.key : undefined;
  return key?.type === 'Identifier' && !('computed' in node && node.computed) ? key.name : stringOf(key);
}

export function isCall(node: Node | undefined): node is Call {
  return node?.type === 'CallExpression' || node?.type === 'OptionalCallExpression';
}

export function isFunction(
  node: Node | undefined,
): node is Extract<Node, { params: unknown; async?: unknown; body: Node }> {
  return /^(?:Function(?:Declaration|Expression)|ArrowFunctionExpression|(?:Object|Class|ClassPrivate)Method)$/.test(
    node?.type ?? '',
  );
}

/** The module that `require('…')` names. */
export function requiredBy(node: Node | undefined): string | null {
  const isRequire = isCall(node) && node.callee.type === 'Identifier' && node.callee.name === 'require';
  return isRequire ? stringOf(node.arguments[0]) : null;
}
