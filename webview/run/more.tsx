// Going on from a result is as easy as typing the next message.
import type { JSX } from 'preact';
import type { PanelRun } from '../../src/editor/plan-panel/messages';
import { runCommand, useRemembered, useSending } from '../host';
import { counted, Excerpt, Facts, Item, Link } from '../parts/basics';
import { Button, TextArea } from '../parts/controls';

export function More({ run: { id: runId, more } }: { run: PanelRun }): JSX.Element | null {
  const [text, setText] = useRemembered('more', '');
  const [isSending, send] = useSending();
  if (!more) return null;
  const isEmpty = text.trim() === '' && more.comments === 0;
  const ask = (): void => send({ type: 'more', runId, text });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !isEmpty) ask();
  };
  return (
    <div class="note-form" role="group" aria-label="Ask for more" aria-busy={isSending} onKeyDown={onKeyDown}>
      <TextArea
        label="What should change next?"
        placeholder="Or comment on lines in View Changes"
        rows={2}
        value={text}
        onChange={setText}
      />
      {!isEmpty && (
        <div class="actions">
          <Button primary onClick={ask}>
            {more.comments > 0 ? `Ask for More, with ${counted(more.comments, 'comment')}` : 'Ask for More'}
          </Button>
        </div>
      )}
    </div>
  );
}

/** What ties the run to others, and to the person's own work. */
export function Ties({ run: { id, links, unclear, more, unsentComments } }: { run: PanelRun }): JSX.Element {
  return (
    <ul>
      {links.earlier && (
        <Item icon="history">
          It goes on from <Link onClick={() => runCommand(id, 'earlier-link')}>an earlier run</Link>.
        </Item>
      )}
      {links.later && (
        <Item icon="arrow-right" tone="busy">
          <Link onClick={() => runCommand(id, 'later-link')}>A later run</Link> goes on from this one.
        </Item>
      )}
      {!more && unsentComments > 0 && (
        <Item icon="comment" tone="warn">
          <Link onClick={() => runCommand(id, 'send-comments')}>Send your {counted(unsentComments, 'comment')}</Link>
        </Item>
      )}
      {unclear.length > 0 && (
        <Item icon="question" tone="warn">
          <Excerpt text={`Belay cannot tell who changed ${unclear.join(', ')}.`} />
          <Facts of={['Such a change is checked as the worker’s, and is neither undone nor shipped.']} />
        </Item>
      )}
    </ul>
  );
}
