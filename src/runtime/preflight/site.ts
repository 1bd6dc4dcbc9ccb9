import os from 'node:os';
import path from 'node:path';
import { UserError } from '../../core/base/errors';
import { clip } from '../../core/base/text';
import type { Site } from '../../core/model/setup';
import { type Dir, gitRecords, orNull } from '../../workspace/git/git';
import { foldersAbove, statAt } from '../../workspace/git/paths';
import { ignoredPaths, reviewBase } from '../../workspace/git/repository';
import { snapshotOnce } from '../../workspace/snapshots/snapshot';
import type { Project } from '../store/project';
import { stateFolder } from '../store/state-folder';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
const STYLE_SAMPLES = 8;
const MOST_MESSAGES = 50;
const LONGEST_MESSAGE_CHARS = 2000;

export class NothingChanged extends UserError {}

export async function surveySite(project: Project, id: string, review: { base: string | null } | null): Promise<Site> {
  const { root, folder, checkout } = project;
  const [ignored, base, logStyle, ruleFiles] = await Promise.all([
    ignoredPaths(checkout),
    review && reviewBase(checkout, review.base),
    latestSubjects(checkout),
    ruleFilesIn(project),
  ]);
  return {
    root,
    commonDir: project.commonDir,
    folder,
    worktrees: worktreesFolder(project, id),
    ignored,
    reviewBase: base,
    logStyle,
    ruleFiles,
    ...(review?.base && { commitMessages: await messagesSince(checkout, review.base) }),
  };
}

async function latestSubjects(checkout: Dir): Promise<string[]> {
  const log = ['log', '-z', '--format=%s', '--no-merges', `--max-count=${STYLE_SAMPLES}`, '--no-show-signature'];
  return ((await orNull(gitRecords(checkout, log))) ?? []).map((subject) => clip(subject, 100));
}

/** In the project folder, and in each above it. */
async function ruleFilesIn({ root, folder }: Project): Promise<string[]> {
  const files = ['', ...foldersAbove(`${folder}/.`.replace(/^\//, ''))].flatMap((above) =>
    RULE_FILES.map((name) => above + name),
  );
  const found = await Promise.all(files.map((file) => statAt(root, file)));
  return files.filter((_, index) => found[index]);
}

/** The latest of them, oldest first. */
async function messagesSince(checkout: Dir, base: string): Promise<string[]> {
  const log = [
    'log',
    '-z',
    '--format=%B',
    '--no-merges',
    '--reverse',
    `--max-count=${MOST_MESSAGES}`,
    '--no-show-signature',
  ];
  const messages = await gitRecords(checkout, [...log, '--end-of-options', `${base}..HEAD`, '--']);
  return messages.map((message) => clip(message.trim(), LONGEST_MESSAGE_CHARS));
}

/** A repository can hold the state folder itself, as one for dotfiles does. */
function worktreesFolder({ root, host }: Project, id: string): string {
  const state = stateFolder(host.env);
  const outside = state.startsWith(root + path.sep) ? path.join(os.tmpdir(), 'belay') : state;
  return path.join(outside, 'worktrees', id);
}

export async function requireChanges({ checkout }: Project, site: Site, base: string | undefined): Promise<void> {
  if ((await snapshotOnce(checkout, { previous: null, excluded: site.ignored })) !== site.reviewBase) return;
  throw base === undefined
    ? new NothingChanged('There is nothing to review: the checkout has no uncommitted changes.', 'give-base')
    : new NothingChanged(`There is nothing to review: nothing has changed since ${base}.`, 'other-base');
}
