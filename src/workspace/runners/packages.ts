// The output of several packages' scripts in one stream, as pnpm, turbo, nx, lerna, yarn and concurrently print it.
import { captures, sections } from './report';

/** `[name] `, `[name]: `, `name: `, `name:script: ` or `folder script: `. */
const PREFIX = /^(?:➤ YN\d+: )?(?:\[([^\]]{1,200})\]:?|([@\w./:-]{0,200}[\w./](?: [\w:.-]{0,80}\w)?):)(?: |$)/;
/** Nx and Lerna print each package's output in one piece, unless they are asked to stream. */
const HEADING = /^> (?:nx run )?(\S+:\S+)(?: +\[.*\])? *$/gm;
const NX = /^ (?:NX|Lerna \(powered by Nx\)) {3}|^> {2}NX {3}/m;
const ORCHESTRATOR =
  /^Scope: |^\S+ \S+\$ |• Packages in scope|^lerna |^\[.*\]:? .*(?:exited with code|Process exited)/m;

export interface Part<T> {
  /** The package, as its prefix has it. */
  owner: string;
  /** Only pnpm names a package by its folder. */
  folder: string | null;
  text: string;
  found: T | null;
}

/**
 * Gathers each package's lines and reads them. Much else looks like a prefix, so lines stay in `rest` unless `read`
 * makes something of what is behind theirs.
 */
export function byPackage<T>(
  text: string,
  read: (text: string, folder: string | null) => T | null,
): { parts: Part<T>[]; rest: string } {
  const lines = text.split('\n').map((line) => {
    const [prefix = '', bracketed, bare] = PREFIX.exec(line) ?? [];
    return { line, label: bracketed ?? bare, behind: line.slice(prefix.length) };
  });
  const groups = new Map<string, string>();
  for (const { label, behind } of lines) if (label) groups.set(label, `${groups.get(label) ?? ''}${behind}\n`);

  const parts = new Map<string | undefined, Part<T>>();
  for (const [label, own] of groups) {
    const folder = /^(\S+) [a-z]\S*$/.exec(label)?.[1] ?? null;
    parts.set(label, { owner: folder ?? label, folder, text: own, found: read(own, folder) });
  }
  const rest = lines.flatMap(({ line, label }) => (parts.get(label)?.found ? [] : [line])).join('\n');
  if (!NX.test(text) || rest.search(HEADING) === -1) return { parts: [...parts.values()], rest };

  const headed = sections(rest, HEADING).map(({ groups: [owner = ''], body }): Part<T> => {
    return { owner, folder: null, text: body, found: read(body, null) };
  });
  return { parts: [...parts.values(), ...headed], rest: rest.slice(0, rest.search(HEADING)) };
}

/** pnpm's output, as that of each package that failed and then its own. How the packages interleave is chance. */
export function failedApart(text: string): string[] {
  const started = new Set(captures(text, /^(\S+) \S+\$ /gm));
  if (started.size === 0) return [text];
  const { parts, rest } = byPackage(text, (_, folder) => (folder !== null && started.has(folder) ? folder : null));
  const failed = parts.filter((part) => part.found !== null && hasFailed(part)).map((part) => part.text);
  return [...failed.sort(), rest.replace(/^\S+ \S+\$ .*/gm, '')];
}

export function isOrchestrated(text: string): boolean {
  return ORCHESTRATOR.test(text) || NX.test(text);
}

export function hasFailed({ text }: Part<unknown>): boolean {
  return /^(?:Failed$|npm (?:error|ERR!) |\s*ELIFECYCLE|ERROR: command finished)|exit(?:ed with)? code [1-9]/m.test(
    text,
  );
}

/** One package's failure kept others from starting or finishing. */
export function stoppedEarly(text: string): boolean {
  if (text.includes('ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL')) {
    const chosen = Number(/^Scope: (?:all )?(\d+)/m.exec(text)?.[1] ?? 0);
    return captures(text, /^\S+ \S+: (Done|Failed)$/gm).length < chosen;
  }
  const [, successful, total] = /^ *Tasks: +(\d+) successful, (\d+) total/m.exec(text) ?? [];
  const failed = /^Failed: +(.*)/m.exec(text)?.[1]?.split(',').length ?? 0;
  if (total !== undefined) return Number(successful) + failed < Number(total);
  return /^ *Tasks not run because|^lerna ERR! |^--> Sending SIG|^yarn workspaces v1[^]*^error Command failed|The command failed (?:for|in) workspace/m.test(
    text,
  );
}

/** Turbo may keep quiet about the packages that passed, or that it has in its cache. */
export function hidesOutput(text: string): boolean {
  const tasks = Number(/^ *Tasks: +\d+ successful, (\d+) total/m.exec(text)?.[1] ?? 0);
  const shown = captures(text, /\b(cache (?:hit.*, replaying|miss, executing|bypass))(?!.*only logging errors)/g);
  return shown.length < tasks;
}
