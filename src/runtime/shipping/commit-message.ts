// A commit message that a person would push: a subject, a few plain lines, the proof in one, and the run's id.
import { required } from '../../core/base/errors';
import { maskSecrets } from '../../core/base/secrets';
import { inert } from '../../core/base/text';
import type { CommitWords } from '../../core/model/chain';
import type { Run } from '../../core/model/run';
import { proofOf } from '../../core/proof/proof';
import { labelsOf } from '../../core/views/status';
import type { Environment } from '../../system/process';

const WIDTH = 72;
const MOST_LINES = 20;
/** Lines that git or a forge would take for more than text: Belay's own, other trailers, and the start of a patch. */
const NOT_PROSE = /^(?:Proof|Belay-Run|[\w-]+-by):|^(?:---|diff --git |Index: )/i;
/** As many whole clauses as fit, if they say enough. */
const CLAUSES = new RegExp(`^.{36,${WIDTH}}(?=[,;:] | (?:and|but|so|when|because|which) )`, 'u');
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+/;

/** `links` are those whose work the commit holds, oldest first. */
export function commitMessage(links: readonly Run[], env: Environment, title?: string): string {
  const run = required(links.at(-1), 'a run');
  const plain = (text: string): string => maskSecrets(inert(text), env).trim();
  const words = wordsFor(links);
  const { subject, rest } =
    title === undefined ? subjectOf(plain(words.subject)) : { subject: plain(title).replace(/\s+/g, ' '), rest: '' };
  const ending = [proofLine(run), '', `Belay-Run: ${run.setup.id}`];
  const lines = bodyLines([rest, plain(words.body)].join('\n\n'));
  const room = MOST_LINES - ending.length - 3;
  const body = lines.length > room ? [...lines.slice(0, room - 1), '[...]'] : lines;
  return [subject, '', ...(body.length > 0 ? [...body, ''] : []), ...ending, ''].join('\n');
}

/** A worker's words cover the work up to its own link. Later requests, and without such words the tasks, are listed. */
function wordsFor(links: readonly Run[]): CommitWords {
  const worded = Math.max(
    links.findLastIndex(({ commit }) => commit !== null),
    0,
  );
  const first = required(links[worded], 'a run');
  const goalOf = ({ contract, setup }: Run): string => contract?.objective ?? setup.goal;
  const tasks = (first.contract?.tasks ?? [])
    .filter(({ investigate }) => !investigate)
    .map(({ deliverable }) => deliverable);
  const later = links.slice(worded + 1).filter(({ changes }) => changes.length > 0);
  const items = [...(first.commit || tasks.length < 2 ? [] : tasks), ...later.map(goalOf)];
  const list = items.map((item) => `- ${subjectOf(item).subject}`).join('\n');
  return {
    subject: first.commit?.subject ?? goalOf(first),
    body: [first.commit?.body, list].filter(Boolean).join('\n\n'),
  };
}

/** The first sentence, cut between clauses or else words. `rest` is that sentence again, if it had to be cut. */
function subjectOf(text: string): { subject: string; rest: string } {
  const [line = ''] = text
    .trim()
    .replace(/^#+\s+/, '')
    .split('\n');
  const whole = line.replace(/\s+/g, ' ').trim();
  const fitting =
    whole.length <= WIDTH ? whole : (/^.{20,}?(?<!\b(?:e\.g|i\.e|vs|etc))[.!?](?= )/.exec(whole)?.[0] ?? whole);
  const sentence = fitting.replace(/(?<!\.)\.$/, '');
  if (sentence.length <= WIDTH)
    return { subject: sentence, rest: fitting === whole ? '' : whole.slice(fitting.length) };
  const [cut = ''] = CLAUSES.exec(sentence) ?? wrapped(sentence, '');
  return {
    subject: cut.replace(/(?:[\s,;:]+(?:an?|the|and|or|but|to|of|in|on|for|with|so|that|when)\b)*[\s,;:]*$/i, ''),
    rest: whole,
  };
}

function bodyLines(text: string): string[] {
  const paragraphs = text.split(/\n\s*\n/).map((paragraph) => {
    const lines = paragraph.split('\n').filter((line) => line.trim() !== '' && !NOT_PROSE.test(line.trim()));
    const blocks = lines.join('\n').split(new RegExp(`\\n(?=${LIST_ITEM.source.slice(1)})`));
    return blocks.flatMap((block) => wrapped(block.replace(/^\s*#+\s+/, ''), LIST_ITEM.test(block) ? '  ' : ''));
  });
  const lines = paragraphs
    .filter((each) => each.length > 0)
    .flatMap((each, index) => (index > 0 ? ['', ...each] : each));
  // Wrapping may have brought such words to the start of a line, and git drops one that starts with "#".
  return lines.map((line) => (NOT_PROSE.test(line) || line.startsWith('#') ? ` ${line}` : line));
}

function wrapped(text: string, indent: string): string[] {
  const lines: string[] = [];
  for (const word of text.match(new RegExp(`\\S{1,${WIDTH - 2}}`, 'gu')) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < WIDTH - 1) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(last === undefined ? word : indent + word);
  }
  return lines;
}

/** The rows that hold and the result's labels, in as much detail as one line has room for. */
function proofLine(run: Run): string {
  const rows = proofOf(run).flatMap(({ id, state }) =>
    state === 'met' ? id : state === 'waived' ? `${id} waived` : [],
  );
  const labels = labelsOf(run).filter((label) => label !== 'same-vendor review');
  const line = (shown: string[], caveats: string[]): string =>
    `Proof: ${shown.join(', ') || 'none'}${caveats.length > 0 ? ` (${caveats.join(', ')})` : ''}`;
  const essential = rows.filter((row) => /^(checks|fails-before|review)$| waived$/.test(row));
  const versions = [line(rows, labels), line(essential, labels), line(essential, ['see the report'])];
  return versions.find((version) => version.length <= WIDTH) ?? 'Proof: with waivers, see the report';
}
