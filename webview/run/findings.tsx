// Is the review converging?
import type { JSX } from 'preact';
import type { PanelFinding, PanelRound } from '../../src/editor/plan-panel/messages';
import { post } from '../host';
import { counted, Excerpt, Facts, Few, Fold, Item, Link, type Look } from '../parts/basics';
import type { SectionProps } from './progress';

const SEVERITIES: Record<PanelFinding['severity'], Look> = {
  H: { icon: 'error', tone: 'bad', label: 'high' },
  M: { icon: 'warning', tone: 'warn', label: 'medium' },
  L: { icon: 'info', tone: 'busy', label: 'low' },
};
const COMMENT: Look = { icon: 'comment', tone: 'busy', label: 'your comment' };
const MOST_ROUNDS = 10;

export function Findings({ run, open }: SectionProps): JSX.Element | null {
  const { findings, rounds } = run;
  if (findings.length === 0) return null;
  const openCount = findings.filter(({ isOpen }) => isOpen).length;
  return (
    <Fold title="Findings" gist={`${openCount} open, ${findings.length - openCount} closed`} open={open}>
      {rounds.length > 1 && <Rounds rounds={rounds.slice(-MOST_ROUNDS)} />}
      <Few of={findings} most={8}>
        {(finding) => <Finding key={finding.id} runId={run.id} finding={finding} />}
      </Few>
    </Fold>
  );
}

function Finding({ runId, finding }: { runId: string; finding: PanelFinding }): JSX.Element {
  const { id, source, severity, fate, isOpen, claim, where, outcome } = finding;
  const { label, ...openLook } = source === 'person' ? COMMENT : SEVERITIES[severity];
  const closedLook =
    fate === 'fixed' || fate === 'merged' ? ({ icon: 'pass', tone: 'good' } as const) : { icon: 'circle-slash' };
  return (
    <Item {...(isOpen ? openLook : closedLook)}>
      <Link title="Open the finding" onClick={() => post({ type: 'open-finding', runId, finding: id })}>
        <b>{id}</b>
      </Link>{' '}
      <Excerpt text={claim} />
      <Facts of={[outcome, label, where]} />
    </Item>
  );
}

function Rounds({ rounds }: { rounds: PanelRound[] }): JSX.Element {
  const most = Math.max(1, ...rounds.map(({ open }) => open));
  return (
    <figure class="rounds">
      <ol>
        {rounds.map(({ number, phase, open, resolved }) => {
          const label = `Round ${number}, on the ${phase}: ${counted(open, 'finding')} open, ${resolved} resolved`;
          return (
            <li key={number} title={label}>
              <div role="img" aria-label={label}>
                <b>{open}</b>
                <span class={open === 0 ? 'bar good' : 'bar warn'} style={{ height: `${2 + (26 * open) / most}px` }} />
                <span class="facts">R{number}</span>
              </div>
            </li>
          );
        })}
      </ol>
      <figcaption class="facts">open after each round</figcaption>
    </figure>
  );
}
