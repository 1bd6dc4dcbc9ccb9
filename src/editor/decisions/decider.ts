import * as vscode from 'vscode';
import { cancel } from '../commands/control';
import type { Pages } from '../documents/pages';
import type { FindingActions } from '../findings/actions';
import { execute, notify, requireTrust } from '../messages';
import type { Drivers } from '../runs/drivers';
import { type OpenRun, type Ref, targetOf } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { label } from '../safe-text';
import { choose } from '../start/ask';
import { type Announcer, pendingDecisions } from './announcer';
import type { Passage } from './context';
import { askDecision } from './decision-pick';

/** Takes the person from a pending decision to its answer. */
export class Decider {
  constructor(
    private readonly store: RunStore,
    private readonly drivers: Drivers,
    private readonly announcer: Announcer,
    private readonly findings: FindingActions,
    private readonly pages: Pages,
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
    if (decision.kind === 'plan_approval') return execute('belay.openRun', { ref });

    const reader = {
      openFinding: (finding: string) => void this.findings.open(open, { ...ref, finding }, { preserveFocus: true }),
      openText: (passages: Passage[]) => void this.showText(passages),
    };
    await this.announcer.during(open, decision, async () => {
      const [finding] = decision.findings;
      if (finding) await this.findings.open(open, { ...ref, finding }, { preserveFocus: true });
      if (decision.kind === 'attestation') await execute('belay.openReport', { ref });
      await this.store.follow(open.project, ref.runId);
      const answer = await askDecision(this.store, open.run, decision, reader);
      if (answer === 'cancel') await cancel(this.drivers, open);
      else if (answer) await this.drivers.send(open, answer);
    });
  }

  private async showText(passages: Passage[]): Promise<void> {
    const text = passages.map(({ heading, text }) => `${heading.toUpperCase()}\n${text}\n`).join('\n');
    await vscode.window.showTextDocument(this.pages.write('Decision.txt', text), { preserveFocus: true });
  }
}
