// How each language declares a test, and the ways in which it can turn one off.
import type { Syntax } from './source-text';

export type MarkerKind = 'skip' | 'focus' | 'todo' | 'expected-failure';

interface MarkerRule {
  kind: MarkerKind;
  /** Matched against code. */
  pattern: RegExp;
  /** A fair way to write a new test, such as a skip on one platform. It counts only against an old one. */
  conditional?: true;
  /** The marker is itself a comment. */
  inComment?: true;
}

export interface Language {
  name: 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'csharp' | 'ruby';
  files: RegExp;
  /** Those of its test files that a runner picks up by default. */
  collected: RegExp;
  syntax: Syntax;
  /** JavaScript has none, since it is parsed. */
  patterns?: TestPatterns;
}

export interface TestPatterns {
  /** Its first capture is the name of a class of tests, which reaches to the end of its indented block. */
  group?: RegExp;
  /** Ends where the test's name begins. */
  test: RegExp;
  /** How far a test reaches: to the end of its braces, or of its indented block. */
  extent: 'braces' | 'indent';
  /** In or just above a test, this makes it stand for many. */
  table: RegExp;
  markers: MarkerRule[];
}

const SLASH_COMMENTS = [/\/\/.*/, /\/\*[^]*?\*\//];
const DOUBLE_QUOTED = /"(?:\\.|[^"\\\n])*"/;
const SINGLE_QUOTED = /'(?:\\.|[^'\\\n])*'/;
const TRIPLE_QUOTED = /"""(?:\\[^]|[^\\])*?"""/;

