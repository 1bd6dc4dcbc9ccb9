// Checks that would keep a run waiting until their timeout, and those that only work in a terminal.
import { commandLine, inert } from '../../core/base/text';
import { lineOf, onlyRunners, runsTests, type Runner } from '../runners/commands';
import type { Invocation } from '../toolchain/invocations';

const WATCHERS = [
  /^(?:jest|vitest|_?mocha|ava|tsc|vue-tsc|bun|deno|ng|react-scripts|npm|pnpm|yarn) (?:.* )?--watch(?:All)?(?:=true)?(?: |$)/,
  /^(?:vitest|_?mocha|ava|tsc|vue-tsc) (?:.* )?-w(?: |$)/,
  /^(?:node|tsx) (?:-\S+ )*--watch(?:-path\S*)?(?: |$)/,
  /^(?:nodemon|ptw|pytest-watch|watchexec|(?:vitest|tsx|cargo|turbo) watch|vitest dev|cypress open)(?: |$)/,
  /\bpytest (?:.* )?--looponfail(?: |$)/,
];
/** It is told not to watch after all, or something else will end the watcher. */
const ENDS_ANYWAY =
  /--watch(?:All)?[= ]false|--no-watch| --(?:run|help|version|race|kill-others|exitcrash)(?: |$)|^concurrently (?:.* )?-k |^(?:run-p|npm-run-all) (?:.* )?-r /;

const SURE_SILENCE_MS = 5000;
const LONG_SILENCE_MS = 30_000;
const TAIL_CHARS = 600;
/** The last thing that each tool prints before it waits. A runner's settings can make it watch, too. */
const BANNERS: [pattern: RegExp, runner?: Runner][] = [
  [/ (?:PASS {2}Waiting|FAIL {2}Tests failed\. Watching) for file changes\.\.\.(?:\s+press .*)?$/, 'vitest'],
  [/\[mocha\] waiting for changes\.\.\.$/, 'mocha'],
  [/Watch Usage(?::.*|(?:\n.*› Press .*)+)$/, 'jest'],
  [/ - Found \d+ errors?\. Watching for file changes\.$/],
  [/\[nodemon\] (?:clean exit|app crashed) - waiting for .*$/],
  [/(?:Completed|Failed) running '.*'(?:\. Waiting for file changes.*)?$/],
];
const LIKELY_BANNER = /(?:^|\n)\W*(?:watching|waiting) for (?:file )?changes\W*(?:press .*)?$/i;

const NO_TERMINAL =
  /(?:input device|stdin|stdout|input|output) is not a (?:tty|terminal)|^(?:\w*error: )?not a (?:tty|terminal)|(?:no such device|cannot open|can't open|ENXIO).*\/dev\/tty\b|\/dev\/tty'?: (?:no such device|device not)|raw mode is not supported|setRawMode is not a function|(?:needs|requires|must be run in) an? (?:interactive )?(?:tty|terminal)/i;

export const RUN_ONCE = 'Give a command that runs once and exits: drop its watch option, or for Vitest add --run.';

/** The command that watches for ever. A compiler or a server that others follow may be in the background. */
export function watcherAmong(invocations: readonly Invocation[]): string | null {
  if (invocations.some((one) => ENDS_ANYWAY.test(lineOf(one)))) return null;
  const isFollowed = ({ cwd }: Invocation, at: number): boolean =>
    invocations.slice(at + 1).some((next) => next.cwd === cwd && !next.delegates);
  const watcher = invocations.find(
    (one, at) =>
      WATCHERS.some((pattern) => pattern.test(lineOf(one))) &&
      (one.delegates === true || runsTests([one]) || !isFollowed(one, at)),
  );
  return watcher ? commandLine(watcher.words) : null;
}

export function needsTerminal(error: string): boolean {
  return NO_TERMINAL.test(error);
}

export interface Vigil {
  write(chunk: Buffer): void;
  /** Aborts once a watcher's banner has been followed by silence. */
  signal: AbortSignal;
  stop(): void;
}

export function startVigil(invocations: readonly Invocation[]): Vigil {
  const runners = onlyRunners(invocations);
  const idle = new AbortController();
  let tail = '';
  let timer: NodeJS.Timeout | undefined;

  const patience = (last: string): number | null => {
    // Under a runner, another tool's banner is something that a test printed.
    const own = BANNERS.filter(([, runner]) => runners.length === 0 || (runner && runners.includes(runner)));
    if (own.some(([banner]) => banner.test(last))) return SURE_SILENCE_MS;
    return runners.length === 0 && LIKELY_BANNER.test(last) ? LONG_SILENCE_MS : null;
  };
  return {
    write(chunk) {
      clearTimeout(timer);
      tail = (tail + chunk.subarray(-TAIL_CHARS).toString()).slice(-TAIL_CHARS);
      const waitMs = patience(inert(tail).trimEnd());
      if (waitMs !== null) timer = setTimeout(() => idle.abort(), waitMs);
    },
    signal: idle.signal,
    stop: () => clearTimeout(timer),
  };
}
