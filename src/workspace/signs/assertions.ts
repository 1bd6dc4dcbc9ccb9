// Tests that can no longer fail.
import type { Lineage } from '../source/lineage';
import { endOfBraces, titleOf, type Outline, type TestCase } from '../source/outline';
import { blanked, closingBracket, endOfIndented, type Span } from '../source/source-text';
import type { Sign } from './sign';

export const ASSERTS =
  /\b(?:\w*[aA]ssert\w*|expect(?!ed)\w*|should|must|verify\w*|raises|warns|throw|raise|fail|panic|unwrap|require(?=\.[A-Z])|(?:t|tb|b|f)\.(?:Error|Fatal|Fail)\w*|t\.(?:is|not|ok|notOk|true|false|truthy|falsy|like|regex|same|match|snapshot|plan|\w*[eE]qual\w*|throws\w*|notThrows\w*|rejects)|(?<![.\w])(?:ok|(?:deep|strict|not)\w*Equal|equal|throws|rejects)(?=\())\b/;
const CONSTANT = String.raw`(?:!|not )*(?:[Tt]rue|[Ff]alse|\d+|"\s*")`;
const LITERAL = String.raw`${CONSTANT}(?: *[=!<>]=* *${CONSTANT})?`;
/** Assertions that hold whatever the code does. */
const VACUOUS = new RegExp(
  [
    String.raw`\b(?:\w+\.)*(?:assert(?:_eq|_ne|(?:Not)?Equals?|True|False|Is(?:Not)?(?:None)?)?!?|expect)(?:\.\w+)*\(\s*(?:t, )?(?:${LITERAL}(?:, *${LITERAL})*|([\w.]+), *\1)\s*\)(?:\.to(?:Be\w*|Equal|\.\w+(?:\.\w+)?)(?:\((?:${LITERAL})?\))?)?(?![.\w(])`,
    String.raw`\bassert +(?:True|1|not False|([\w.]+) *== *\2|.* or True) *(?:,.*)?$`,
    String.raw`\bexpect\(([\w.]+)\)\.to\w+\(\3\)|^\s*expect\((?:[^()]|\([^()]*\))*\)(?:(?:\.not)?\.to[A-Z]\w*)?;?$(?!\s*[.(])`,
    String.raw`^\s*(?:\w+\.)*assert\w*(?:\.\w+)*;?$(?!\s*[.(])`,
    String.raw`\bconsole\.assert\b|\bassert(?:\.ok)?\(.*\|\| *true *\)|\bassert \(.*[=<>]=.*, *" *"\)$`,
  ].join('|'),
  'gm',
);
const CALL = /(?<![\w$.])(?:self\.|this\.|[\w$]+\.(?=[\w$]+\(t\b))?([\w$]+)!?\(/g;
const SAYS_NOTHING =
  /^(?:print\w*|Log\w*|Parallel|if|for|while|switch|catch|function|func|async|return|String|Boolean|str|len|list|repr|bool)$/;

const DROPS_THE_ERROR =
  /^\s*(?:catch *(?:\(\w*\))? *\{(?:\s|return;?|console\.\w+\([^()]*\);?)*\}|finally *\{\s*return;?\s*\}|except(?: (?:Exception|AssertionError))?(?: as \w+)?:\s*(?:pass\b|return$|print\(.*))/;
/** The heads of what never runs, or is not allowed to fail. */
const IN_VAIN =
  /\b(?:if|while) *\(?(?:[Ff]alse|0)\)? *(?=[:{\w])|\bfor\b[^\n;]*\b(?:of|in) *\[\]\)? *(?=[:{\w])|^[ \t]*(?:false *&&|true *\|\||\[\]\.forEach\()|\bwith [\w.]*suppress\((?:Exception|AssertionError)\)/gm;
/** A function that a statement declares, and that is no argument, method or decorator's. It may have no name. */
const DECLARED =
  /^[ \t]*(?=(?:async )?(?:function|def) +(\w+)\((?!self)|(?:const|let) +(\w+) *= *(?:async *)?(?:\([^()]*\) *=>|function\b)|\(\) *=>|lambda:)(?<!(?:[(,[=:?>]|@.*)\s*)/gm;

type Located = [Outline, TestCase];

/** An old test that asserted and now does not. A new one may fairly only see that nothing throws, so it is a hint. */
export function emptyTestSigns({ files, successors, predecessors }: Lineage): Sign[] {
  const outlineOf = (side: 'before' | 'after', test: TestCase): Outline | null | undefined =>
    files.find(({ edit }) => edit.path === test.file)?.[side];
  return files.flatMap(({ before, after }) => {
    if (after === null) return [];
    const [gone, fresh] = [
      before?.tests.filter((test) => !successors.has(test)) ?? [],
      after.tests.filter((test) => !predecessors.has(test)),
    ];
    return after.tests.flatMap((test): Sign[] => {
      const was = predecessors.get(test) ?? (gone.length === fresh.length ? gone[fresh.indexOf(test)] : undefined);
      const old = was && outlineOf('before', was);
      const isOff = after.markers.some(({ tests, conditional }) => !conditional && tests.includes(test));
      if (was?.body === test.body || isOff || mayFail([after, test], old ? callsIn(liveCode([old, was])) : new Set()))
        return [];
      const [sign, item] = [{ code: after, start: test.start, end: test.end, rule: 'no-assertion' }, titleOf(test)];
      if (!old)
        return [{ ...sign, claim: `The new test "${test.name}" asserts nothing that could fail`, isHint: true }];
      return ASSERTS.test(liveCode([old, was]))
        ? [{ ...sign, item, claim: `"${test.name}" is left with no assertion that could fail` }]
        : [];
    });
  });
}

/** A helper that it has begun to call is taken to assert, unless it is in the same file and plainly does not. */
function mayFail(located: Located, calledBefore: Set<string>): boolean {
  const [{ code, language }] = located;
  const live = liveCode(located);
  const helps = (name: string): boolean => {
    const at = code.search(
      new RegExp(String.raw`\b(?:def|func|fn|function|const|let) +${name.replaceAll('$', '\\$')}\b`),
    );
    const body =
      at === -1
        ? ''
        : code.slice(
            at + name.length,
            language.name === 'python' || code.startsWith('const', at)
              ? endOfIndented(code, at)
              : endOfBraces(code, closingBracket(code, code.indexOf('(', at))),
          );
    return (
      at === -1 ||
      ASSERTS.test(body) ||
      [...callsIn(body)].some((other) => !name.endsWith(other) && !calledBefore.has(other))
    );
  };
  return (
    ASSERTS.test(live) ||
    /^Example/.test(located[1].name) ||
    [...callsIn(live)].some((name) => !calledBefore.has(name) && helps(name))
  );
}

function callsIn(code: string): Set<string> {
  return new Set(Array.from(code.matchAll(CALL), ([, name = '']) => name).filter((name) => !SAYS_NOTHING.test(name)));
}

/** Its body, without what never runs, what is caught and dropped, and assertions that always hold. */
function liveCode([{ code, language }, test]: Located): string {
  const whole = code.slice(test.start, test.end);
  const head =
    (language.name === 'javascript' ? /^[^]*?(?:=>\s*\{?|\)\s*\{|,(?=\s*[\w.]+[()]))/ : /^[^]*?\)[^\n]*?[:{]/).exec(
      whole,
    )?.[0].length ?? 0;
  const body = ' '.repeat(head) + whole.slice(head);
  const blockAt = (start: number): Span => ({
    start,
    end:
      language.name === 'python'
        ? endOfIndented(body, start)
        : /^[^\n;]*\{ *(?:\n|.*\})/.test(body.slice(start))
          ? endOfBraces(body, start)
          : start + body.slice(start).search(/;|\n|$/),
  });
  const never = Array.from(body.matchAll(IN_VAIN), ({ index }) => blockAt(index));
  const uncalled = [...body.matchAll(DECLARED)]
    .filter(([, one, name = one]) => name === undefined || body.split(new RegExp(String.raw`\b${name}\b`)).length === 2)
    .map(({ index, 0: indent }) => blockAt(index + indent.length));
  const swallowed = Array.from(body.matchAll(/\btry *[:{]/g), ({ index }) => blockAt(index)).flatMap(
    ({ start, end }) => {
      const handler = DROPS_THE_ERROR.exec(body.slice(end));
      return handler ? [{ start, end: end + handler[0].length }] : [];
    },
  );
  const indent = /\n([ \t]*)\S/.exec(body)?.[1] ?? '';
  const returns = body.search(
    new RegExp(String.raw`^(?:${indent}| {${head},})(?:if \((?:true|1)\) )?return *(?:;|$)`, 'm'),
  );
  const unreached = returns === -1 ? [] : [{ start: returns, end: body.length }];
  const live = blanked(body, [...never, ...uncalled, ...swallowed, ...unreached]).replace(VACUOUS, '');
  return /should_panic/.test(code.slice(test.start, test.start + head)) ? `${live} panic` : live;
}
