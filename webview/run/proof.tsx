// What the result rests on: each criterion with its tests, and then the rows of the proof.
import type { JSX } from 'preact';
import type { CriterionView, ProofView } from '../../src/editor/plan-panel/messages';
import { post } from '../host';
import { Excerpt, Facts, Few, Fold, Item, Link, type Look } from '../parts/basics';

const LOOKS: Record<ProofView['state'], Look> = {
  met: { icon: 'verified', tone: 'good', label: 'Met' },
  unmet: { icon: 'error', tone: 'bad', label: 'Not met' },
  waived: { icon: 'circle-slash', tone: 'warn', label: 'Waived by you' },
  none: { icon: 'dash', tone: 'quiet', label: 'No such evidence' },
};

function tally(rows: Pick<ProofView, 'state'>[]): string {
  const count = (wanted: ProofView['state']): number => rows.filter(({ state }) => state === wanted).length;
  const counts = (['met', 'unmet', 'waived'] as const).filter(count).map((state) => `${count(state)} ${state}`);
  return counts.join(', ') || 'no evidence';
}

export function Criteria({ runId, criteria }: { runId: string; criteria: CriterionView[] }): JSX.Element | null {
  if (criteria.length === 0) return null;
  return (
    <Fold title="Criteria" gist={tally(criteria)} open>
      <Few of={criteria}>
        {({ id, text, state, evidence, tests }) => (
          <Item key={id} {...LOOKS[state]}>
            <b class="id">{id}</b> <Excerpt text={text} />
            <Facts of={[(tests.length === 0 || state !== 'met') && evidence]} />
            <Few of={tests} most={5}>
              {(test) => <Test runId={runId} test={test} />}
            </Few>
          </Item>
        )}
      </Few>
    </Fold>
  );
}

function Test({
  runId,
  test: { name, file, line },
}: {
  runId: string;
  test: CriterionView['tests'][number];
}): JSX.Element {
  const open = (path: string): void => post({ type: 'open-file', runId, path, line: line ?? undefined });
  return (
    <Item icon="beaker">
      {file === null ? (
        name
      ) : (
        <Link title={line === null ? file : `${file}:${line}`} onClick={() => open(file)}>
          {name}
        </Link>
      )}
    </Item>
  );
}

export function Proof({ rows }: { rows: ProofView[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <Fold title="Proof" gist={tally(rows)} open>
      <ul>
        {rows.map(({ id, title, state, text }) => (
          <Item key={id} {...LOOKS[state]}>
            <b>{title}</b>{' '}
            <span class={state === 'none' ? 'label' : ''}>
              <Excerpt text={text} />
            </span>
          </Item>
        ))}
      </ul>
    </Fold>
  );
}
