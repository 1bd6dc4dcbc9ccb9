// What a check's commands say about its tests, before any output does.
import { programOf, splitFlags, type Invocation } from '../toolchain/invocations';

export type Runner = 'node' | 'mocha' | 'jest' | 'vitest' | 'pytest' | 'unittest' | 'go' | 'cargo';

const RUNNERS: [Runner, RegExp][] = [
  ['node', /^(?:node|tsx) (?:\S+ )*--test(?: |$)/],
  ['mocha', /^_?mocha(?: |$)/],
  ['jest', /^(?:jest|(?:react-scripts|react-app-rewired|craco) test)(?: |$)/],
  ['vitest', /^vitest(?: |$)/],
  ['pytest', /^(?:(?:python[\d.]*|py|coverage) (?:\S+ )*-m )?py\.?test(?: |$)/],
  ['unittest', /^(?:python[\d.]*|py|coverage) (?:\S+ )*-m unittest(?: |$)/],
  ['go', /^go test(?: |$)/],
  ['cargo', /^cargo (?:\+\S+ )?test(?: |$)/],
];
const RUNS_NO_TESTS = /^(?:tsc|eslint|prettier|biome|ruff|mypy|black|flake8|echo|rm|rimraf|mkdir|cp|true|exit)$/;
const BAILS = /^(?:--bail|-b|--?failfast)$/;
const CHOOSES_BY_CHANGE = /^(?:(?:--)?affected|--(?:changed|onlyChanged|changedSince|since|lf|last-failed|testmon))$/;

export function lineOf({ words }: Invocation): string {
  return [programOf(words), ...words.slice(1)].join(' ');
}

function runnerOf(invocation: Invocation): Runner | undefined {
  return RUNNERS.find(([, pattern]) => pattern.test(lineOf(invocation)))?.[0];
}

export function runsTests(invocations: readonly Invocation[]): boolean {
  return invocations.some(runnerOf);
}

/** The runners that a check starts, if nothing else in it could run tests. Another's report is then a test's output. */
export function onlyRunners(invocations: readonly Invocation[]): Runner[] {
  const runners = invocations
    .filter(({ delegates, words }) => !delegates && !RUNS_NO_TESTS.test(programOf(words)))
    .map(runnerOf);
  return runners.every((runner) => runner !== undefined) ? [...new Set(runners)] : [];
}

export function bails(invocations: readonly Invocation[]): boolean {
  return invocations.some((one) => runnerOf(one) && splitFlags(one.words).some((word) => BAILS.test(word)));
}

/** Which tests it runs depends on what was changed, or on what failed last. */
export function choosesTests(invocations: readonly Invocation[]): boolean {
  return invocations.some(({ words }) => splitFlags(words).some((word) => CHOOSES_BY_CHANGE.test(word)));
}
