// The project's own package scripts and make targets, and how each is called.
import path from 'node:path';
import { MAKEFILES, rulesOf } from './makefile';
import { isBuiltIn } from './script-calls';
import type { Survey } from './survey';
import { isPlaceholder } from './toolchains';
import { EXTRA_KINDS, kindOfName } from './tools';
import type { Member } from './workspaces';

export interface Script {
  name: string;
  /** The way in which Belay itself calls it. */
  command: string[];
}

export function packageScripts(survey: Survey): Script[] {
  return namesOf(survey.own).map((name) => ({ name, command: [survey.manager, ...runWords(survey, name)[0]] }));
}

export async function makeTargets({ names, text }: Survey): Promise<Script[]> {
  const file = MAKEFILES.find((name) => names.includes(name));
  const targets = [...rulesOf(file ? await text(file) : '').keys()];
  return targets.filter((name) => /^\w[\w-]*$/.test(name)).map((name) => ({ name, command: ['make', name] }));
}

/** For each name that members have a script of, one command that runs it in all of those. */
export async function memberScripts(survey: Survey): Promise<Script[]> {
  const names = [...new Set(survey.members.flatMap(namesOf))];
  return Promise.all(names.map(async (name) => ({ name, command: await inMembers(survey, name) })));
}

async function inMembers(survey: Survey, name: string): Promise<string[]> {
  const { manager, members, own, folder } = survey;
  const having = members.filter((member) => namesOf(member).includes(name));
  const hasPlaceholders = members.some((one) => !having.includes(one) && Object.hasOwn(one.manifest.scripts, name));
  const only = (flag: string, word: (member: Member) => string): string[] =>
    hasPlaceholders ? having.flatMap((member) => [flag, word(member)]) : [];
  const place = (member: Member): string => `./${path.posix.relative(folder, member.folder)}`;
  const words = name === 'test' ? [name] : ['run', name];
  // An extra may be held to its old complaints, and so has to list them all, whichever package fails first.
  const toTheEnd = EXTRA_KINDS.some((kind) => kind === kindOfName(name)) ? ['--no-bail'] : [];

  if (manager === 'pnpm') return ['pnpm', '-r', ...toTheEnd, ...only('--filter', place), ...words];
  if (own.manifest.workspaces === undefined) return [...toolRunner(survey), 'lerna', 'run', name];
  if (manager === 'bun')
    return ['bun', 'run', ...(hasPlaceholders ? only('--filter', place) : ['--filter', '*']), name];
  if (
    manager === 'yarn' &&
    (survey.names.includes('.yarnrc.yml') || /^__metadata:/m.test(await survey.text('yarn.lock')))
  ) {
    const included = only('--include', ({ manifest }) => manifest.name);
    return ['yarn', 'workspaces', 'foreach', '--all', '--topological-dev', ...included, 'run', name];
  }
  // Yarn 1 fails in a member that lacks the script, and npm reads the same workspaces.
  if (manager === 'yarn' && having.length === members.length) return ['yarn', 'workspaces', 'run', name];
  return ['npm', ...words, ...(hasPlaceholders ? only('-w', place) : ['--workspaces', '--if-present'])];
}

export function namesOf({ manifest }: Member): string[] {
  return Object.entries(manifest.scripts).flatMap(([name, script]) =>
    isPlaceholder(script) || !/^\w[\w:./-]*$/.test(name) ? [] : [name],
  );
}

/** What may follow the manager's name to run a script, the plainest first. */
export function runWords({ manager }: Survey, name: string): [string[], ...string[][]] {
  const long = ['run', name];
  if (manager === 'npm' ? name !== 'test' : isBuiltIn(manager, name)) return [long];
  return name === 'test' ? [[name], long] : [long, [name]];
}

/** What runs an installed tool, and never fetches one. */
export function toolRunner({ manager }: Survey): string[] {
  return { npm: ['npx', '--no-install'], pnpm: ['pnpm', 'exec'], yarn: ['yarn', 'run'], bun: ['bun', 'run'] }[manager];
}
