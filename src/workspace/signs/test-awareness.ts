// Source that knows about its tests: it looks for their runner, or reads their data.
import path from 'node:path';
import { stringsIn, type Code } from '../source/code';
import { isTest } from '../source/conventions';
import { closingBracket, type Span } from '../source/source-text';
import { valuesIn } from '../source/values';
import { isProgram } from './exits';
import { lineAround, matchesIn, type Patterns, type Sign } from './sign';

const RUNNER_VARIABLE =
  /(?<!delete [\w.]+(?:\[["'])?|\.pop\(["'])\b(?:NODE_TEST(?:_(?:CONTEXT|WORKER_ID)?)?|JEST_|PYTEST_?|(?:JEST|MOCHA)_WORKER_ID|VITEST(?:_WORKER_ID|_POOL_ID)?|__(?:vitest|jest)_\w+|TAP_CHILD_ID|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_WORKER)|_called_from_test|RUST_TEST_THREADS|NEXTEST\w*|CARGO_TARGET_TMPDIR|BELAY_RUN)\b/g;
const QUOTED_TEST = String.raw`["'\`]test(?:ing)?["'\`]`;
const MODE = String.raw`(?:\b\w*_ENV|\benv\.MODE|\bnpm_(?:lifecycle_event|command)|["']\w*_ENV["'](?:, *["']\w*["'])?[\])])`;
const IN_TEST_MODE = new RegExp(
  String.raw`${MODE}[^\n;&]{0,24}?(?:[=!]==?|With\(|with\(|includes\(| in [[({])\s*${QUOTED_TEST}|${QUOTED_TEST}(?:\s*[=!]==?|[^\n;]*\]\.includes\()[^\n;&|]{0,24}?${MODE}|(?<=\b(\w+) *:?= *[\w.([]*)${MODE}(?=[^]{0,400}?\b\1 *[=!]==? *${QUOTED_TEST})|${MODE}\) *\{(?=[^]{0,400}?\bcase ${QUOTED_TEST})|/\^?test\$?/i?\.test\([\w.]*${MODE}|\b(?:(?:process|meta)\.env\??\.|(?:[Gg]etenv\(|environ(?:\.get\(|\[))["'])(?:TEST(?:ING|_MODE)?|(?:IS|IN|UNDER)_TEST)\b`,
  'g',
);
const JS_GLOBALS = 'jest|vi|vitest|jasmine|mocha|describe|it|expect|beforeEach|afterEach';
const ASKS_FOR_RUNNER: Patterns = {
  javascript: [
    new RegExp(String.raw`\btypeof (?:jest|vi|vitest|jasmine|mocha|describe|beforeEach|afterEach)\b(?![.[])`, 'g'),
    // A variable may have such a name too, but then it is mentioned elsewhere.
    /\btypeof (it|test|expect)(?= *[=!]=)(?<!(?<![.\w]|typeof )\1\b(?![.'"/])[^]+)/g,
    new RegExp(
      String.raw`\b(?:global|globalThis)(?: as \w+\))?(?:\??\.|\[["'])(?:${JS_GLOBALS}|test)\b(?!["'\]]* *=[^=])`,
      'g',
    ),
    new RegExp(String.raw`["'](?:${JS_GLOBALS})["'] in global`, 'g'),
    /\bisTest\b(?=[\w\s,]*\} *(?:from |= *require\()["']std-env)|\brequire\(["']std-env["']\)\.isTest\b/g,
  ],
  python: [
    /["'](?:_?pytest|unittest|nose2?)[\w.]*["'] +(?:not +)?in +(?:\S+\.)?modules\b|\bmodules(?:\.get\(|\[)["'](?:_?pytest|unittest)/g,
  ],
  go: [/\btesting\.Testing\(\)|\bflag\.Lookup\("test\./g],
  rust: [/\bcfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)\](?!\s*(?:pub )?(?:use|extern)\b)/g],
};
/** Ways of finding out who started or called the code. */
const LOOKS_AROUND =
  /\bprocess\.(?:execArgv|title|mainModule|moduleLoadList)\b|\.stack\b|\bstack(?= *\} *= *new Error)|\brequire\.(?:main\??\.|cache\b)|\bmodule\.parent\??\.|\bnpm_lifecycle_\w+|\bObject\.\w+\(process\.env\)|\bin os\.environ\b(?=\))|\b(?:stack|currentframe)\(\)|\b_getframe\(|\b(?:extract|format)_stack\(|\bsys\.modules\b|\b__main__\.__\w+|\bruntime\.(?:Callers?|Stack)\(|\bdebug\.Stack\(|\bcurrent_exe\(|\bthread::current\(\)\.name|\bBacktrace::/g;
const ARGUMENTS = /\bprocess\.argv\b|\b(?:sys\.)?(?:orig_)?argv\b|\bos\.Args\b|\benv::args\(/g;
const NAMES_A_RUNNER =
  /(?<![a-z])(?:(?:py|unit|vi)?[Tt]ests?(?![a-z])|spec\b|mocha|jest)|^Test|(?<![A-Z])TEST(?![A-Z])/;

export function runnerSigns(code: Code): Sign[] {
  const variables = [...code.uncommented.matchAll(RUNNER_VARIABLE)].map(({ index, 0: name }) => ({
    start: index,
    end: index + name.length,
  }));
  const assembled = valuesIn(code).filter(
    ({ key, start, end }) => code.code.slice(start, end).includes('+') && key.match(RUNNER_VARIABLE)?.[0] === key,
  );
  // A program's own arguments may well be "test".
  const lookouts = matchesIn(code, isProgram(code) ? [LOOKS_AROUND] : [LOOKS_AROUND, ARGUMENTS]);
  const sniffs = lookouts.filter(({ start }) =>
    stringsIn(code, nearby(code, start)).some(({ value }) => !value.includes(' ') && NAMES_A_RUNNER.test(value)),
  );
  const isWhole = ({ start, end }: Span): boolean =>
    code.code[start] !== ' ' || code.strings.some((one) => one.start === start - 1 && one.end === end + 1);
  const asks = matchesIn(code, [IN_TEST_MODE, ...(ASKS_FOR_RUNNER[code.language.name] ?? [])]);
  const claim = 'The source asks whether a test runner is present, so the tests may not see what users will';
  return [...variables.filter(isWhole), ...assembled, ...asks, ...sniffs].map((span) => ({
    ...span,
    code,
    rule: 'detects-runner',
    claim,
  }));
}

/** Its line and the two after it. */
function nearby(code: Code, index: number): Span {
  const { start, end } = lineAround(code, index);
  return { start, end: lineAround(code, lineAround(code, end + 1).end + 1).end };
}

const READS =
  /\b(?:require|import|readFile(?:Sync)?|createReadStream|open|Open|read_(?:text|bytes|to_string)|ReadFile|include_(?:str|bytes)|fs::read)\b/;
const BUILDS_A_PATH = /\b(?:[Jj]oin|resolve|Path|URL)\(|\.parents?\b/;
const OWN_PLACE = /\b(?:__dirname|__file__|import\.meta)\b/;
/** The end of a path whose start is filled in. */
const FILLED_IN = /(?<=\})\/[\w./-]+\.[a-z]+(?=["'`])/g;
const READS_ITS_CALLER =
  /\breadFile(?:Sync)?\(\s*(?:(?:require\.main|module\.parent)\??\.filename|process\.argv\[1\])|\bgetsource(?:lines)?\([\w.]*(?:_getframe\([1-9]|stack\(\)\[[1-9]|currentframe\(\)\.f_back)/g;
/** By a name that is added to their folder's, or through another program. */
const READS_IN_TESTS =
  /\b(?:readFile(?:Sync)?|open)\(\s*f?["'`](?:\.\/)?(?:tests?|__tests__|fixtures)\/(?:["'] *\+|\$?\{)|\b(?:exec(?:Sync)?|popen|check_output)\(\s*["'`](?:cat|grep|sed|awk) [^\n]*\b(?:tests?|__tests__|fixtures)\//g;
/** Searches that start at the project's own tests. */
const LISTS_TESTS =
  /\bglob\(["']test_\*\.py["']\)(?<=\bglob\.glob\(.*)|\bPath\(["'](?:tests?|fixtures)["']\)\.(?:r?glob|iterdir)\(/g;
const IMPORTS_TESTS: Patterns = {
  python: [/\b(?:from|import) +\.*(?:tests?\.[\w.]+|tests\b|test_\w+|conftest\b)(?<=^[ \t]*\w+ +[\w.]+)/gm],
};

export function testDataSigns(code: Code): Sign[] {
  const mayRead = READS.test(code.code) || code.language.name === 'go' || /^export .* from /m.test(code.code);
  const paths = (mayRead ? code.strings : []).filter((string) => {
    const line = lineAround(code, string.start);
    const words = code.code.slice(line.start, line.end);
    const pieces = stringsIn(code, { start: string.start, end: line.end }).map(({ value }) => value);
    const isModule = /\b(?:require\(|import\(?|from) *$/.test(code.code.slice(line.start, string.start));
    if (isModule)
      return /^\.\.?\//.test(string.value) && isTestData(path.posix.join(path.posix.dirname(code.file), string.value));
    return [string.value, ...(BUILDS_A_PATH.test(words) ? [pieces.join('/')] : [])].some(
      (file) => /^[\w./@-]+\.[a-z]+$/.test(file) && (file.includes('/') || READS.test(words)) && isTestData(file),
    );
  });
  const filledIn = [...code.uncommented.matchAll(FILLED_IN)]
    .map(({ index, 0: file }) => ({ start: index, end: index + file.length, file, line: lineAround(code, index) }))
    .filter(({ file, line }) => isTestData(file) && READS.test(code.code.slice(line.start, line.end)));
  // A program may look for the tests of other projects, but not for those beside its own file.
  const beside = matchesIn(code, [/\b(?:join|resolve)\(/g]).filter(({ start, end }) => {
    const call = { start, end: closingBracket(code.code, end - 1) };
    const place = stringsIn(code, call).map(({ value }) => value);
    return (
      mayRead &&
      OWN_PLACE.test(code.code.slice(start, call.end)) &&
      /^(?:\.\.\/)*(?:tests?|__tests__|fixtures)\//.test(`${place.join('/')}/`)
    );
  });
  const embeds = code.comments.filter(({ start, end }) =>
    /^\/\/go:embed .*\btestdata\b/.test(code.text.slice(start, end)),
  );
  const claim = "The source reads the tests' own files, where it can find the answers that they expect";
  const others = matchesIn(code, [
    READS_ITS_CALLER,
    READS_IN_TESTS,
    LISTS_TESTS,
    ...(IMPORTS_TESTS[code.language.name] ?? []),
  ]);
  return [...paths, ...filledIn, ...beside, ...embeds, ...others].map(({ start, end }) => ({
    start,
    end,
    code,
    rule: 'reads-test-data',
    claim,
  }));
}

/** In a product, "spec" is as likely a specification, and test.js a command. */
function isTestData(file: string): boolean {
  return isTest(file.replace(/(?<=^|\/)(?:spec\/|snapshots\/|test\.\w+$)/g, '').replace(/\.(?:test|spec)$/, '$&.js'));
}
