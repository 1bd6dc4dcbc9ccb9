// Checks, and their results, as an agent is told them.
import { commandLine, listOf, plural } from '../../core/base/text';
import type { Check, MetricCheck } from '../../core/contract/contract';
import type { Run } from '../../core/model/run';
import { fields, quote, type Part } from './layout';

const NAMED_FAILURES = 20;

/** Each check with its latest result, and the end of its output unless it passed. Those that did not pass come first. */
export function checkParts(run: Run, checks: readonly Check[], remarkOn: (check: Check) => string | null): Part[] {
  const passed = (check: Check): number => Number(run.latest[check.id]?.result === 'pass');
  const shown = new Set<string>();
  return checks
    .toSorted((a, b) => passed(a) - passed(b))
    .flatMap((check) => {
      if (check.kind === 'count') {
        return `The check \`${check.id}\` has no command. It holds after ${plural(check.iterations, 'worker turn')}.`;
      }
      const latest = run.latest[check.id];
      const record = fields([
        ['check', check.id],
        ['command', commandLine(check.command)],
        ['folder', check.cwd !== '.' && check.cwd],
        ['must show', check.kind === 'metric' && boundOf(check)],
        ['must pass', check.runs > 1 && `${check.required_passes} of ${check.runs} runs`],
        ['latest result', latest ? resultLine(latest) : 'not run yet'],
        ['note', toleranceOf(run, check) ?? remarkOn(check)],
      ]);
      if (!latest?.excerpt) return [record];
      if (shown.has(latest.excerpt)) return [record, 'Its output is the same as one above.'];
      shown.add(latest.excerpt);
      return [record, 'The end of its output:', quote(latest.excerpt)];
    });
}

function resultLine({ result, summary }: { result: string; summary: string }): string {
  return summary.startsWith(result) ? summary : [result, summary].filter(Boolean).join(': ');
}

function boundOf({ pattern, at_least, at_most }: MetricCheck): string {
  const bounds = [at_least !== null && `at least ${at_least}`, at_most !== null && `at most ${at_most}`];
  return `a number ${bounds.filter(Boolean).join(' and ')}, read from the output by /${pattern}/`;
}

function toleranceOf(run: Run, check: Check): string | null {
  if (![...(run.tolerated ?? []), ...run.held].includes(check.id)) return null;
  const failing = run.baseline?.[check.id]?.tests?.failing ?? [];
  const named = failing.length > 0 ? ` They are: ${listOf(failing, NAMED_FAILURES)}` : '';
  return `It was failing before the run, and Belay tolerates exactly those failures. Any other counts.${named}`;
}
