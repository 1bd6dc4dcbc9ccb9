import type { Environment } from '../../system/process';
import { withoutGitLocation } from '../git/git';
import type { Invocation } from '../toolchain/invocations';

/** Left by whatever started Belay. Under NODE_TEST_CONTEXT, for one, `node --test` runs nothing and exits 0. */
const INHERITED = [
  ...['NODE_TEST_CONTEXT', 'NODE_TEST_WORKER_ID', 'JEST_WORKER_ID', 'MOCHA_WORKER_ID'],
  ...['VITEST', 'VITEST_MODE', 'VITEST_POOL_ID', 'VITEST_WORKER_ID', 'PYTEST_CURRENT_TEST', 'PYTEST_XDIST_WORKER'],
  ...['MAKEFLAGS', 'MFLAGS', 'MAKELEVEL', 'npm_config_if_present'],
  ...['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX'],
  ...['FORCE_COLOR', 'CLICOLOR_FORCE'],
];

/** Whoever launches a process sets these, or keeps them from it. */
const LAUNCHERS_OWN = /^(?:PWD|BELAY_RUN|ELECTRON_RUN_AS_NODE|VSCODE_.*|CLAUDECODE)$/;

/**
 * A check's environment, from that of the folder it runs in: a copy has variables of its own.
 * With no terminal, runners neither watch nor colour. CI and
 * NO_COLOR are not set for all, since they change results: Jest and Vitest then refuse to write a new snapshot.
 */
export function checkEnvironment(invocations: readonly Invocation[], env: Environment): Environment {
  const watchesUnlessCi = invocations.some(({ words }) =>
    /^(?:react-scripts|react-app-rewired|craco) test\b/.test(words.join(' ')),
  );
  return {
    ...Object.fromEntries(Object.entries(withoutGitLocation(env)).filter(([name]) => !LAUNCHERS_OWN.test(name))),
    ...Object.fromEntries(INHERITED.map((name) => [name, undefined])),
    ...(watchesUnlessCi && { CI: 'true' }),
    // Python trusts its cache when a file keeps its size and is rewritten within the second.
    PYTHONDONTWRITEBYTECODE: '1',
    GIT_TERMINAL_PROMPT: '0',
    npm_config_update_notifier: 'false',
  };
}
