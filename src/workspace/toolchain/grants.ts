// What a worker may run unasked. Each grant is a prefix, so none may end where any program could follow.
import path from 'node:path';
import type { Toolchain } from '../../core/model/toolchain';
import { type Conduct, conductOf, publishes } from './conduct';
import { besideVirtual, pythonOf } from './python';
import { makeTargets, memberScripts, namesOf, packageScripts, runWords, type Script } from './scripts';
import { declares, type Survey } from './survey';
import { kindOfName, type Tool, toolOf, TOOLS, wordsIn } from './tools';
import type { Member } from './workspaces';

/** Grants reach an agent on its command line, which is short on Windows. */
const MOST_FOR_MEMBERS = 120;
const PACKAGES: Record<string, string | undefined> = {
  tsc: 'typescript',
  biome: '@biomejs/biome',
  playwright: '@playwright/test',
};

/** `checks` is what the project's and the run's checks do: their tools are granted too. */
export async function grantsOf(survey: Survey, checks: Conduct[]): Promise<Pick<Toolchain, 'scripts' | 'grants'>> {
  const [targets, inPackages] = [
    await makeTargets(survey),
    [...packageScripts(survey), ...(await memberScripts(survey))],
  ];
  const judged = await Promise.all(
    [...targets, ...inPackages].map(async (script) => ({ script, conduct: await conductOf(script.command, survey) })),
  );
  // More arguments can turn a script of the top into a member's of the same name, so one that publishes bars them all.
  const keyOf = (script: Script): string => `${targets.includes(script)} ${script.name}`;
  const barred = new Set(judged.filter(({ conduct }) => publishes(conduct)).map(({ script }) => keyOf(script)));
  const safe = judged.filter(({ script }) => !barred.has(keyOf(script)));
  const granted = safe.filter(({ script, conduct }) => isGranted(script) && !passesOnArguments(conduct));

  const spellings = ({ script }: { script: Script }): string[][] =>
    targets.includes(script)
      ? [script.command]
      : [script.command, ...runWords(survey, script.name).map((words) => [survey.manager, ...words])];
  const names = granted.filter(({ script }) => !targets.includes(script)).map(({ script }) => script.name);
  const forMembers = [...new Set(names)]
    .sort((a, b) => Number(b === 'test') - Number(a === 'test') || a.length - b.length)
    .flatMap((name) => memberSpellings(survey, name))
    .slice(0, MOST_FOR_MEMBERS);
  const steps = [...checks, ...granted.map(({ conduct }) => conduct)].flatMap((conduct) => conduct.steps);
  const seen = new Set(steps.map(({ words }) => toolOf(words)));
  const tools = await Promise.all(
    TOOLS.filter((tool) => seen.has(tool) || comesWith(tool, seen, survey)).map((tool) => toolSpellings(tool, survey)),
  );
  return {
    scripts: distinct([...safe.flatMap(spellings), ...forMembers]),
    grants: distinct([...granted.flatMap(spellings), ...tools.flat(), ...forMembers]),
  };
}

function isGranted({ name }: Script): boolean {
  const isOther = wordsIn(name).some((word) => /^(?:watch|dev|serve|start|install|db|clean)$/.test(word));
  return kindOfName(name) !== null && !isOther;
}

/** A script that ends in a bare interpreter would run whatever it is given. */
function passesOnArguments({ steps }: Conduct): boolean {
  const last = steps.at(-1)?.words.filter((word) => !word.startsWith('-') || word === '--test') ?? [];
  return /^(?:node|tsx|ts-node|python[\d.]*|(?:ba|z)?sh|npx|env|cross-env|npm|pnpm|yarn|bun)(?: run| exec)?$/.test(
    last.join(' '),
  );
}

function memberSpellings(survey: Survey, name: string): string[][] {
  const { manager, members, folder } = survey;
  const having = members.filter((member) => namesOf(member).includes(name));
  const place = (member: Member): string => path.posix.relative(folder, member.folder);
  const selections = having.flatMap((member): string[][] => {
    const own = member.manifest.name || `./${place(member)}`;
    if (manager === 'npm') return [['-w', own]];
    return manager === 'yarn' ? [['workspace', own]] : [['--filter', own]];
  });
  const all = manager === 'pnpm' && having.length > 0 ? [['-r']] : [];
  return [...all, ...selections].flatMap((selection) =>
    runWords(survey, name).map((words) => [manager, ...selection, ...words]),
  );
}

/** A tool that no script names may still be part of the language, of a tool that is used, or of the dependencies. */
function comesWith({ name, ecosystem }: Tool, seen: Set<Tool | undefined>, survey: Survey): boolean {
  const [program = ''] = name.split(' ');
  if (ecosystem === 'js') return declares(survey, PACKAGES[program] ?? program, survey.members);
  if (ecosystem === 'python') return [...seen].some((tool) => tool?.name.startsWith(`${program} `));
  return survey.names.includes(ecosystem === 'go' ? 'go.mod' : 'Cargo.toml') && /^(?:go|gofmt|cargo)$/.test(program);
}

async function toolSpellings({ name, ecosystem }: Tool, survey: Survey): Promise<string[][]> {
  const words = name.split(' ');
  const [program = '', ...rest] = words;
  if (ecosystem === 'python') {
    const python = await pythonOf(survey);
    const managed = python.manager ? [[python.manager, 'run']] : [];
    const pythons = [
      ['python'],
      ['python3'],
      ...(python.virtual ? [[python.virtual]] : []),
      ...managed.map((run) => [...run, 'python']),
    ];
    const own = besideVirtual(python, program);
    const asProgram = [words, ...(own ? [[own, ...rest]] : []), ...managed.map((run) => [...run, ...words])];
    return [...(program === 'unittest' ? [] : asProgram), ...pythons.map((start) => [...start, '-m', ...words])];
  }
  if (ecosystem !== 'js' || program === 'node' || program === 'bun') return [words];
  const runners = { npm: [], pnpm: [['pnpm', 'exec'], ['pnpm']], yarn: [['yarn']], bun: [['bunx']] }[survey.manager];
  // `pnpm tsc` would run a script of that name, which has been judged for itself.
  const isScript = [survey.own, ...survey.members].some((member) => namesOf(member).includes(program));
  return [['npx'], ...runners.filter((runner) => !isScript || runner.length > 1)].map((runner) => [
    ...runner,
    ...words,
  ]);
}

function distinct(commands: string[][]): string[][] {
  return [...new Map(commands.map((command) => [command.join('\0'), command])).values()];
}
