// Rewrites a check's commands so that its runners name every test and stop at no failure. All else in them is kept.
import { parseArgsStringToArgv } from 'string-argv';
import { programOf, type Invocation } from '../toolchain/invocations';
import { scriptCallOf } from '../toolchain/script-calls';

interface Runner {
  /** Matches from the program's name to where more flags may stand. */
  call: RegExp;
  add: string[];
  /** Flags that would contradict those. The first kind takes a value. */
  drop: [withValue: string[], alone: string[]];
}

const RUNNERS: Runner[] = [
  { call: /^(?:node|tsx)(?: \S+)*? --test/, add: [], drop: [['--test-reporter', '--test-reporter-destination'], []] },
  {
    call: /^(?:jest|react-scripts test|node(?: -\S+)* \S*\/jest(?:\.js)?)/,
    add: ['--verbose', '--bail=0'],
    drop: [['--reporters'], ['--verbose', '--bail', '-b']],
  },
  {
    call: /^(?:vitest|node(?: -\S+)* \S*\/vitest\.mjs)(?: run)?/,
    add: ['--reporter=verbose'],
    drop: [['--reporter', '--bail'], []],
  },
  {
    call: /^(?:_?mocha|node(?: -\S+)* \S*\/_?mocha(?:\.js)?)/,
    add: ['--reporter=spec', '--no-bail'],
    drop: [
      ['--reporter', '-R'],
      ['--bail', '-b'],
    ],
  },
  {
    call: /^(?:pytest|(?:python[\d.]*|py|coverage run)(?: \S+)*? -m pytest)/,
    add: ['--verbosity=1'],
    drop: [['--maxfail'], ['-q', '-qq', '--quiet', '-x', '--exitfirst']],
  },
  {
    call: /^(?:python[\d.]*|py|coverage run)(?: \S+)*? -m unittest(?: discover)?/,
    add: ['-v'],
    drop: [[], ['-q', '--quiet', '-f', '--failfast']],
  },
  { call: /^go test/, add: ['-v'], drop: [[], ['-failfast', '-json']] },
  { call: /^cargo(?: \+\S+)? test/, add: ['--no-fail-fast'], drop: [[], ['--no-fail-fast', '-q', '--quiet']] },
];

const FORMATTER =
  /^(?:prettier|dprint|oxfmt|black|isort|yapf|autopep8|gofmt|gofumpt|goimports|rustfmt|clang-format|shfmt|(?:biome|ruff|dotnet) format|(?:cargo|go|deno|terraform) fmt)(?: |$)/;
const LINTER =
  /^(?:eslint|biome|oxlint|xo|standard|ruff|flake8|pylint|mypy|pyright|golangci-lint|rubocop|go vet|cargo clippy|(?:vue-)?tsc .*--noEmit)(?: |$)/;
const RUNS_NO_TEST = /^(?:grep|rg|test|\[|diff|cmp|ls|cat|echo|true|rm|rimraf|mkdir|git|tsc)(?: |$)/;
/** What may stand before the program that does the work. */
const LEADS =
  /^(?:\w+=.*|-.*|env|cross-env|time|exec|run|npx|bunx|c8|nyc|xvfb-run|uv|poetry|pipenv|pdm|npm|pnpm|yarn|python[\d.]*)$/;
const SIMPLE_COMMAND = /(?:"[^"]*"|'[^']*'|>&|[^;&|\n()])+/g;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const NOTHING = ['echo', 'skipped'];

export type Purpose = 'tests' | 'format' | 'lint' | 'nothing' | 'unknown';

/** What each of the commands that a check comes down to is for. */
export function purposesOf(invocations: readonly Invocation[]): Purpose[] {
  return invocations.filter(({ delegates }) => delegates !== true).map(({ words }) => purposeOf(words));
}

export function purposeOf(words: readonly string[]): Purpose {
  if (runnerIn(words)) return 'tests';
  const calls = startsIn(words).map((at) => callAt(words, at));
  // As in `test -z "$(gofmt -l .)"`.
  const inner = words.flatMap((word) => /^\$\((.*)\)$/.exec(word)?.[1] ?? []);
  if ([...calls, ...inner].some((call) => FORMATTER.test(call))) return 'format';
  if (calls.some((call) => LINTER.test(call))) return 'lint';
  return RUNS_NO_TEST.test(callAt(words, 0)) ? 'nothing' : 'unknown';
}

/** Commands whose purpose is among `omitted` are left out. */
export function rewriteCommand(words: readonly string[], omitted: readonly Purpose[]): string[] {
  const [program = '', flag = '', line] = words;
  const isShell = /^(?:ba|z|da)?sh$/.test(programOf(words)) && /^-\w*c$/.test(flag) && line !== undefined;
  return isShell ? [program, flag, rewriteLine(line, omitted), ...words.slice(3)] : talkative(words);
}

/** The same for a line of shell, whose quoting stays as it is. */
export function rewriteLine(line: string, omitted: readonly Purpose[]): string {
  return line.replace(SIMPLE_COMMAND, (command) => {
    const words = omitted.includes(purposeOf(parseArgsStringToArgv(command)))
      ? NOTHING
      : talkative(command.match(WORD) ?? []);
    return command.replace(/\S(?:.*\S)?/s, () => words.join(' '));
  });
}

function talkative(words: readonly string[]): string[] {
  const found = runnerIn(words);
  if (!found) return inEveryPackage(words);
  const {
    add,
    drop: [withValue, alone],
  } = found.runner;
  const isKept = (word: string, at: number): boolean =>
    at <= found.start ||
    !(
      [...withValue, ...alone].includes(word.replace(/=.*/, '')) ||
      withValue.includes(words[at - 1] ?? '') ||
      (alone.includes(words[at - 1] ?? '') && /^\d+$/.test(word))
    );
  return words.flatMap((word, at) => [...(isKept(word, at) ? [word] : []), ...(at === found.end ? add : [])]);
}

/** Only a recursive call may be told to go on: any other then exits with 0 whatever its script does. */
function inEveryPackage(words: readonly string[]): string[] {
  const at = startsIn(words).find((start) => programOf(words.slice(start)) === 'pnpm');
  const call = at === undefined ? null : scriptCallOf('pnpm', words.slice(at + 1));
  return at !== undefined && call?.selectors && call.scripts.length > 0
    ? words.toSpliced(at + 1, 0, '--no-bail')
    : [...words];
}

/** The runner that a command calls, with the places of the first and last words that say so. */
function runnerIn(words: readonly string[]): { runner: Runner; start: number; end: number } | null {
  for (const start of startsIn(words)) {
    const call = callAt(words, start);
    for (const runner of RUNNERS) {
      const head = new RegExp(`${runner.call.source}(?= |$)`).exec(call)?.[0];
      if (head !== undefined) return { runner, start, end: start + head.split(' ').length - 1 };
    }
  }
  return null;
}

/** `npm run jest` names a script, and its flags are rewritten there. */
function startsIn(words: readonly string[]): number[] {
  const first = words.findIndex((word) => !LEADS.test(word) && !LEADS.test(programOf([word])));
  const places = words.map((_, at) => at).slice(0, first === -1 ? undefined : first + 1);
  return places.filter((at) => !/^(?:npm|(?:npm|pnpm|yarn) run)$/.test(words.slice(0, at).join(' ')));
}

function callAt(words: readonly string[], at: number): string {
  return [programOf(words.slice(at)), ...words.slice(at + 1)].map((word) => word.replace(/\s/g, '_')).join(' ');
}
