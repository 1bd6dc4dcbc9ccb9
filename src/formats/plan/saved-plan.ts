// The parts of a saved plan that --from reads: the block that says what runs, and the guidance for workers.
import { Document, isScalar, visit } from 'yaml';
import * as z from 'zod';
import type { Problem } from '../../core/base/errors';
import type { Contract } from '../../core/contract/contract';
import type { Rules } from '../../core/contract/contract-rules';
import { isRecord } from '../../core/contract/faults';
import { id, needed, optional, wholeNumber } from '../../core/contract/fields';
import { readShape } from '../../core/contract/shape';
import { validateContract } from '../../core/contract/validate';
import type { Profile } from '../../core/model/plan';
import { lineFinder, readSource } from '../data/source';
import { type Fence, fencesOf, keepOnly } from '../data/wrapping';
import { unquoted } from './blocks';

const BLOCK_INFO = 'yaml belay-plan';
export const GUIDANCE_TITLE = 'Plan in detail';

/** Characters that cannot be seen, or that reading would take for a slip. They are written as escapes. */
const DECEPTIVE = /[\x7f-\xa0\p{Cf}\u2028\u2029]/gu;

const size = z.strictObject({ id: needed(id, 'The task.'), size: needed(z.enum(['S', 'M', 'L']), 'S, M or L.') });

const profileSchema = z.strictObject({
  workers: optional(wholeNumber(1, 3), 'How many tasks may run at once.'),
  isolation: optional(z.enum(['in-place', 'worktree']), 'Where the worker edits.'),
  review_depth: optional(z.enum(['standard', 'thorough']), 'thorough adds self-review and a review of each task.'),
  cleanup: optional(z.boolean(), 'Whether a cleanup pass follows the last task.'),
  expected_files: optional(wholeNumber(1), 'The run comes back to the person once it has changed twice as many.'),
  task_sizes: optional(z.array(size), 'How large each task is expected to be.'),
});

const PLAIN_PROFILE: Profile = {
  workers: 1,
  isolation: 'in-place',
  review_depth: 'standard',
  cleanup: false,
  expected_files: null,
  task_sizes: [],
};

export interface SavedPlan {
  contract: Contract | null;
  profile: Profile | null;
  problems: Problem[];
}

function blocksOf(text: string): Fence[] {
  return fencesOf(text).filter(({ info }) => info.replace(/\s+/g, ' ') === BLOCK_INFO);
}

export function isSavedPlan(text: string): boolean {
  return blocksOf(text).length > 0;
}

/** YAML indents every line of a value, so no text in it can close the fence. */
export function planBlock(contract: Contract, profile: Profile): string {
  const document = new Document({ ...contract, profile }, { aliasDuplicateObjects: false });
  visit(document, {
    Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
    Seq(_, list) {
      list.flow = list.items.every((item) => isScalar(item) && /^.{0,40}$/.test(String(item.value)));
    },
    Scalar(_, scalar) {
      // A block scalar cannot hold every run of spaces and tabs as it is.
      const plain = String(scalar.value).search(DECEPTIVE) < 0 && !/^[\s“‘„]|[ \t]\n|\s$/.test(String(scalar.value));
      if (!plain) scalar.type = 'QUOTE_DOUBLE';
      else if (String(scalar.value).includes('\n')) scalar.type = 'BLOCK_LITERAL';
    },
  });
  const yaml = document
    .toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
    .replace(DECEPTIVE, (found) => `\\U${(found.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`);
  return `\`\`\`${BLOCK_INFO}\n${yaml}\`\`\``;
}

export function readSavedPlan(text: string, rules: Rules): SavedPlan {
  const refused = (problems: Problem[]): SavedPlan => ({ contract: null, profile: null, problems });
  const [block, second] = blocksOf(text);
  if (!block || second) {
    const message = `A plan has exactly one "${BLOCK_INFO}" block, which says what runs. Remove the others.`;
    return refused([{ message, line: lineFinder(text)(second?.open ?? 0) }]);
  }
  const source = readSource(keepOnly(text, block.start, block.end));
  if (!source.readable) return refused(source.problemsWith([]));

  const { profile: written, ...rest } = isRecord(source.value) ? source.value : {};
  const { contract, faults } = validateContract(rest, { ...rules, written: source.written });
  const profile = readShape(
    z.strictObject({ profile: profileSchema.optional() }),
    { profile: written },
    () => undefined,
    source.written,
  );
  const problems = source.problemsWith([...faults, ...profile.faults]);
  if (!contract || problems.length > 0) return refused(problems);
  return {
    contract: {
      ...contract,
      constraints: [...contract.constraints, ...guidanceIn(text.slice(0, block.open) + text.slice(block.close))],
    },
    profile: { ...PLAIN_PROFILE, ...profile.value?.profile },
    problems,
  };
}

/** Each part under the guidance heading, with its title. */
function guidanceIn(prose: string): string[] {
  const parts: { title: string; lines: string[] }[] = [];
  let inside = false;
  for (const line of prose.replaceAll('\u00a0', ' ').split('\n')) {
    const [, marks, title = ''] = /^(#{2,3})\s+(.*)/s.exec(line.trimEnd()) ?? [];
    if (marks === '##') inside = title === GUIDANCE_TITLE;
    if (inside && marks) parts.push({ title, lines: [] });
    else if (inside) parts.at(-1)?.lines.push(line);
  }
  return parts.flatMap(({ title, lines }) => {
    const text = unquoted(lines);
    return text === '' ? [] : `From the plan, "${title}":\n${text}`;
  });
}
