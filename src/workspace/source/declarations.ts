// What a file imports, and the functions, classes and constants that it only defines.
import type { Node } from '@babel/types';
import type { Code } from './code';
import { isCall, isFunction, keyOf, requiredBy, spanOf, walk } from './javascript';
import { endOfBraces, startOfDecorated } from './outline';
import { closingBracket, endOfIndented, type Span } from './source-text';

export interface Binding extends Span {
  name: string;
  /** The module and the member that the name stands for. */
  origin: string;
}

/** One with no bindings is there for its effects, or brings in names that it does not list. */
export interface Import extends Span {
  bindings: Binding[];
}

export interface Definition extends Span {
  names: string[];
}

const IMPORT: Record<string, RegExp | undefined> = {
  python: /^(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)/gm,
  go: /^()import +(\([^)]*\)|.*)/gm,
  rust: /^[ \t]*use +((?:\w+::)*)([^;]*);/gm,
};

export function importsOf(code: Code): Import[] {
  if (code.ast)
    return code.ast.type === 'Program' ? code.ast.body.flatMap((node) => importIn(node, code.text) ?? []) : [];
  const pattern = IMPORT[code.language.name];
  return [...(pattern ? code.uncommented.matchAll(pattern) : [])]
    .filter(({ index, 0: text }) => code.code.slice(index, index + text.length).trim() !== '')
    .map(({ index: start, 0: text, 1: module = '', 2: list = '' }) => {
      const offset = start + text.lastIndexOf(list);
      const bindings = Array.from(list.matchAll(/[^\s,(){}][^\n,(){}]*/g), ({ index, 0: entry }) => {
        const isPackage = module === '' && !entry.includes(' as ') && code.language.name === 'python';
        const name = (isPackage ? /^\w+/ : /^[\w.]+(?= +")|[\w*]+(?=(?:[./]v\d+)?"?\s*$)/).exec(entry)?.[0] ?? '';
        return { name, origin: `${module} ${entry.trim()}`, start: offset + index, end: offset + index + entry.length };
      });
      return { start, end: start + text.length, bindings };
    });
}

function importIn(node: Node, text: string): Import | null {
  const textOf = (part: Node): string => text.slice(spanOf(part).start, spanOf(part).end);
  const bind = (part: Node, name: Node, module: string): Binding => ({
    ...spanOf(part),
    name: textOf(name),
    origin: `${module} ${textOf(part)} ${part.type}`,
  });
  if (node.type === 'ImportDeclaration')
    return { ...spanOf(node), bindings: node.specifiers.map((one) => bind(one, one.local, node.source.value)) };
  const [only, ...others] = node.type === 'VariableDeclaration' ? node.declarations : [];
  const module = others.length === 0 ? requiredBy(only?.init ?? undefined) : null;
  if (!only || module === null) return null;
  const parts: Node[] = only.id.type === 'ObjectPattern' ? only.id.properties : [only.id];
  return {
    ...spanOf(node),
    bindings: parts.map((part) => bind(part, part.type === 'ObjectProperty' ? part.value : part, module)),
  };
}

const DEFINITION: Record<string, RegExp | undefined> = {
  python: /(?<=^[ \t]*)(?:(?:async +)?def|class) +(\w+)|^(\w+)(?: *:[^=\n]+)? *=(?!=)/gm,
  go: /^(?:func|type|var|const) +(\w+)|^func +\(\w* *\*?(\w+)/gm,
  rust: /(?<=^[ \t]*)(?:pub +)?(?:async +)?(?:fn|struct|enum|const|static|type) +(\w+)/gm,
};
/** Calls that make a value and touch nothing else. */
const PURE_CALL =
  /^(?:Map|Set|Date|URL|RegExp|Error|Symbol|String|Number|BigInt|freeze|from|join|resolve|dirname|fileURLToPath|repeat|map|fn|dict|list|set|frozenset|tuple|range|Path|compile|param|skipif|(?:date|time)\w*|Decimal|New|MustCompile)$/;

/** Those that run nothing as they are defined, at any depth. */
export function definitionsOf(source: Code): Definition[] {
  if (source.ast) return definitionsInTree(source.ast);
  const { code, language } = source;
  const pattern = DEFINITION[language.name];
  return [...(pattern ? code.matchAll(pattern) : [])].flatMap(({ index, 0: head, 1: name, 2: other = '' }) => {
    const isBlock = /\b(?:def|class|func|fn) /.test(head);
    const end = !isBlock
      ? endOfStatement(code, index)
      : language.name === 'python'
        ? endOfIndented(code, index)
        : endOfBraces(code, closingBracket(code, code.indexOf('(', index)));
    const calls = isBlock ? [] : [...code.slice(index, end).matchAll(/(\w+)\(/g)];
    return calls.every(([, callee = '']) => PURE_CALL.test(callee))
      ? [{ start: startOfDecorated(code, index), end, names: [name ?? other] }]
      : [];
  });
}

function endOfStatement(code: string, start: number): number {
  let at = start;
  while (at < code.length && code[at] !== '\n')
    at = ('([{'.includes(code.charAt(at)) ? closingBracket(code, at) : at) + 1;
  return at;
}

function definitionsInTree(ast: Node): Definition[] {
  const found: Definition[] = [];
  walk(ast, (node, above) => {
    const statement = above.at(-1)?.type === 'ExportNamedDeclaration' ? above.at(-1) : node;
    const names = namesDefinedBy(node);
    if (statement && names.length > 0 && isInert(node)) found.push({ ...spanOf(statement), names });
  });
  return found;
}

function namesDefinedBy(node: Node): string[] {
  if (node.type === 'VariableDeclaration') {
    const names = node.declarations.flatMap(({ id }) => (id.type === 'Identifier' ? id.name : []));
    return names.length === node.declarations.length ? names : [];
  }
  if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
    const { left } = node.expression;
    const owner = left.type === 'MemberExpression' ? left.object : null;
    const isExport = owner !== null && (owner.type === 'Identifier' ? owner.name : keyOf(owner)) === 'exports';
    return isExport ? [keyOf(left) ?? 'exports'] : [];
  }
  return node.type.endsWith('Declaration') && 'id' in node && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

function isInert(root: Node): boolean {
  const calls: string[] = [];
  walk(root, (node, above) => {
    if (above.some(isFunction) || !(isCall(node) || node.type === 'NewExpression')) return;
    calls.push(node.callee.type === 'Identifier' ? node.callee.name : (keyOf(node.callee) ?? ''));
  });
  return calls.every((name) => PURE_CALL.test(name));
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu));
}
