import { cancel } from '../commands/control';
import type { FindingActions } from '../findings/actions';
import { execute, notify, requireTrust } from '../messages';
import type { Drivers } from '../runs/drivers';
import { type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { label } from '../safe-text';
import { choose } from '../start/ask';
import { type Announcer, pendingDecisions } from './announcer';
import { askDecision } from './decision-pick';

/** Takes the person from a pending decision to its answer. */
export class Decider {
  constructor(
    private readonly store: RunStore,
    private readonly drivers: Drivers,
    private readonly announcer: Announcer,
    private readonly findings: FindingActions,
  ) {}

  async showPending(): Promise<void> {
    await this.store.ready();
    const pending = pendingDecisions(this.store);
    if (pending.length === 0) return void notify('info', 'No decision is pending.');
    const choices = pending.map((value) => ({
      label: value.decision.title,
      description: label(value.open.run.goal, 60),
      detail: label(value.decision.question),
      value,
    }));
    const chosen = pending.length === 1 ? pending[0] : await choose('Belay: Pending Decisions', choices);
    if (chosen) await this.decide(chosen.open, targetOf(chosen.open, { decision: chosen.decision.id }).ref);
  }

  async decide(open: OpenRun, ref: Ref): Promise<void> {
    requireTrust();
    const decision = open.run.decisions.find(({ id }) => id === ref.decision);
    if (!decision) return void notify('info', 'That decision has been answered already.');
    // The panel has the whole decision, with nothing cut short and nothing in front of the code.
    const showInPanel = (): Promise<void> => execute('belay.openRun', { ref });
    if (decision.kind === 'plan_approval') return showInPanel();

    await this.announcer.during(open, decision, async () => {
      const [first] = decision.findings;
      await execute('belay.openRun', targetOf(open));
      if (first) await this.findings.open(open, { ...ref, finding: first }, { preserveFocus: true });
      const outcome = await askDecision(this.store, open.run, decision);
      if (outcome === undefined) return;
      if (outcome === 'cancel') await cancel(this.drivers, open);
      else if ('answer' in outcome) await this.drivers.send(open, outcome.answer);
      else if (outcome.read.finding) await this.findings.open(open, { ...ref, finding: outcome.read.finding });
      else if (outcome.read.isDiff) await execute('belay.viewChanges', { ref });
      else await showInPanel();
    });
  }
}
