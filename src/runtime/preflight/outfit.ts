// How a project is checked and built: as its configuration says, or else as its own files suggest.
import { commandLine } from '../../core/base/text';
import { type Check, isRunnable, type RunnableCheck } from '../../core/contract/contract';
import type { Setup } from '../../core/model/setup';
import type { Toolchain } from '../../core/model/toolchain';
import type { Config } from '../../formats/config';
import { findProgram } from '../../system/programs';
import { whyCannotStart } from '../../workspace/checks/startable';
import { type Build, neededBuild, runsBuild } from '../../workspace/toolchain/build';
import { type Conduct, conductOf } from '../../workspace/toolchain/conduct';
import { detectTests } from '../../workspace/toolchain/detect';
import { detectExtras } from '../../workspace/toolchain/extras';
import { grantsOf } from '../../workspace/toolchain/grants';
import { missingToolOf } from '../../workspace/toolchain/missing-tools';
import { type Survey, surveyOf } from '../../workspace/toolchain/survey';
import type { Where } from './roles';

export interface Outfit {
  /** Every check that is configured or detected, in the order in which they run. */
  all: Check[];
  /** Those that are not left out. */
  checks: Check[];
  /** The ids of the extras among `all`. */
  extras: string[];
  leftOut: { check: RunnableCheck; why: string }[];
  /** What `checks` need. */
  prepare: string[][];
  /** The build that the code needs, whether or not a check runs it. */
  build: Build | null;
  survey: Survey;
}

export async function outfitOf({ root, folder, host }: Where, config: Config): Promise<Outfit> {
  const survey = await surveyOf(root, folder, host.env);
  const isConfigured = config.checks.length > 0;
  const main = isConfigured ? config.checks : await detectTests(survey);
  const running = await conductsOf(main, survey);
  const build = (await findProgram('git', root, host.env)) === null ? null : await neededBuild(survey, running);
  const prepare = await prepareFor(running, { build, survey }, config);

  const preparing = await Promise.all(prepare.map((command) => conductOf(command, survey)));
  const found = isConfigured ? [] : await detectExtras(survey, [...running, ...preparing]);
  // Where it is the tests that build, a type check or a linter that ran before them would read stale output.
  const testsBuild = build !== null && prepare.length === 0 && running.some((check) => runsBuild(check, build));
  const waits = ({ id }: Check): boolean => testsBuild && !id.startsWith('format');
  const all = [...found.filter((check) => !waits(check)), ...main, ...found.filter(waits)];
  const extras = isConfigured ? config.extras : found.map(({ id }) => id);

  const leftOut: Outfit['leftOut'] = [];
  for (const check of all.filter(isRunnable).filter(({ id }) => extras.includes(id))) {
    const why = await whyLeftOut(check, survey);
    if (why !== null) leftOut.push({ check, why });
  }
  const checks = all.filter((check) => !leftOut.some((one) => one.check === check));
  return { all, checks, extras, leftOut, prepare, build, survey };
}

/** The same for one run, in which the person's checks or a contract's may have replaced the project's. */
export async function equip(
  outfit: Outfit,
  config: Config,
  {
    givenChecks,
    projectChecks,
    source,
    isTaskList,
  }: Pick<Setup, 'givenChecks' | 'projectChecks' | 'source' | 'isTaskList'>,
): Promise<{ toolchain: Toolchain; prepare: string[][] }> {
  const isReplaced = givenChecks.length > 0 || (source !== null && !isTaskList);
  const [given, own] = await Promise.all([
    conductsOf(givenChecks, outfit.survey),
    conductsOf(outfit.all, outfit.survey),
  ]);
  const notices = outfit.leftOut.map(
    ({ check, why }) => `The check ${check.id} (${commandLine(check.command)}) is left out: ${why}`,
  );
  return {
    toolchain: {
      extras: projectChecks.map(({ id }) => id).filter((id) => outfit.extras.includes(id)),
      leftOut: isReplaced ? [] : notices,
      ...(await grantsOf(outfit.survey, [...given, ...own])),
    },
    prepare: isReplaced ? await prepareFor(given, outfit, config) : outfit.prepare,
  };
}

/** A detected build that cannot start would fail every check, also those that do not need it. */
async function prepareFor(
  checks: Conduct[],
  { build, survey }: Pick<Outfit, 'build' | 'survey'>,
  config: Config,
): Promise<string[][]> {
  if (config.prepare !== null) return config.prepare;
  if (build === null || checks.some((check) => runsBuild(check, build))) return [];
  const canStart = config.setup.length > 0 || (await missingToolOf(build.command, '.', survey)) === null;
  return canStart ? [build.command] : [];
}

function conductsOf(checks: Check[], survey: Survey): Promise<Conduct[]> {
  return Promise.all(checks.filter(isRunnable).map(({ command, cwd }) => conductOf(command, survey, cwd)));
}

async function whyLeftOut(check: RunnableCheck, survey: Survey): Promise<string | null> {
  const missing = await missingToolOf(check.command, check.cwd, survey);
  return missing === null
    ? whyCannotStart(check, survey.here, survey.env)
    : `"${missing}" is not installed. Install it, and later runs will use it.`;
}
