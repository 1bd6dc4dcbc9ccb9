// What Accept and Restore do to the guard's findings.
import { listOf } from '../base/text';
import type { Event } from '../events/evolve';
import type { Finding } from '../model/finding';
import { hasFullProof, placeOfFinding } from '../model/lookup';
import type { Run } from '../model/run';
import { ruling } from '../rules/common/moves';
import { isLoss, originalsOf, removableFor, restoredFirst, waive } from '../rules/execution/guard';

/** Rejecting a finding of the guard's is accepting what it showed. */
export function acceptChanges(run: Run, findings: readonly Finding[]): Event[] {
  return findings.flatMap((finding): Event[] => {
    const { guard, file, tree } = finding;
    if (!guard) return [];
    if (isLoss(finding)) return [{ type: 'losses-settled', losses: guard.items ?? [] }];
    if (!hasFullProof(run))
      return [{ type: 'content-accepted', place: placeOfFinding(run, finding), paths: Object.keys(guard.originals) }];
    // The file, as the replay last found it, is what later replays put back.
    const shown = run.closing.replayedOn ?? tree;
    const isReference = guard.replayed && file !== null && shown !== null;
    return [
      waive(finding),
      ...(isReference ? [{ type: 'guarded-files-changed', originals: { [file]: shown } } as const] : []),
    ];
  });
}

export function restoreChanges(run: Run, asked: readonly Finding[]): Event[] {
  const findings = restoredFirst(asked);
  const files = new Set([...Object.keys(originalsOf(findings)), ...findings.flatMap(({ file }) => file ?? [])]);
  const requests = findings.flatMap((finding): Event[] => {
    if (isLoss(finding)) return [{ type: 'recovery-requested', losses: finding.guard?.items ?? [] }];
    const place = placeOfFinding(run, finding);
    const [originals, paths] = [originalsOf([finding]), removableFor(run, [finding])];
    if (paths.length > 0) return [{ type: 'removal-requested', place, paths }];
    return Object.keys(originals).length > 0 ? [{ type: 'restore-requested', place, originals }] : [];
  });
  if (findings.some(isLoss))
    return [
      ...requests,
      ruling(
        "A turn destroyed work of the person's, which was brought back. Leave their files, commits and stashes alone.",
      ),
    ];
  return [...requests, ruling(`The changes to ${listOf([...files])} were put back, and are not to be made again.`)];
}
