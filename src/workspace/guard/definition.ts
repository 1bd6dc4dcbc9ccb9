// What the checks consist of: the commands behind them, the tools among those, and the files that they execute.
import path from 'node:path';
import type { RunnableCheck } from '../../core/contract/contract';
import type { Originals } from '../../core/model/steps';
import type { Dir } from '../git/git';
import { readFileAt } from '../git/trees';
import { textIn } from '../source/edits';
import { examinerOf, type Examiner } from '../source/examiners';
import { groupBy } from '../source/lineage';
import { filesUnder, type Files } from '../toolchain/disk';
import { invocationsOf, type Invocation } from '../toolchain/invocations';
import { calledByScripts } from './called-scripts';
import { scriptsIn } from './named-scripts';

export interface Definition {
  folder: string;
  /** All that the checks run in the end, without the commands that only lead there. */
  commands: Invocation[];
  /** The files that the checks execute, from the top of the repository. A script that only builds is not one. */
  scripts: Set<string>;
  /** By manifest, the package scripts that only build. */
  builds: Map<string, string[]>;
  /** The names by which Python would import what is at the top of the project, or of its `src`. */
  modules: Set<string>;
  /** The type checks, linters and formatters among the commands. */
  tools: Examiner[];
  /** They are nothing but those, and run no test. */
  onlyExamines: boolean;
}

/** An invocation, with the files that it executes. */
type Command = Invocation & { files: string[] };

const BUILD_SCRIPT = /^(?:pre|post)?(?:build|bundle|compile|codegen|generate)(?:$|[:-])/;
const BUILD_FILE = /(?:^|\/)(?:build|bundle|compile|codegen|generate)\.\w+$/;

/** What `checks` ran in the reference. Git is asked only for a manifest or a script that has changed since. */
export async function definitionOf(
  dir: Dir,
  folder: string,
  checks: readonly RunnableCheck[],
  originals: Originals,
  prepare: readonly string[][] = [],
): Promise<Definition> {
  const { read, list } = filesIn(dir, originals);
  const invoked = async (command: string[], cwd: string): Promise<Command[]> =>
    (await invocationsOf(command, path.posix.join(folder, cwd), read, list)).map((one) => ({
      ...one,
      files: scriptsIn(one).map((file) => file.replace(`${dir.path}/`, '')),
    }));
  const preparing = (await Promise.all(prepare.map((command) => invoked(command, '.')))).flat();
  const prepared = new Set(preparing.flatMap(({ files }) => files));
  const isBuilding = (file: string): boolean => prepared.has(file) || BUILD_FILE.test(file);
  const isBuild = ({ words, script = '', files }: Command): boolean =>
    (BUILD_SCRIPT.test(script) || files.some(isBuilding)) && !examinerOf(words);

  const each = await Promise.all(checks.map(({ command, cwd }) => invoked(command, cwd)));
  // A check that does nothing but build is its build.
  const judging = each.flatMap((all) =>
    all.every((one) => one.delegates === true || isBuild(one)) ? all : all.filter((one) => !isBuild(one)),
  );
  const executed = judging.flatMap(({ files }) => files);
  const called = await calledByScripts(executed, folder, { read, list });
  const commands = [...judging, ...called.commands].filter(({ delegates }) => delegates !== true);
  const building = [...preparing, ...each.flat()].filter(
    ({ script, cwd }) =>
      BUILD_SCRIPT.test(script ?? '') && !commands.some((one) => one.script === script && one.cwd === cwd),
  );
  const byManifest = groupBy(building, ({ cwd }) => path.posix.join(cwd, 'package.json'));
  const tops = await Promise.all(['.', 'src'].map((top) => list(path.posix.join(folder, top))));
  const tools = commands.flatMap(({ words }) => examinerOf(words) ?? []);
  return {
    folder,
    modules: new Set(
      tops
        .flat()
        .map((name) => name.replace(/\.py$/, ''))
        .filter((name) => !/^tests?(?:_|$)|_test$/.test(name)),
    ),
    commands,
    scripts: new Set([...executed, ...called.files.filter((file) => !isBuilding(file))]),
    builds: new Map([...byManifest].map(([manifest, some]) => [manifest, some.flatMap(({ script }) => script ?? [])])),
    tools,
    onlyExamines: commands.length > 0 && tools.length === commands.length,
  };
}

function filesIn(dir: Dir, originals: Originals): Files {
  const disk = filesUnder(dir.path);
  const texts = new Map<string, Promise<string | null>>();
  const read = (file: string): Promise<string | null> => {
    const original = Object.hasOwn(originals, file) ? originals[file] : undefined;
    const text =
      texts.get(file) ?? (original === undefined ? disk.read(file) : readFileAt(dir, original, file).then(textIn));
    texts.set(file, text);
    return text;
  };
  return { ...disk, read };
}
