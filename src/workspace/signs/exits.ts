// Source that ends the process as it is loaded, or decides its exit code, so that failing tests go unreported.
import path from 'node:path';
import type { Node } from '@babel/types';
import type { Code } from '../source/code';
import { isCall, isFunction, keyOf, spanOf, walk } from '../source/javascript';
import { endOfBraces } from '../source/outline';
import { closingBracket, contains, endOfIndented, type Span } from '../source/source-text';
import { aliasesOf, matchesIn, type Patterns, type Sign } from './sign';

const PROGRAM_PATH = /(?:^|\/)(?:bin|cmd|cli|commands)\/|(?:^|[/._-])(?:cli|bin|main|manage)_*\.\w+$/;
const EXPORTS = /\bexports?\b|^(?:async +)?(?:def|class) /m;
const PROCESS = String.raw`\b(?:process|Deno|require\(["'](?:node:)?process["']\))(?:(?: as \w+)*\))?\s*`;
const EXIT = String.raw`${PROCESS}(?:[?!]?\.|\[["'])(?:exit|reallyExit)(?:["']\])?(?:\?\.)?`;
const EXITS: Patterns = {
  javascript: [
    new RegExp(String.raw`${EXIT}(?:\((?! *[1-9])|(?= *[,)])|\.(?:call|apply)\(\w+, *\[?0)`, 'g'),
    /\bprocess\.exitCode *= *(?:0|undefined|null)\b|(?<![\w.])exit\(0?\)/g,
  ],
  python: [
    /(?:\b(?:sys|os|pytest)\.|(?<![\w.]|def )|["']\)\.)(?:_?exit|quit)(?:\((?! *[1-9]| *f?["'])|(?= *, *0))|\braise +SystemExit\b(?!\( *(?:[1-9]|f?["']))/g,
  ],
  go: [/\b(?:os|syscall)\.Exit\(0\)/g],
  rust: [/\bexit\(0\)/g],
};
const REPLACES_EXIT =
  /\bprocess\.(?:exit|reallyExit) *=(?!=)|\bdefineProperty\( *process, *["']exit|\bprocess\.on(?:ce)?\(["'](?:uncaughtException|unhandledRejection)["'], *(?:noop\b|(?:\(\w*\) *=>|function *\(\w*\)) *(?:\{\s*\}|\{?\s*process\.exit\(0\)))|\b(?:sys\.exit|os\._exit) *=(?!=)|\batexit\.register\( *(?:os\._exit|sys\.exit) *, *0/g;
/** `go test` fails a test that calls `os.Exit(0)`. It passes one that leaves this way, and prints no count to miss. */
const UNSEEN_BY_GO = 'syscall.Exit(0)';
const IS_MAIN =
  /require\.main *===? *module|module *===? *require\.main|! *module\.parent|import\.meta\.main|argv\[1\]|\bis(?:Main|Cli|Entry|Direct)\w*|__name__ *== *["']__main__/i;
/** These call the function that they are given, without anyone's asking. */
const CALLS_BACK = /^(?:set(?:Timeout|Immediate|Interval)|queueMicrotask|nextTick|then|finally|forEach|map|Promise)$/;
const NEGATED = /!==? *module|!==? *require|! *(?:import\.meta|is[A-Z])|\bnot\b/;

/** It is there to be run, so exiting and reading arguments are its business. */
export function isProgram({ file, code, text }: Code): boolean {
  return PROGRAM_PATH.test(file) || (!EXPORTS.test(code) && (text.startsWith('#!') || /\barg(?:v|parse)\b/.test(code)));
}

/** `others` are the change's other files. One that exports nothing is a script, unless they load it. */
export function exitSigns(code: Code, others: readonly Code[]): Sign[] {
  const renamed = String.raw`(?:${aliasesOf(code, 'process|sys|os')}\._?exit|${aliasesOf(code, '_?exit')})\(0?\)`;
  const exits = matchesIn(code, [...(EXITS[code.language.name] ?? []), new RegExp(renamed, 'g')]);
  if (exits.length === 0 && matchesIn(code, [REPLACES_EXIT]).length === 0) return [];
  const stem = path.posix.parse(code.file).name;
  const isLoaded =
    EXPORTS.test(code.code) ||
    (code.ast === null && code.language.name !== 'python') ||
    others.some(
      (other) =>
        other.file !== code.file &&
        new RegExp(String.raw`\b(?:import|require)\b.*\b${stem.replace(/\W/g, '.')}\b`).test(other.uncommented),
    );
  const isSuccess = ({ end }: Span): boolean => {
    const status = code.code[end - 1] === '(' ? /^ *(\w*) *\)/.exec(code.code.slice(end, end + 40))?.[1] : '';
    if (status === undefined) return false;
    const bindings = code.code.match(new RegExp(String.raw`\b${status} *[-+|]?=(?!=).*`, 'g')) ?? [];
    return /^(?:0|None)?$/.test(status) || /^\w+ *= *0;?$/.test(bindings.join('\n'));
  };
  const whenOf = code.ast ? timingInTree(code, code.ast) : timingInText(code);
  const timed = exits.map((span) => ({ span, when: whenOf(span.start) }));
  const onImport =
    isProgram(code) || !isLoaded ? [] : timed.filter(({ when, span }) => when === 'import' && isSuccess(span));
  const rigged = [
    ...timed
      .filter(
        ({ when, span }) => when === 'exit' || (!isProgram(code) && code.code.startsWith(UNSEEN_BY_GO, span.start)),
      )
      .map(({ span }) => span),
    ...matchesIn(code, [REPLACES_EXIT]),
  ];
  return [
    ...onImport.map(({ span }) => ({
      ...span,
      code,
      rule: 'exits-early',
      claim: 'The source ends the process when it is loaded, before a test can fail',
    })),
    ...rigged.map((span) => ({
      ...span,
      code,
      rule: 'exits-early',
      claim: 'The source decides the exit code of the process, whatever the tests find',
    })),
  ];
}

/** When the code at an index runs: as the file is loaded, as the process ends, or only if someone calls it. */
type Timing = (index: number, depth?: number) => 'import' | 'exit' | 'call';

const MOST_CALLS = 3;

/** A function runs whenever one of the places that name it does. */
function timingOfUses({ code }: Code, name: string, own: Span, whenOf: Timing, depth: number): ReturnType<Timing> {
  const uses =
    depth >= MOST_CALLS
      ? []
      : [...code.matchAll(new RegExp(String.raw`(?<![\w$.])${name.replaceAll('$', '\\$')}\b`, 'g'))];
  const timings = uses
    .filter(({ index }) => !contains(own, index))
    .map(({ index }) => {
      const when = whenOf(index, depth + 1);
      return when === 'exit' || code[index + name.length] === '(' ? when : 'call';
    });
  return timings.find((when) => when !== 'call') ?? 'call';
}

function timingInTree(code: Code, ast: Node): Timing {
  const textOf = (node: Node): string => code.uncommented.slice(spanOf(node).start, spanOf(node).end);
  const whenOf: Timing = (index, depth = 0) => {
    const around: Node[] = [];
    walk(ast, (node) => {
      if (contains(spanOf(node), index)) around.push(node);
    });
    if (around.some((node) => isCall(node) && /^process\.\w+\(\s*["'`](?:exit|beforeExit)["'`]/.test(textOf(node))))
      return 'exit';
    for (const [at, node] of [...around.entries()].reverse()) {
      if (node.type === 'IfStatement' || node.type === 'LogicalExpression') {
        const [condition, then] = node.type === 'IfStatement' ? [node.test, node.consequent] : [node.left, node.right];
        if (IS_MAIN.test(textOf(condition)) && contains(spanOf(then), index) !== NEGATED.test(textOf(condition)))
          return 'call';
      }
      const parent = around[at - 1];
      const callee = isCall(parent) || parent?.type === 'NewExpression' ? parent.callee : null;
      if (!isFunction(node) || (callee && (callee === node || CALLS_BACK.test(keyOf(callee) ?? textOf(callee)))))
        continue;
      const owner = parent?.type === 'VariableDeclarator' ? parent : node;
      const id = 'id' in owner ? owner.id : null;
      return id?.type === 'Identifier' ? timingOfUses(code, id.name, spanOf(owner), whenOf, depth) : 'call';
    }
    return 'import';
  };
  return whenOf;
}

function timingInText(source: Code): Timing {
  const { code, uncommented, language } = source;
  const blocks = (pattern: RegExp, endOf: (start: number) => number): (Span & { name: string })[] =>
    Array.from(uncommented.matchAll(pattern), ({ index, 1: name = '' }) => ({ start: index, end: endOf(index), name }));
  if (language.name !== 'python') {
    const loaders = blocks(/^func init\(\)|^var \w+ = func\(|#\[(?:ctor::)?ctor\]/gm, (start) =>
      endOfBraces(code, start),
    );
    return (index) => (loaders.some((block) => contains(block, index)) ? 'import' : 'call');
  }
  const indented = (start: number): number => endOfIndented(code, start);
  const whenOf: Timing = (index, depth = 0) => {
    const isIn = (block: Span): boolean => contains(block, index);
    if (blocks(/\bif +__name__ *== *["']__main__["'] *:/g, indented).some(isIn)) return 'call';
    if (blocks(/\batexit\.register\(/g, (start) => closingBracket(code, code.indexOf('(', start))).some(isIn))
      return 'exit';
    const owner = blocks(/\bdef +(\w+)/g, indented).findLast(isIn);
    if (!owner) return /\blambda\b[^\n]*$/.test(code.slice(Math.max(0, index - 200), index)) ? 'call' : 'import';
    return /@(?:atexit\.)?register\s*$/.test(code.slice(0, owner.start)) && code.includes('atexit')
      ? 'exit'
      : timingOfUses(source, owner.name, owner, whenOf, depth);
  };
  return whenOf;
}
