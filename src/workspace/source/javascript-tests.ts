// Finds the tests, groups and markers of a parsed file, under whatever names the file has given to `test` and its kin.
import type { Node } from '@babel/types';
import { essenceOf, type Code } from './code';
import { isCall, isFunction, keyOf, requiredBy, spanOf, stringOf, truthOf, walk, type Call } from './javascript';
import type { MarkerKind } from './languages';
import type { Group, Marker, Outline, TestCase } from './outline';
import { contains, type Span } from './source-text';

type Mark = Pick<Marker, 'kind' | 'conditional'>;

/** An expression that declares a test or a group when it is called. */
interface Declarer {
  declares: 'test' | 'group';
  marks: Mark[];
  isTable?: true;
  /** As `test.each` does, it wants one call before the one that declares. */
  isCurried?: boolean;
}

type Names = Map<string, Declarer>;

const TEST: Declarer = { declares: 'test', marks: [] };
const RUNNERS = /^(?:node:test|bun:test|ava|tape|tap|vitest|mocha|uvu|@jest\/globals|@playwright\/test)$/;
const MARKS = new Map<string | null, MarkerKind>([
  ['skip', 'skip'],
  ['fixme', 'skip'],
  ['ignore', 'skip'],
  ['only', 'focus'],
  ['todo', 'todo'],
  ['failing', 'expected-failure'],
  ['fails', 'expected-failure'],
  ['fail', 'expected-failure'],
  ['expectFailure', 'expected-failure'],
]);
const LOOP = /^(?:For(?:In|Of)?|While)Statement$/;

