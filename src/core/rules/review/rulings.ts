// The reviewers' rulings on the criteria that are theirs to judge.
import type { Round, RoundResult } from '../../model/finding';
import type { Reply } from '../../model/replies';
import type { Run } from '../../model/run';

/** One reviewer's "not met" outweighs another's "met". While tasks remain, no criterion is due. */
export function rulingsIn(
  run: Run,
  round: Round,
  reviews: readonly { reply: Reply }[],
): NonNullable<RoundResult['criteria']> {
  if (round.remaining.length > 0) return [];
  const rulings = reviews.flatMap(({ reply }) => ('prior' in reply && 'criteria' in reply ? reply.criteria : []));
  return (run.contract?.criteria ?? []).flatMap(({ id, review }) => {
    const given = review ? rulings.filter((ruling) => ruling.id === id) : [];
    return given.find(({ met }) => !met) ?? given[0] ?? [];
  });
}
