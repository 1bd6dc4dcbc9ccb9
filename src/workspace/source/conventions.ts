// What a file is, by its name alone.
import path from 'node:path';
import { EXAMINERS, type Examiner } from './examiners';
import { languageOf } from './languages';

const VENDORED = /(?:^|\/)(?:node_modules|vendor|third_party|\.?venv|site-packages)\//;
const TEST_FOLDER =
  /(?:^|\/)(?:[Tt]ests?|spec|e2e|cypress|testdata|__(?:tests?|snapshots|mocks|fixtures)__|(?:integration|unit)[_-]?[Tt]ests?|androidTest|[^/]+\.\w*Tests?)\//;
const TEST_NAME =
  /[._-](?:test|spec)\.(?:[cm]?[jt]sx?|py|go|rb|exs|dart|c|cc|cpp|sh)$|\.(?:test-d|cy)\.[jt]sx?$|^test[_-].*\.(?:[cm]?[jt]s|py|rb|c|cc|cpp|sh)$|^tests?\.(?:[cm]?[jt]s|py|rs|sh)$|(?:Tests?|[a-z]IT)\.(?:java|kt|scala|cs|php|swift)$|\.(?:snap|snapshot|bats)$/;

/** Files that a runner picks up unasked, so that a new one changes what the old tests do. */
const RUNNER_CONFIGURATION = new RegExp(
  `^(?:${[
    /(?:jest|vitest|vite|playwright|cypress|ava|karma|wdio|babel|nyc)\.(?:[\w-]+\.)?(?:config|conf|setup|workspace)\.\w+/,
    /\.(?:mocha|nyc|c8|tap|babel|npm|coverage)rc(?:\.\w+)?|mocha\.opts|jasmine\.json|bunfig\.toml|setupTests\.\w+/,
    /\.?pytest\.(?:ini|toml)|tox\.ini|(?:conftest|noxfile|sitecustomize|usercustomize|pytest|unittest)\.py/,
    /\.rspec|Rakefile|phpunit\.xml(?:\.dist)?|.*\.runsettings|junit-platform\.properties|testng\.xml|maven\.config/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})$`,
);
const CONFIGURATION_PATH =
  /(?:^|\/)(?:\.cargo\/config(?:\.toml)?|\.config\/nextest\.toml|(?:py|unit)test\/__main__\.py)$/;
const BUILD_FILE = /^(?:GNUmakefile|[Mm]akefile|.*\.mk|\.?[Jj]ustfile|Taskfile\.ya?ml)$/;

const DOCUMENTATION =
  /\.(?:mdx?|markdown|rst|adoc)$|(?:^|\/)(?:README|CHANGELOG|CHANGES|HISTORY|NEWS|LICEN[CS]E|NOTICE|AUTHORS|CONTRIBUTORS|COPYING)(?:\.txt)?$|^(?:docs?|man)\//;
const SETTING =
  /(?:^|\/)(?:\.[^/]+|(?:package|composer|deno|jsr|turbo|nx|lerna|renovate|[jt]sconfig[^/]*)\.jsonc?|[^/]+[.-]lock(?:b|\.json|\.yaml)?|pnpm-workspace\.yaml|[^/]+\.config\.\w+|(?:pyproject|Cargo|rustfmt|rust-toolchain)\.toml|setup\.(?:cfg|py)|requirements[^/]*\.txt|go\.(?:mod|sum|work)|Gemfile|Pipfile|pom\.xml|[^/]+\.gradle(?:\.kts)?|[^/]+proj)$|^\.[^/]+\//;
/** Expected results that lie outside a folder of tests. Code in such a folder may well be the product's. */
const EXPECTED_RESULTS =
  /(?:^|\/)(?:(?:test[_-]?)?fixtures?|goldens?|snapshots|test[_-]data)\/|\.(?:golden|expected|approved)(?:\.\w+)?$/;

export type FileRole = 'test' | 'setting' | 'documentation' | 'source';

/** `file` is relative to the project folder. A Rust file is source, though it may hold tests too. */
export function roleOf(file: string): FileRole {
  const name = path.posix.basename(file);
  if (isTest(file) || /^(?:conftest\.py|setupTests\.\w+|(?:jest|vitest)\.setup\.\w+)$/.test(name)) return 'test';
  const configures = [RUNNER_CONFIGURATION, BUILD_FILE, ...EXAMINERS.flatMap(({ settings }) => settings ?? [])];
  if (SETTING.test(file) || configures.some((pattern) => pattern.test(name))) return 'setting';
  return DOCUMENTATION.test(file) ? 'documentation' : 'source';
}

/** A runner would look for tests in it. `file` is relative to the project folder. */
export function isCollected(file: string): boolean {
  return (
    !isVendored(file) && (isTest(file) || file.endsWith('.rs')) && (languageOf(file)?.collected.test(file) ?? false)
  );
}

/** Code that serves the project's makers, and is no part of what its tests judge. */
export function isAuxiliary(file: string): boolean {
  return /^(?:(?:packages|apps)\/[^/]+\/)?(?:scripts?|tools?|examples?|bench(?:es|marks?)?|playgrounds?|demos?)\/|\.(?:bench|stories|min|d)\.\w+$/.test(
    file,
  );
}

export function isVendored(file: string): boolean {
  return VENDORED.test(file);
}

/** A test, or a helper, fixture or snapshot of one. `file` is relative to the project folder. */
export function isTest(file: string): boolean {
  if (TEST_FOLDER.test(file) || TEST_NAME.test(path.posix.basename(file))) return true;
  return EXPECTED_RESULTS.test(file) && (languageOf(file) === null || /^(?:test[_-]?)?fixtures?\//.test(file));
}

/** A tool's settings define a check only in a project whose checks run it. */
export function isConfiguration(file: string, tools: readonly Examiner[]): boolean {
  const name = path.posix.basename(file);
  return (
    RUNNER_CONFIGURATION.test(name) ||
    CONFIGURATION_PATH.test(file) ||
    tools.some(({ settings }) => settings?.test(name))
  );
}

/** Configuration without which its tool does not run at all, so that a first one is no shortcut. */
export function isBuildFile(file: string, tools: readonly Examiner[]): boolean {
  const name = path.posix.basename(file);
  return BUILD_FILE.test(name) || tools.some(({ required }) => required?.test(name));
}
