// Finds the tests that a project already has. Nothing is run.
import path from 'node:path';
import { commandCheck, type CommandCheck } from '../../core/contract/contract';
import type { Environment } from '../../system/process';
import { findProgram } from '../../system/programs';
import { conductOf } from './conduct';
import { namesIn, textOf } from './disk';
import { PYTHON_MANIFESTS, pythonOf } from './python';
import { makeTargets, memberScripts, packageScripts } from './scripts';
import type { Survey } from './survey';

type Detector = (survey: Survey) => Promise<string[] | null> | string[] | null;

const DETECTORS: Record<string, Detector> = {
  js: packageTests,
  python: pythonTests,
  cargo: ({ names }) => (names.includes('Cargo.toml') ? ['cargo', 'test'] : null),
  go: ({ names }) => (names.includes('go.mod') ? ['go', 'test', './...'] : null),
  maven: ({ names }) => (names.includes('pom.xml') ? [wrapper(names, 'mvnw', '.cmd') ?? 'mvn', '-B', 'test'] : null),
  gradle: ({ names }) =>
    names.some((name) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(name))
      ? [wrapper(names, 'gradlew', '.bat') ?? 'gradle', 'test']
      : null,
  dotnet: ({ names }) => {
    const target =
      names.find((name) => /\.slnx?$/.test(name)) ?? names.find((name) => /\.(?:cs|fs|vb)proj$/.test(name));
    return target === undefined ? null : ['dotnet', 'test', target];
  },
};

/**
 * One check for each ecosystem in the project folder. A Makefile's test target is the project's own word on how it is
 * tested, so it stands in for the conventional commands, which would run the same tests again.
 */
export async function detectTests(survey: Survey): Promise<CommandCheck[]> {
  const make = await makeTests(survey);
  const detectors = make ? { js: make.runsPackage ? () => null : packageTests, make: () => make.command } : DETECTORS;
  const found: CommandCheck[] = [];
  for (const [name, detect] of Object.entries(detectors)) {
    const command = await detect(survey);
    if (command) found.push(commandCheck(`${name}-tests`, command));
  }
  return found.length === 1 ? found.map((check) => ({ ...check, id: 'tests' })) : found;
}

async function packageTests(survey: Survey): Promise<string[] | null> {
  const scripts = [...packageScripts(survey), ...(await memberScripts(survey))];
  return scripts.find(({ name }) => name === 'test')?.command ?? null;
}

async function makeTests(survey: Survey): Promise<{ command: string[]; runsPackage: boolean } | null> {
  const targets = await makeTargets(survey);
  const [target] = ['test', 'tests', 'check'].flatMap((wanted) => targets.filter(({ name }) => name === wanted));
  if (target === undefined) return null;
  const { steps } = await conductOf(target.command, survey);
  const runsPackage = steps.some(({ words }) => /^(?:npm|pnpm|yarn|bun) (?:\S+ )*test\b/.test(words.join(' ')));
  return { command: target.command, runsPackage };
}

const PYTHON_TEST = /^test.*\.py$|_test\.py$/;

async function pythonTests(survey: Survey): Promise<string[] | null> {
  const { here, names, env } = survey;
  const tests = await pythonTestFolder(here);
  const texts = await Promise.all(
    names.filter((name) => PYTHON_MANIFESTS.test(name)).map((name) => textOf(path.join(here, name))),
  );
  const namesPytest =
    names.includes('pytest.ini') || names.includes('conftest.py') || texts.some((text) => text?.includes('pytest'));
  if (!namesPytest && tests === null) return null;

  const { manager, virtual, system } = await pythonOf(survey);
  const python = manager ? [manager, 'run', 'python'] : [virtual ?? system];
  if (!namesPytest && tests?.plainUnittest) {
    return [...python, '-m', 'unittest', 'discover', ...(tests.isPackage ? [] : ['-s', tests.folder])];
  }
  const onlyAsProgram = python[0]?.startsWith('python') && !(await sitsBesidePython(here, python[0], env));
  return onlyAsProgram ? ['pytest'] : [...python, '-m', 'pytest'];
}

/** False when pytest was installed apart from the Python on the PATH, by pipx for one, which then cannot import it. */
async function sitsBesidePython(here: string, python: string, env: Environment): Promise<boolean> {
  const [pytestPath, pythonPath] = await Promise.all(['pytest', python].map((name) => findProgram(name, here, env)));
  return !pytestPath || !pythonPath || path.dirname(pytestPath) === path.dirname(pythonPath);
}

async function pythonTestFolder(
  here: string,
): Promise<{ folder: string; isPackage: boolean; plainUnittest: boolean } | null> {
  for (const folder of ['tests', 'test', '.']) {
    const names = await namesIn(path.join(here, folder));
    const tests = names.filter((name) => PYTHON_TEST.test(name));
    const nested = tests.length > 0 || folder === '.' ? [] : await namesIn(path.join(here, folder), true);
    if (tests.length === 0 && !nested.some((name) => PYTHON_TEST.test(path.basename(name)))) continue;
    const texts = await Promise.all(tests.slice(0, 20).map((name) => textOf(path.join(here, folder, name))));
    const isUnittest = (text: string | null): boolean =>
      /TestCase\b/.test(text ?? '') && !/pytest|^def test/m.test(text ?? '');
    return {
      folder,
      isPackage: folder === '.' || names.includes('__init__.py'),
      plainUnittest: texts.length > 0 && texts.every(isUnittest) && tests.every((name) => name.startsWith('test')),
    };
  }
  return null;
}

function wrapper(names: string[], name: string, windowsSuffix: string): string | null {
  const file = process.platform === 'win32' ? name + windowsSuffix : name;
  return names.includes(file) ? `./${file}` : null;
}