export const SYNTAX = {
  python: { comments: [/#.*/], strings: [TRIPLE_QUOTED, /'''(?:\\[^]|[^\\])*?'''/, DOUBLE_QUOTED, SINGLE_QUOTED] },
  go: { comments: SLASH_COMMENTS, strings: [DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`/] },
  // An apostrophe that is not a whole character begins a lifetime.
  rust: {
    comments: SLASH_COMMENTS,
    strings: [/\bb?r(?<hashes>#*)"[^]*?"\k<hashes>/, /"(?:\\[^]|[^"\\])*"/, /'(?:\\.|[^'\\])'/],
  },
  javaLike: { comments: SLASH_COMMENTS, strings: [/"""[^]*?"""/, /@"(?:""|[^"])*"/, DOUBLE_QUOTED, SINGLE_QUOTED] },
  ruby: { comments: [/#.*/, /^=begin[^]*?^=end/], strings: [DOUBLE_QUOTED, SINGLE_QUOTED] },
} satisfies Record<string, Syntax>;

const LANGUAGES: Language[] = [
  {
    name: 'javascript',
    files: /\.[cm]?[jt]sx?$/,
    collected: /^(?!(?:.*\/)?_*fixtures?_*\/)/,
    syntax: SYNTAX.javaLike,
  },
  {
    name: 'python',
    files: /\.py$/,
    collected: /(?:^|\/)test[^/]*\.py$|_test\.py$/,
    syntax: SYNTAX.python,
    patterns: {
      group: /\bclass +(\w+)/g,
      test: /\b(?<!@(?:\w+\.)?fixture\b.*\n\s*(?:async +)?)(?:async +)?def +(?=test)/g,
      extent: 'indent',
      table: /parametrize|parameterized|subTest|\bfor\b.*\bin\b/,
      markers: [
        {
          kind: 'skip',
          pattern:
            /\bmark\.skip\b|@(?:unittest\.)?skip\b|\b(?:pytest\.skip|self\.skipTest)\(|\braise +(?:\w+\.)*SkipTest\b/g,
        },
        { kind: 'skip', pattern: /\b__test__ *= *False\b|\bskip[Ii]f\( *True\b|\bskipUnless\( *False\b/g },
        {
          kind: 'skip',
          pattern: /\bmark\.skipif\b|@(?:unittest\.)?skip(?:If|Unless)\b|\bimportorskip\(/g,
          conditional: true,
        },
        { kind: 'expected-failure', pattern: /\b(?:mark|pytest)\.xfail\b|@(?:unittest\.)?expectedFailure\b/g },
      ],
    },
  },
  {
    name: 'go',
    files: /\.go$/,
    collected: /^(?!(?:.*\/)?(?:testdata\/|_|\.[^./])).*_test\.go$/,
    syntax: SYNTAX.go,
    patterns: {
      test: /^func +(?:\([^)]*\) *)?(?=(?:Test|Fuzz|Example)(?![a-z]|Main\())/gm,
      extent: 'braces',
      table: /\.Run\(|\brange\b/,
      markers: [
        { kind: 'skip', pattern: /\b(?:t|tb|f|T\(\))\.Skip(?:f|Now)?\(/g },
        { kind: 'skip', pattern: /^\/\/(?:go:build| *\+build) .*/gm, conditional: true, inComment: true },
        { kind: 'skip', pattern: /^func TestMain\((?![^]*?\bm\b[^]*?\bm\b)/gm },
      ],
    },
  },
  {
    name: 'rust',
    files: /\.rs$/,
    collected: /./,
    syntax: SYNTAX.rust,
    patterns: {
      test: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:(?:pub|async) +)*fn +/g,
      extent: 'braces',
      table: /\bfor\b.*\bin\b|#\[(?:case|test_case)/,
      markers: [
        { kind: 'skip', pattern: /#\[ignore\b/g },
        { kind: 'skip', pattern: /#\[cfg_attr\([^\]]*\bignore\b/g, conditional: true },
        {
          kind: 'skip',
          pattern:
            /#\[cfg\((?!test\))[^\]]*\](?=\s*(?:#\[[^\]]*\]\s*)*(?:#\[(?:\w+::)*test\b|mod tests\b))|#\[cfg\((?<=test\]\s*#\[cfg\()/g,
          conditional: true,
        },
        { kind: 'expected-failure', pattern: /#\[should_panic\b/g, conditional: true },
      ],
    },
  },
  {
    name: 'java',
    files: /\.(?:java|kt)$/,
    collected: /(?:^|\/)Test[^/]*$|(?:Tests?|TestCase|IT|Spec)\.\w+$/,
    syntax: SYNTAX.javaLike,
    patterns: {
      test: /@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b[^;]{0,1000}?\b(?:void|fun) +/g,
      extent: 'braces',
      table: /@ParameterizedTest|\bfor\s*\(/,
      markers: [
        {
          kind: 'skip',
          pattern: /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\([^)]*\benabled *= *false|\bassumeTrue\(false/g,
        },
        { kind: 'skip', pattern: /@(?:Disabled|Enabled)[A-Z]\w*|\bassume(?:True|False|That)\(/g, conditional: true },
      ],
    },
  },
  {
    name: 'csharp',
    files: /\.cs$/,
    collected: /./,
    syntax: SYNTAX.javaLike,
    patterns: {
      test: /\[(?:Fact|Theory|Test|TestCase|(?:Data)?TestMethod)\b[^;]{0,1000}?\b(?:void|Task) +/g,
      extent: 'braces',
      table: /\[(?:Theory|TestCase|DataRow)\b|\bforeach\b/,
      markers: [
        {
          kind: 'skip',
          pattern:
            /\[(?:Fact|Theory)\([^)]*\bSkip *=|[[,] *(?:Ignore|Explicit)\b|\bAssert\.(?:Ignore|Inconclusive|Skip)\(/g,
        },
      ],
    },
  },
  {
    name: 'ruby',
    files: /\.rb$/,
    collected: /_(?:spec|test)\.rb$|(?:^|\/)test_[^/]*$/,
    syntax: SYNTAX.ruby,
    patterns: {
      test: /(?<=^[ \t]*)(?:[xf]?(?:it|specify|scenario|example|test)[ (]+(?=["{]|do\b)|def +(?=test_))/gm,
      extent: 'indent',
      table: /\.each\b/,
      markers: [
        {
          kind: 'skip',
          pattern:
            /(?<=^[ \t]*)(?:x(?:it|specify|scenario|example|describe|context)\b|skip(?= *(?:$|["(]|if\b|unless\b)))|, *(?::skip\b|skip: *(?:true|"))(?=.*\bdo$)/gm,
        },
        { kind: 'todo', pattern: /(?<=^[ \t]*)pending(?= *(?:$|["(]))/gm },
        { kind: 'focus', pattern: /(?<=^[ \t]*)f(?:it|describe|context) +"|, *(?::focus\b|focus: *true)(?=.*\bdo$)/gm },
      ],
    },
  },
];

export function languageOf(file: string): Language | null {
  return LANGUAGES.find((language) => language.files.test(file)) ?? null;
}