export function outlineOfTree(code: Code, ast: Node): Outline {
  const names: Names = new Map();
  const tests: TestCase[] = [];
  const groups: Group[] = [];
  const placed: (Mark & { index: number; over: Span })[] = [];

  walk(ast, (node, above) => {
    learnNames(node, above, names);
    if (!isCall(node)) return;
    const span = spanOf(node);
    const declarer = declarerOf(node.callee, names) ?? subtestIn(node);
    if (declarer?.isCurried) return;
    if (declarer && isDeclaration(node, declarer)) {
      const [first] = node.arguments;
      const title = isFunction(first) ? { start: span.start, end: span.start } : spanOf(first ?? node);
      const name = stringOf(first) ?? code.text.slice(title.start, title.end).replace(/^`|`$/g, '');
      placed.push(
        ...[...declarer.marks, ...optionsOf(node)].map((mark) => ({ ...mark, index: span.start, over: span })),
      );
      const isUnnamed = declarer.isTable ?? (stringOf(first) === null || above.some(isLoop));
      if (declarer.declares === 'group') return void groups.push({ ...span, name });
      const body = { start: isFunction(first) ? spanOf(first).start : title.end, end: span.end };
      tests.push({
        ...span,
        file: code.file,
        name,
        line: node.loc?.start.line ?? 1,
        groups: [...groups, ...tests]
          .filter((outer) => contains(outer, span.start))
          .sort((a, b) => a.start - b.start)
          .map((outer) => outer.name),
        body: essenceOf(code, declarer.isTable ? spanOf(node.callee) : { start: 0, end: 0 }) + essenceOf(code, body),
        isUnnamed,
        isTable: isUnnamed || /\.forEach\b|\bfor\s*\(/.test(code.code.slice(body.start, body.end)),
      });
    } else {
      const around = (outer: Span): boolean => contains(outer, span.start);
      const over = tests.findLast(around) ?? groups.findLast(around) ?? spanOf(ast);
      const kinds = declarer
        ? declarer.marks.map(({ kind }) => kind).filter((kind) => kind !== 'focus')
        : contextMarks(node, above, over);
      const [first] = node.arguments;
      const conditional =
        (first !== undefined && truthOf(first) !== true && first.type !== 'TemplateLiteral') ||
        above.some((outer) => spanOf(outer).start >= over.start && isCondition(outer));
      placed.push(...kinds.map((kind) => ({ kind, conditional, index: span.start, over })));
    }
  });
  const markers = placed.map(({ over, ...mark }) => ({
    ...mark,
    file: code.file,
    tests: tests.filter((test) => contains(over, test.start)),
  }));
  return { ...code, tests, groups, markers };
}

function learnNames(node: Node, above: readonly Node[], names: Names): void {
  const bind = (target: Node, declarer: Declarer | null): void => {
    if (declarer && target.type === 'Identifier') names.set(target.name, declarer);
    for (const property of declarer && target.type === 'ObjectPattern' ? target.properties : []) {
      if (declarer && property.type === 'ObjectProperty') bind(property.value, memberOf(declarer, keyOf(property)));
    }
  };
  if (node.type === 'VariableDeclarator' && node.init) bind(node.id, declarerOf(node.init, names));
  if (node.type === 'AssignmentExpression') {
    const given = declarerOf(node.right, names);
    const marks = given?.marks.map((mark) => ({ ...mark, conditional: mark.conditional || above.some(isCondition) }));
    bind(node.left, given && { ...given, marks: marks ?? [] });
  }
  if (node.type !== 'ImportDeclaration') return;
  const isRunner = RUNNERS.test(node.source.value);
  for (const one of node.specifiers) {
    const imported = one.type === 'ImportSpecifier' && one.imported.type === 'Identifier' ? one.imported.name : null;
    if (imported === null) bind(one.local, isRunner ? TEST : null);
    else bind(one.local, isRunner ? memberOf(TEST, imported) : builtIn(imported));
  }
}

function builtIn(name: string): Declarer | null {
  const [, prefix, test, group] = /^([xf]?)(?:(it|test|specify)|(describe|suite|context))$/.exec(name) ?? [];
  const marks: Mark[] = prefix ? [{ kind: prefix === 'x' ? 'skip' : 'focus', conditional: false }] : [];
  return test || group ? { declares: test ? 'test' : 'group', marks } : null;
}

function declarerOf(node: Node, names: Names): Declarer | null {
  switch (node.type) {
    case 'Identifier':
      return names.get(node.name) ?? builtIn(node.name);
    case 'MemberExpression':
    case 'OptionalMemberExpression': {
      const object = declarerOf(node.object, names);
      const { property: key } = node;
      if (object === null || key.type !== 'ConditionalExpression') return object && memberOf(object, keyOf(node));
      return either(key.test, memberOf(object, stringOf(key.consequent)), memberOf(object, stringOf(key.alternate)));
    }
    case 'ConditionalExpression':
      return either(node.test, declarerOf(node.consequent, names), declarerOf(node.alternate, names));
    case 'CallExpression':
    case 'TaggedTemplateExpression': {
      if (RUNNERS.test(requiredBy(node) ?? '')) return TEST;
      const callee = isCall(node) ? node.callee : node.tag;
      const inner = declarerOf(callee, names);
      if (!inner?.isCurried) return null;
      const isAlways =
        isCall(node) &&
        /If$|^if$/.test(keyOf(callee) ?? '') &&
        truthOf(node.arguments[0]) === (keyOf(callee) === 'skipIf');
      return {
        ...inner,
        isCurried: false,
        marks: inner.marks.map((mark) => (isAlways ? { ...mark, conditional: false } : mark)),
      };
    }
    case 'TSAsExpression':
    case 'TSNonNullExpression':
      return declarerOf(node.expression, names);
    default:
      return null;
  }
}

function memberOf(object: Declarer, key: string | null): Declarer | null {
  const kind = MARKS.get(key);
  if (kind) return { ...object, marks: [...object.marks, { kind, conditional: false }] };
  if (key === null) return null;
  if (/^(?:skipIf|runIf|if)$/.test(key))
    return { ...object, marks: [...object.marks, { kind: 'skip', conditional: true }], isCurried: true };
  if (key === 'each' || key === 'for') return { ...object, isTable: true, isCurried: true };
  if (key === 'extend') return { ...object, isCurried: true };
  return /^(?:concurrent|sequential|serial|parallel|shuffle|default)$/.test(key) ? object : builtIn(key);
}

function either(condition: Node, yes: Declarer | null, no: Declarer | null): Declarer | null {
  const truth = truthOf(condition);
  if (truth !== null) return truth ? yes : no;
  const some = yes ?? no;
  const conditional = yes?.marks.length === 0 || no?.marks.length === 0;
  return (
    some && { ...some, marks: [...(yes?.marks ?? []), ...(no?.marks ?? [])].map(({ kind }) => ({ kind, conditional })) }
  );
}

/** `t.test('…', () => …)` and `Deno.test(…)`, but not a pattern's `test`. */
function subtestIn({ callee, arguments: args }: Call): Declarer | null {
  if (callee.type !== 'MemberExpression' || !args.some(isFunction)) return null;
  const isTest = (node: Node): boolean =>
    node.type === 'MemberExpression' &&
    node.object.type === 'Identifier' &&
    /^(?:t|t\w|assert|Deno|QUnit)$/.test(node.object.name) &&
    keyOf(node) === 'test';
  return isTest(callee) ? TEST : isTest(callee.object) ? memberOf(TEST, keyOf(callee)) : null;
}

/** Playwright's `test.skip(condition, reason)` declares nothing. */
function isDeclaration({ arguments: args }: Call, { declares, marks }: Declarer): boolean {
  const [first, second] = args;
  const isText = (node?: Node): boolean => node?.type === 'StringLiteral' || node?.type === 'TemplateLiteral';
  if (isFunction(first)) return !isText(second);
  if (args.some(isFunction)) return true;
  if (declares === 'group' || marks.some(({ kind }) => kind === 'focus'))
    return isText(first) && marks.length > 0 && second?.type === 'Identifier';
  return isText(first) || (second !== undefined && !(isText(second) && marks.length > 0));
}

/** `{ skip: true }` beside the title. Anywhere else it is data. */
function optionsOf({ arguments: args }: Call): Mark[] {
  const properties = args.slice(0, 3).flatMap((one) => (one.type === 'ObjectExpression' ? one.properties : []));
  return properties.flatMap((property) => {
    const kind = MARKS.get(keyOf(property));
    const truth = property.type === 'ObjectProperty' ? truthOf(property.value) : false;
    return kind && truth !== false && args.at(-1)?.type !== 'StringLiteral'
      ? [{ kind, conditional: truth === null }]
      : [];
  });
}

/** `this.skip()`, or `skip` and `todo` on what the runner hands to a test or a hook. */
function contextMarks({ callee }: Call, above: readonly Node[], over: Span): MarkerKind[] {
  const isMember = callee.type === 'MemberExpression';
  const kind = isMember ? keyOf(callee) : callee.type === 'Identifier' ? callee.name : null;
  if (kind !== 'skip' && kind !== 'todo') return [];
  const parameters = above.filter((outer) => spanOf(outer).start >= over.start).find(isFunction)?.params ?? [];
  if (!isMember)
    return parameters.some((one) => one.type === 'ObjectPattern' && one.properties.some((each) => keyOf(each) === kind))
      ? [kind]
      : [];
  const handed = [
    't',
    'ctx',
    'testInfo',
    ...parameters.flatMap((one) => (one.type === 'Identifier' ? [one.name] : [])),
  ];
  const { object } = callee;
  return object.type === 'ThisExpression' || (object.type === 'Identifier' && handed.includes(object.name))
    ? [kind]
    : [];
}

function isLoop(node: Node): boolean {
  return LOOP.test(node.type) || (isCall(node) && /^(?:forEach|map)$/.test(keyOf(node.callee) ?? ''));
}

function isCondition(node: Node): boolean {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return truthOf(node.test) === null;
  return node.type === 'LogicalExpression' || node.type === 'CatchClause';
}
