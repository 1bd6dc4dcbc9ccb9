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
import { type Invocation, programOf } from './invocations';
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
  leaves: Invocation[];
}

/** Cheapest first. `running` is what runs anyway, and is not run a second time. */
export async function detectExtras(survey: Survey, running: Conduct[]): Promise<CommandCheck[]> {
  const covered = running.flatMap(({ leaves, steps }) => [...leaves, ...steps.filter(({ words }) => toolOf(words))]);
  const found: Extra[] = [];
  /** Whether the command's work is now seen to. `promised` is the kind that a plain name has vouched for. */
  const take = async (command: string[], promised: ExtraKind | null): Promise<boolean> => {
    const conduct = await conductOf(command, survey);
    const { leaves } = conduct;
    const fresh = leaves.filter(
      (leaf) => !covered.some((one) => isSame(one, leaf) || (!promised && doesJobOf(one, leaf))),
    );
    if (fresh.length === 0) return leaves.length > 0;
    const kind = promised ?? (leaves.every(kindOf) ? kindOf(fresh[0]) : undefined);
    if (kind === undefined || !(await isFit(conduct, survey))) return false;
    covered.push(...leaves);
    found.push({ kind, command, leaves });
    return true;
  };

  const [targets, own, members, hooks] = [
    await makeTargets(survey),
    packageScripts(survey),
    await memberScripts(survey),
    await localHooks(survey),
  ];
  for (const [kind, pattern] of Object.entries(PLAIN_NAMES) as [ExtraKind, RegExp][]) {
    for (const scripts of [targets, [...own, ...members], hooks]) {
      for (const { name, command } of scripts)
        if (pattern.test(wordsIn(name).join(' ')) && (await take(command, kind))) break;
    }
  }
  for (const { command } of [targets, own, members, hooks].flatMap(likelyAmong)) await take(command, null);
  for (const script of likelyAmong(own)) for (const form of await checkingForms(script, survey)) await take(form, null);
  for (const command of await conventionalCommands(survey)) await take(command, null);

  const all = found.flatMap(({ leaves }) => leaves);
  return named(found.filter(({ leaves }) => !leaves.every((leaf) => all.some((one) => isWider(one, leaf)))));
}

/** A short name is more likely to be the whole of its kind. */
function likelyAmong(scripts: Script[]): Script[] {
  return scripts
    .filter(({ name }) => EXTRA_KINDS.some((kind) => kind === kindOfName(name)))
    .sort((a, b) => a.name.length - b.name.length);
}

function kindOf(leaf: Invocation | undefined): ExtraKind | undefined {
  const { words = [], script = '' } = leaf ?? {};
  const kind = toolOf(words)?.kind ?? (words.includes('--check') ? kindOfName(script) : null);
  return EXTRA_KINDS.find((one) => one === kind);
}

function isSame(one: Invocation, other: Invocation): boolean {
  return one.cwd === other.cwd && one.words.join() === other.words.join();
}

/** It runs the same tool, if perhaps on other files. */
function doesJobOf(running: Invocation, leaf: Invocation): boolean {
  const jobOf = ({ words }: Invocation): string | undefined =>
    words.some((word) => word.startsWith('--typecheck'))
      ? 'tsc'
      : toolOf(words)?.name.replace(/^(?:vue-tsc|tsgo)$/, 'tsc');
  return (jobOf(leaf) !== undefined && jobOf(running) === jobOf(leaf)) || isWider(running, leaf);
}

function isWider(one: Invocation, other: Invocation): boolean {
  return /^biome (?:check|ci) biome (?:lint|format)$/.test(
    `${toolOf(one.words)?.name ?? ''} ${toolOf(other.words)?.name ?? ''}`,
  );
}

async function isFit(conduct: Conduct, survey: Survey): Promise<boolean> {
  const hasUnknownWords = conduct.leaves.some(
    ({ words }) => !toolOf(words) && words.some((word) => word.includes('$')),
  );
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
    ({ kind, command, leaves }) => {
      const label = (toolOf(leaves[0]?.words ?? [])?.name ?? programOf(command)).replace(/ .*/, '');
      const id =
        [kind, `${kind}-${label.replace(`-${kind}`, '')}`].find((one) => !taken.has(one)) ?? `${kind}-${taken.size}`;
      taken.add(id);
      return commandCheck(id, command);
    },
  );
}
