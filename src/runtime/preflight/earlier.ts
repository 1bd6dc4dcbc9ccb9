// What a run is told of the one that it follows, and of those before that. It stays the same size down a chain.
import { clip } from '../../core/base/text';
import type { Earlier } from '../../core/model/chain';
import type { Guidance, Run } from '../../core/model/run';
import { isUndone } from '../../core/views/status';

const LATEST_RUNS = 5;
const GOAL_CHARS = 1500;
const SUMMARY_CHARS = 600;
const NAMED_FILES = 60;
const SAID = { ruling: 20, note: 10 };
const SAID_CHARS = 600;

/** `again` are the ids of rejected findings that the new ledger takes over, together with their rulings. */
export function earlierFrom(run: Run, again: readonly string[] = []): Earlier {
  const { runs = [], omitted = 0, files = [] } = run.setup.earlier ?? {};
  const own = {
    goal: clip(run.setup.goal, GOAL_CHARS),
    outcome: isUndone(run) ? 'undone' : (run.end?.outcome ?? 'unfinished'),
    summary: clip(run.commit?.body ?? run.recentTurns.map(({ summary }) => summary).join(' '), SUMMARY_CHARS),
  };
  const all = [...runs, own];
  const dropped = Math.max(all.length - 1 - LATEST_RUNS, 0);
  const said = run.guidance.filter(({ rejects }) => rejects === undefined || !again.includes(rejects));
  const latest = (kind: Guidance['kind']): Guidance[] => said.filter((each) => each.kind === kind).slice(-SAID[kind]);
  const kept = new Set([...latest('ruling'), ...latest('note')]);
  return {
    runs: all.toSpliced(1, dropped),
    omitted: omitted + dropped,
    files: [...new Set([...run.changedPaths, ...files])].slice(0, NAMED_FILES),
    guidance: said
      .filter((each) => kept.has(each))
      // Ids begin again in each run.
      .map(({ kind, text }) => ({
        kind,
        text: clip(text.replace(/(?<=^|^About )F-\d+/, 'An earlier finding'), SAID_CHARS),
      })),
  };
}
