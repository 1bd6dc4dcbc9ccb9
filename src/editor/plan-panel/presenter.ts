import { inert } from '../../core/base/text';
import type { Summary } from '../../core/views/summary';
import type { Beside, Brief, Kept, PanelRun, ToPanel } from './messages';
import { panelRunOf } from './panel-run';

/** Makes the messages for one loaded page. A brief is large and seldom changes, so the page is sent each only once. */
export function createPresenter(
  keptFor: (runId: string) => Kept,
): (run: Summary | undefined, beside: Beside, now: number) => ToPanel {
  let sentBrief: string | undefined;
  let shownId: string | undefined;
  return (run, beside, now) => {
    const brief = inertJson(run?.brief ?? null);
    const isNew = brief !== sentBrief;
    sentBrief = brief;
    const kept = run && run.id !== shownId ? keptFor(run.id) : undefined;
    shownId = run?.id;
    return {
      type: 'show',
      kept,
      run: run ? (JSON.parse(inertJson(panelRunOf(run, beside, now))) as PanelRun) : null,
      brief: isNew ? (JSON.parse(brief) as Brief | null) : 'unchanged',
    };
  };
}

/** Every string is cleaned here, so that no field can be forgotten. */
function inertJson(value: unknown): string {
  return JSON.stringify(value, (_key, field: unknown) => (typeof field === 'string' ? inert(field) : field));
}
