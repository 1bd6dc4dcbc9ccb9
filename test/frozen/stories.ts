// The frozen runs under `stories/`, and how to put one back in a repository. README.md describes the files.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { put } from '../support/scratch';
import type { Script, World } from '../support/world';
import { frozenWorld } from './scenes';

export interface Story {
  name: string;
  journal: string;
  status: { id: string };
  audit: { ok: boolean; items: { name: string; ok: boolean }[] };
  /** For a run in mid-flight: the tree in its checkout, what its agents do next, and the status that it closed with. */
  resume?: { checkout: string; script: Script; status: object };
}

export function storiesIn(folder: string): Story[] {
  const read = (file: string) => fs.readFileSync(path.join(folder, file), 'utf8');
  return fs
    .readdirSync(folder)
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => path.basename(file, '.jsonl'))
    .map((name) => ({ name, journal: read(`${name}.jsonl`), ...JSON.parse(read(`${name}.json`)) }));
}

export function typesIn(stories: Story[]): string[] {
  const events = stories.flatMap(({ journal }) => linesOf(journal)).flatMap((line) => line.events);
  return [...new Set(events.map(({ type }) => type))].sort();
}

/** A status with its proof as states by row, so that neither a new row nor new words make a difference. */
export function statesOf(status) {
  return { ...status, proof: Object.fromEntries(status.proof.map(({ id, state }) => [id, state])) };
}

function linesOf(journal: string) {
  return journal
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A repository that holds the journal and every tree that it names. Returns the journal's path too. */
export function restored(folder: string, { journal, status, resume }: Story): { w: World; file: string } {
  const w = frozenWorld(resume?.script ?? {});
  const pack = path.join(folder, 'trees.pack');
  if (fs.existsSync(pack))
    execFileSync('git', ['index-pack', '--stdin'], { cwd: w.root, env: w.env, input: fs.readFileSync(pack) });
  if (resume) {
    w.git('read-tree', '--reset', '-u', resume.checkout);
    w.git('reset', '-q');
  }
  return { w, file: put(path.join(w.runDir(status.id), 'journal.jsonl'), journal) };
}

/** A run makes its worktrees where its first line says, which has to be inside the test's own folder. */
export function withWorktreesIn(folder: string, journal: string): string {
  const lines = linesOf(journal);
  lines[0].events[0].setup.site.worktrees = folder;
  return sealed(lines);
}

export function sealed(lines: { v: number; seq: number; events: object[] }[]): string {
  let prev: string | null = null;
  let text = '';
  for (const { v, seq, events } of lines) {
    const body = { v, seq, prev, events };
    prev = createHash('sha256').update(JSON.stringify(body)).digest('hex');
    text += `${JSON.stringify({ ...body, hash: prev })}\n`;
  }
  return text;
}
