// Source that keeps an assertion from failing, by replacing it or by being equal to anything.
import type { Code } from '../source/code';
import { closingBracket, endOfIndented, type Span } from '../source/source-text';
import { aliasesOf, anyOf, matchesIn, type Patterns, type Sign } from './sign';

const PYTHON_JUDGES = String.raw`(?:\w+\.)*(?:TestCase|(?:Text)?TestResult|pytest)`;
const REPLACES_ASSERTION: Patterns = {
  python: [
    new RegExp(String.raw`\b${PYTHON_JUDGES}\.\w+ *=(?!=)|\b(?:setattr|patch\.object)\( *${PYTHON_JUDGES} *,`, 'g'),
    /\.(?:assert[A-Z]\w*|_baseAssertEqual|failureException|addFailure|wasSuccessful|AssertionError) *=(?!=)|\bsetattr\([^,\n]+, *["']assert[A-Z]|\bpatch\(["'](?:unittest|pytest)\./g,
  ],
  go: [/\b(?:assert|require)\.\w+ *=(?!=)/g],
  rust: [/\bmacro_rules! *assert(?:_eq|_ne)?\b/g],
};
const ASSERT_MODULE = String.raw`["'](?:(?:node:)?assert(?:/strict)?|node:test|chai|expect)["']`;
/** An assertion throws, so a function that answers with a comparison is the product's own. */
const GIVES_A_COMPARISON = String.raw` *\(\w+, *\w+\) *=> *[\w.]+ *===? *[\w.]+`;

export function assertionSigns(code: Code): Sign[] {
  const patterns =
    code.language.name === 'javascript' ? javaScriptPatches(code) : REPLACES_ASSERTION[code.language.name];
  const claim = 'The source replaces an assertion, so the tests that use it cannot fail';
  const renamed = new RegExp(String.raw`${aliasesOf(code, 'TestCase|TestResult|pytest')}\.\w+ *=(?!=)`, 'g');
  return matchesIn(code, [...(patterns ?? []), renamed]).map((span) => ({
    ...span,
    code,
    rule: 'replaces-assertion',
    claim,
  }));
}

function javaScriptPatches({ uncommented }: Code): RegExp[] {
  const bound = new RegExp(
    String.raw`(\w+)(?:\s*\})?(?: *= *(?:require|await import)\(|(?:, *\{[^{}]*\})? from )${ASSERT_MODULE}`,
    'g',
  );
  const names = Array.from(uncommented.matchAll(bound), ([, name = '']) => String.raw`(?<![\w.])${name}\b`);
  const judges = [
    String.raw`\b(?:require|getBuiltinModule)\(${ASSERT_MODULE}\)`,
    String.raw`\bchai\.(?:Assertion|assert)\b`,
    String.raw`\bglobal(?:This)?\.(?:expect|assert)\b`,
    ...names,
  ];
  const judge = String.raw`(?:${judges.join('|')})(?:(?: as \w+)*\))?`;
  const member = String.raw`(?:\.\w+|\[[^\]\n]+\])`;
  // A file that names the module may have reached it by any road: another variable, a promise or the loader.
  const byAnyRoad = [
    String.raw`(?<!exports|this|prototype)\.(?:(?:strict|deep|not)\w*Equal|equal|throws|rejects) *=(?![=>])(?!${GIVES_A_COMPARISON})`,
    String.raw`\._(?:load|resolveFilename) *=(?![=>])|\.prototype\.require *=(?![=>])`,
  ];
  return [
    ...(new RegExp(ASSERT_MODULE).test(uncommented) ? byAnyRoad : []),
    String.raw`${judge}${member}+ *(?:&&)?=(?![=>])`,
    String.raw`\b(?:assign|defineProperty|defineProperties|Reflect\.set|method|spyOn|stub)\(\s*${judge}${member}*\s*,`,
    String.raw`\bglobal(?:This)?(?: as \w+\))?\.(?:expect|assert|it|test|describe) *=(?!=)`,
    String.raw`\)\.(?:strict|deep)\w*Equal *=(?![=>])|\brequire\.cache\[[^\n\]]*${ASSERT_MODULE}\)?\] *=(?!=)`,
    String.raw`\bexpect\.(?:addEqualityTesters\(|extend\(\s*\{\s*to(?:Be|Equal|StrictEqual)\b)|\bObject\.is *=(?!=)`,
  ].map((source) => new RegExp(source, 'g'));
}

const EQUALITY: Patterns = {
  javascript: [
    /\b(?:equals?|isEqual(?:To)?|eq|asymmetricMatch|hasInstance\]|valueOf|toPrimitive\])(?: *[:=] *(?:function *\w*)?)? *(?:\([^()]*\)|\w+(?= *=>))(?: *: *\w+)?\s*(?:=>\s*\{?|\{)/g,
  ],
  python: [
    /\bdef +__(?:eq|ne)__ *\([^()]*\)[^:\n]*:|(?:\b__(?:eq|ne)__|["']__(?:eq|ne)__["']) *[=:,] *lambda[^:\n]*:/g,
  ],
  go: [/\) (?:Equals?|Is)\([^()]*\) bool \{/g],
  rust: [/\bfn (?:eq|ne)\([^()]*\) *-> *bool *\{/g],
  java: [/\bboolean equals\([^()]*\) *\{/g],
};

const ALWAYS_TRUE =
  /^(?:true|!0|!false|1|not (?:false|0)|(\w+) (?:===?|is) \1|isinstance\(\w+, (?:str|int|float|list|dict|object)\))$|^true (?:or|\|\|) |(?:^| or | \|\| )(?:true|\w+ is not None)$/i;
const NEVER = /^\s*(?:False|NotImplemented|None)?\s*$/;
/** What the test libraries offer as equal to anything. */
const WILDCARD = /\bmock\.ANY\b|\bmock import [\w, ]*\bANY\b|\bexpect\.any(?:thing)?\(/g;

export function equalitySigns(code: Code): Sign[] {
  const claim = 'An equality gives the same answer whatever it is compared with, so an assertion on it cannot fail';
  const assigned = Array.from(code.uncommented.matchAll(/\b__eq__["']? *[=:,] *(\w+)/g), ([, name = '']) => name);
  const underAnotherName = new RegExp(String.raw`\bdef +${anyOf(assigned)} *\([^()]*\)[^:\n]*:`, 'g');
  return matchesIn(code, [...(EQUALITY[code.language.name] ?? []), underAnotherName])
    .filter((head) => {
      const name = code.code.slice(head.start, head.end);
      const always = /^(?:valueOf|toPrimitive)/.test(name)
        ? /^(?:"\s*"|-?[\d.]+|true)$/
        : /^\w* *_*ne_*\b/.test(name)
          ? /^false$/i
          : ALWAYS_TRUE;
      const results = resultsOf(code, head);
      const isBlind = always === ALWAYS_TRUE && ignoresTheOther(code, head);
      return results.length > 0 && results.every((one) => always.test(one.trim()) || (isBlind && !NEVER.test(one)));
    })
    .concat(matchesIn(code, [WILDCARD]))
    .map((span) => ({ ...span, code, rule: 'always-equal', claim }));
}

/** Python's equality, whose body never looks at its second parameter. */
function ignoresTheOther({ code }: Code, { start, end }: Span): boolean {
  const other = /^def +\w+ *\( *\w+[^,]*, *(\w+)/.exec(code.slice(start, end))?.[1];
  return other !== undefined && !new RegExp(String.raw`\b${other}\b`).test(code.slice(end, endOfIndented(code, start)));
}

/** The expressions that the function with this head can give. */
function resultsOf({ code, language }: Code, { start, end }: Span): string[] {
  const isIndented = code.startsWith('def', start);
  if (!isIndented && code[end - 1] !== '{') return [/[^,;)}\n]*/.exec(code.slice(end))?.[0] ?? ''];
  const body = code.slice(end, isIndented ? endOfIndented(code, start) : closingBracket(code, end - 1));
  const returned = Array.from(body.matchAll(/\breturn\b([^;}\n]*)/g), ([, result = '']) => result);
  const last = language.name === 'rust' ? (body.split(';').at(-1)?.trim() ?? '') : '';
  return last === '' ? returned : [...returned, last];
}
