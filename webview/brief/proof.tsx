// What will count as done, and the commands that will judge it.
import type { JSX } from 'preact';
import type { Brief } from '../../src/editor/plan-panel/messages';
import { counted, Excerpt, Facts, Few, Fold, Icon, Item } from '../parts/basics';
import { NoteOn } from './notes';

export function Criteria({ brief: { criteria, successMode } }: { brief: Brief }): JSX.Element | null {
  if (criteria.length === 0) return null;
  return (
    <Fold title="Done when" gist={counted(criteria.length, 'criterion', 'criteria')} open>
      {successMode === 'any' && <p>One check that goes from failing to passing is enough.</p>}
      <Few of={criteria}>
        {({ id, text, checks, human, review }) => (
          <Item key={id} icon={human ? 'person' : review ? 'eye' : 'beaker'}>
            <b class="id">{id}</b> <Excerpt text={text} />
            <Facts
              of={[
                checks.length > 0 && `checked by ${checks.join(', ')}`,
                review && 'the reviewer rules on it',
                human && 'you sign for it at the end',
              ]}
            />
            <NoteOn id={id} />
          </Item>
        )}
      </Few>
    </Fold>
  );
}

const ORIGINS = { planner: 'proposed by the planner', yours: 'yours', project: 'the project’s own' };

const BASELINE_LOOKS = {
  running: { icon: 'loading', tone: 'busy' },
  pass: { icon: 'pass', tone: 'good' },
  fail: { icon: 'error', tone: 'bad' },
  unknown: { icon: 'question', tone: 'warn' },
} as const;

/** Never cut short or paged: approving the plan lets every character of these run. */
export function Commands({ brief: { checks, setupCommands, prepareCommands } }: { brief: Brief }): JSX.Element {
  const proposed = checks.filter(({ origin }) => origin === 'planner');
  const others = [
    ...prepareCommands.map((command) => ({ command, when: 'before the checks, wherever they run' })),
    ...setupCommands.map((command) => ({ command, when: 'your setup, in each new worktree' })),
  ];
  const gist = `${checks.length + others.length} will run${proposed.length > 0 ? `, ${proposed.length} proposed` : ''}`;
  return (
    <Fold title="Commands" gist={gist} open>
      <ul>
        {[...proposed, ...checks.filter(({ origin }) => origin !== 'planner')].map(
          ({ id, command, terms, origin, baseline }) => (
            <Item
              key={id}
              icon={origin === 'planner' ? 'eye' : 'terminal'}
              tone={origin === 'planner' ? 'warn' : undefined}
            >
              {command !== null && <pre>{command}</pre>}
              <Facts of={[id, ORIGINS[origin], ...terms]} />
              {baseline && (
                <p class="status">
                  <Icon {...BASELINE_LOOKS[baseline.result]} /> <span class="facts">{baseline.text}</span>
                </p>
              )}
            </Item>
          ),
        )}
        {others.map(({ command, when }) => (
          <Item key={when + command} icon="terminal">
            <pre>{command}</pre>
            <Facts of={[when]} />
          </Item>
        ))}
      </ul>
    </Fold>
  );
}
