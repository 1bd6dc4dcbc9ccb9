// Writing to the ledger of findings.
import { oneLine } from '../../base/text';
import type { Event } from '../../events/evolve';
import { isOpen } from '../../model/finding';
import { findingOf } from '../../model/lookup';
import type { Reply } from '../../model/replies';
import type { Run } from '../../model/run';
import type { TreeId } from '../../model/steps';

/** Hands out the ids that follow the ledger's last. */
export function findingIds(run: Run): () => string {
  let count = Math.max(run.findings.length, Number(run.comments.at(-1)?.id.slice(2) ?? 0));
  return () => `F-${++count}`;
}

export function resolvedByEngine(finding: string, text: string, tree: TreeId | null = null): Event {
  return { type: 'finding-resolved', finding, by: 'engine', text, round: null, link: null, tree };
}

/** The only way in which a finding is rejected: by the person, with a reason. */
export function rejectFindings(
  run: Run,
  ids: readonly string[],
  { by, reason }: { by: string; reason: string },
): Event[] {
  const open = ids.map((id) => findingOf(run, id)).filter(isOpen);
  return open.flatMap(({ id, claim, guard }): Event[] => [
    { type: 'finding-rejected', finding: id, by, reason, round: run.rounds.length },
    {
      type: 'guidance-given',
      kind: 'ruling',
      text: `${id} (${oneLine(claim)}) is ${guard ? 'an accepted change' : 'rejected, and is not to be raised or acted on again'}: ${reason}`,
      rejects: id,
    },
  ]);
}

/** "Fixed" closes nothing. A finding that the person has upheld cannot be disputed again. */
export function takeResponses(
  run: Run,
  by: 'worker' | 'planner',
  given: readonly string[],
  responses: Reply<'worker'>['responses'],
): Event[] {
  const open = given.map((id) => findingOf(run, id)).filter(({ state }) => state === 'open');
  return open.flatMap(({ id, guard, dispute }): Event[] => {
    const { response, note = '' } = responses.find((each) => each.id === id) ?? {};
    const text = response ? `${response === 'fixed' ? 'Fixed' : 'Disputed'}. ${note}`.trim() : 'No response.';
    const answered: Event = { type: 'finding-answered', finding: id, by, text };
    const disputes = response === 'disputed' && !guard && (dispute?.ruling ?? 'reject') === 'reject';
    return disputes
      ? [answered, { type: 'dispute-opened', finding: id, position: note || 'No reason was given.' }]
      : [answered];
  });
}
