// Finds the type check, linter and format check that go beside a project's tests. Nothing is run.
import { commandCheck, type CommandCheck } from '../../core/contract/contract';
import {
  CHANGING_FLAG,
  type Conduct,
  conductOf,
  downloads,
  isCompiler,
  onlyExamines,
  publishes,
  watches,
} from './conduct';
import { conventionalCommands, localHooks } from './conventions';
import type { Invocation } from './invocations';
import { makeTargets, memberScripts, packageScripts, type Script, toolRunner } from './scripts';
import type { Survey } from './survey';
import { CHECKING_FLAGS, EXTRA_KINDS, type ExtraKind, kindOfName, toolOf, wordsIn } from './tools';

/** Names that say enough, whatever the script runs. Under any other, only tools that Belay knows are believed. */
const PLAIN_NAMES: Record<ExtraKind, RegExp> = {
  lint: /^(?:(?:check|test|ci) )?lint(?: check| ci)?$/,
  types: /^(?:type ?check|(?:check|test|lint|ci) (?:types?|typecheck)|types check)$/,
  format: /^(?:(?:format|fmt|prettier) (?:check|ci)|(?:check|test|lint|ci) (?:format|formatting|fmt|prettier))$/,
};

interface Extra {
  kind: ExtraKind;
  command: string[];
  /** Tells it from another of its kind. */
  label: string;
}

/** Cheapest first. `running` is what runs anyway, and is not run a second time. */
export async function detectExtras(survey: Survey, running: Conduct[]): Promise<CommandCheck[]> {
  const covered = running.flatMap(({ leaves, steps }) => [...leaves, ...steps.filter(({ words }) => toolOf(words))]);
  const found: Extra[] = [];
  const consider = async (command: string[], promised: ExtraKind | null): Promise<void> => {
    const conduct = await conductOf(command, survey);
    const fresh = conduct.leaves.filter((leaf) => !covered.some((one) => covers(one, leaf, promised !== null)));
    const tool = fresh.map(({ words }) => toolOf(words)).find(Boolean);
    const kind = promised ?? EXTRA_KINDS.find((one) => one === tool?.kind);
    const isKnown = conduct.leaves.every(({ words }) => toolOf(words));
    if (kind === undefined || fresh.length === 0 || (promised === null && !isKnown)) return;
    if (!(await isFit(conduct, survey))) return;
    covered.push(...conduct.leaves);
    found.push({ kind, command, label: tool?.name.replace(/ .*/, '') ?? command[0] ?? '' });
  };

  const own = [...(await makeTargets(survey)), ...packageScripts(survey)].filter(isOfExtraKind);
  const others = [...(await memberScripts(survey)), ...(await localHooks(survey))].filter(isOfExtraKind);
  for (const [kind, pattern] of Object.entries(PLAIN_NAMES) as [ExtraKind, RegExp][]) {
    const isPlain = ({ name }: Script): boolean => pattern.test(wordsIn(name).join(' '));
    for (const { command } of [...own.filter(isPlain), ...others.filter(isPlain)]) {
      const isServed = found.some((one) => one.kind === kind && one.command[0] === command[0]);
      if (!isServed) await consider(command, kind);
    }
  }
  const byBrevity = (scripts: Script[]): Script[] => scripts.toSorted((a, b) => a.name.length - b.name.length);
  for (const { command } of [...byBrevity(own), ...byBrevity(others)]) await consider(command, null);
  for (const script of byBrevity(own))
    for (const form of await checkingForms(script, survey)) await consider(form, null);
  for (const command of await conventionalCommands(survey)) await consider(command, null);
  return named(found);
}

function isOfExtraKind({ name }: Script): boolean {
  return EXTRA_KINDS.some((kind) => kind === kindOfName(name));
}

/** A script that the project names plainly may run the same tool on other files. Any other must bring a new tool. */
function covers(running: Invocation, leaf: Invocation, exactly: boolean): boolean {
  const jobOf = ({ words }: Invocation): string | undefined =>
    words.includes('--typecheck') ? 'tsc' : toolOf(words)?.name.replace(/^(?:vue-tsc|tsgo)$/, 'tsc');
  const [done, job] = [jobOf(running), jobOf(leaf)];
  if (exactly || job === undefined) return running.cwd === leaf.cwd && running.words.join() === leaf.words.join();
  return done === job || (/^biome (?:check|ci)$/.test(done ?? '') && job.startsWith('biome'));
}

async function isFit(conduct: Conduct, survey: Survey): Promise<boolean> {
  const hasUnknownWords = conduct.leaves.some(({ words }) => words[0]?.includes('$'));
  return (
    !hasUnknownWords && !watches(conduct) && !downloads(conduct) && !publishes(conduct) && onlyExamines(conduct, survey)
  );
}

/** For a script that mends what it finds, such as `prettier --write .`, the same tools told only to look. */
async function checkingForms({ command }: Script, survey: Survey): Promise<string[][]> {
  return (await conductOf(command, survey)).leaves.flatMap(({ words, cwd }) => {
    const tool = toolOf(words);
    if (tool?.ecosystem !== 'js' || cwd !== survey.folder || words.some((word) => /[$<>`]|^(?:-b|--build)$/.test(word)))
      return [];
    const kept = words.slice(1).filter((word) => !CHANGING_FLAG.test(word) && !/^(?:-w|--unsafe)$/.test(word));
    const flags = isCompiler(tool.name) ? ['--noEmit'] : (CHECKING_FLAGS[tool.name] ?? []);
    const added = flags.some((flag) => kept.includes(flag)) ? [] : flags.slice(0, 1);
    return [[...toolRunner(survey), tool.name.replace(/ .*/, ''), ...kept, ...added]];
  });
}

function named(extras: Extra[]): CommandCheck[] {
  const taken = new Set<string>();
  return EXTRA_KINDS.flatMap((kind) => extras.filter((extra) => extra.kind === kind)).map(
    ({ kind, label, command }) => {
      const id = [kind, `${kind}-${label}`].find((one) => !taken.has(one)) ?? `${kind}-${taken.size}`;
      taken.add(id);
      return commandCheck(id, command);
    },
  );
}
