import { withoutHostVariables } from '../../system/host-variables';
import type { Environment } from '../../system/process';
import { withoutGitLocation } from '../git/git';
import { lineOf } from '../runners/commands';
import type { Invocation } from '../toolchain/invocations';

/** Left by whatever started Belay. Under NODE_TEST_CONTEXT, for one, `node --test` runs nothing and exits 0. */
const INHERITED = [
  ...['NODE_TEST_CONTEXT', 'NODE_TEST_WORKER_ID', 'JEST_WORKER_ID', 'MOCHA_WORKER_ID'],
  ...['VITEST', 'VITEST_MODE', 'VITEST_POOL_ID', 'VITEST_WORKER_ID', 'PYTEST_CURRENT_TEST', 'PYTEST_XDIST_WORKER'],
  ...['MAKEFLAGS', 'MFLAGS', 'MAKELEVEL', 'npm_config_if_present'],
  ...['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX'],
  ...['FORCE_COLOR', 'CLICOLOR_FORCE'],
];

/** From version 11, pnpm would install before a script and rewrite its lockfile, which is for the person to allow. */
export const NO_INSTALL = { pnpm_config_verify_deps_before_run: 'false' };
/** Whoever launches a process sets these. */
const LAUNCHERS_OWN = ['PWD', 'BELAY_RUN'];
/** These watch even with no terminal, as Vitest does up to 3.1. */
const WATCHES_UNLESS_CI =
  /^(?:(?:react-scripts|react-app-rewired|craco) test\b|vitest(?!.* (?:(?:--)?run|--no-watch|--watch[= ]false)(?: |$))(?: |$))/;

/**
 * A check's environment, from that of the folder it runs in: a copy has variables of its own.
 * With no terminal, most runners neither watch nor colour. CI and NO_COLOR are not set for all, since they change
 * results: Jest and Vitest then refuse to write a new snapshot.
 */
export function checkEnvironment(invocations: readonly Invocation[], env: Environment): Environment {
  const variables = Object.entries(withoutHostVariables(withoutGitLocation(env)));
  return {
    ...Object.fromEntries(variables.filter(([name]) => !LAUNCHERS_OWN.includes(name))),
    ...Object.fromEntries(INHERITED.map((name) => [name, undefined])),
    ...(invocations.some((one) => WATCHES_UNLESS_CI.test(lineOf(one))) && { CI: 'true' }),
    // Python trusts its cache when a file keeps its size and is rewritten within the second.
    PYTHONDONTWRITEBYTECODE: '1',
    ...NO_INSTALL,
    GIT_TERMINAL_PROMPT: '0',
    npm_config_update_notifier: 'false',
  };
}
