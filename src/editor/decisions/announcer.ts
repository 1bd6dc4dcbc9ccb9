import * as vscode from 'vscode';
import type { Decision } from '../../core/model/decisions';
import type { DecisionView } from '../../core/views/summary';
import { type Buttons, notify } from '../messages';
import { can, type OpenRun, targetOf } from '../runs/open-run';
import type { RunStore } from '../runs/run-store';
import { about } from '../views/wording';

const STORAGE_KEY = 'announcedDecisions';

export interface Pending {
  open: OpenRun;
  decision: DecisionView;
  key: string;
}

/** The oldest run's first, as they were asked. */
export function pendingDecisions(store: RunStore): Pending[] {
  return store.shown
    .filter((open) => can(open, 'decide'))
    .reverse()
    .flatMap((open) => open.run.decisions.map((decision) => ({ open, decision, key: keyOf(open, decision) })));
}

function keyOf({ run }: OpenRun, { id }: Decision): string {
  return `${run.id}/${id}`;
}

/** Announces each decision once, and each run's one at a time. A plan is announced by its panel instead. */
export class Announcer implements vscode.Disposable {
  private readonly announced: Set<string>;
  /** By run, the decision whose notification or pick is open. */
  private readonly showing = new Map<string, string>();
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly store: RunStore,
    private readonly storage: vscode.Memento,
  ) {
    this.announced = new Set(storage.get<string[]>(STORAGE_KEY));
    this.listener = store.onDidChange(() => this.announceNext());
  }

  /** Keeps quiet while the person is answering a decision, which needs no notification after that. */
  async during<T>(open: OpenRun, decision: Decision, answering: () => Promise<T>): Promise<T> {
    const key = keyOf(open, decision);
    this.remember(key);
    this.showing.set(open.run.id, key);
    try {
      return await answering();
    } finally {
      if (this.showing.get(open.run.id) === key) this.showing.delete(open.run.id);
      this.announceNext();
    }
  }

  private announceNext(): void {
    if (!vscode.workspace.isTrusted) return;
    const pending = pendingDecisions(this.store);
    for (const { open, decision, key } of pending) {
      // A notification cannot be withdrawn, so one whose decision was answered elsewhere holds up no other.
      const isHeld = pending.some((other) => other.key === this.showing.get(open.run.id));
      if (isHeld || this.announced.has(key) || decision.kind === 'plan_approval') continue;
      const text = about(open.run, open.run.demo ? `Scripted demo: ${decision.question}` : decision.question);
      const buttons: Buttons = { Decide: ['belay.decide', targetOf(open, { decision: decision.id })] };
      void this.during(open, decision, () => notify('warning', text, buttons));
    }
  }

  private remember(key: string): void {
    this.announced.add(key);
    void this.storage.update(STORAGE_KEY, [...this.announced].slice(-200));
  }

  dispose(): void {
    this.listener.dispose();
  }
}
