// A decision's options as buttons. An option that needs a note asks for it in place.
import { Fragment, type JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AnswerRequest, PanelChoice } from '../../src/editor/plan-panel/messages';
import { useRemembered, useSending } from '../host';
import { Button, TextArea } from './controls';

type Option = PanelChoice['options'][number];

interface AnswersProps {
  runId: string;
  choice: PanelChoice;
  /** What an answer carries besides its option and its note. */
  extrasFor?: (option: string) => Pick<AnswerRequest, 'planHash' | 'profile' | 'limits' | 'parts' | 'only'>;
  /** Notes that go along with an answer which takes one, so that its own may stay empty. */
  attached?: string;
  disabled?: string[];
  /** Each consequence is written beside its button, and no answer is put forward. */
  explained?: boolean;
  onAnswer?: (option: string) => void;
}

export function Answers({
  runId,
  choice,
  extrasFor,
  attached,
  disabled = [],
  explained,
  onAnswer,
}: AnswersProps): JSX.Element {
  const [asking, setAsking] = useRemembered(`asking ${choice.decision}`, '');
  const [note, setNote] = useRemembered(`note ${choice.decision}`, '');
  // The option that the person last touched, whose form or button has the focus next.
  const [touched, setTouched] = useState('');
  const [isSending, send] = useSending();

  const answer = (option: Option): void => {
    onAnswer?.(option.id);
    const request = { decision: choice.decision, option: option.id, note: option.note && note.trim() };
    send({ type: 'request', runId, request: { type: 'answer', ...request, ...extrasFor?.(option.id) } });
  };
  const ask = (option: Option, isOpen: boolean): void => {
    setTouched(option.id);
    setAsking(isOpen ? option.id : '');
  };

  // With only one way to answer, and that in words, there is nothing to choose first.
  const isSole = choice.options.length === 1;
  const asked = choice.options.find((option) => option.note && (isSole || option.id === asking));
  if (asked) {
    const form = { option: asked, attached, note, setNote, focused: touched === asked.id };
    return <NoteForm {...form} send={() => answer(asked)} cancel={isSole ? undefined : () => ask(asked, false)} />;
  }
  return (
    <div
      class={explained ? 'explained' : 'actions answers'}
      role="group"
      aria-label="Your answer"
      aria-busy={isSending}
    >
      {choice.options.map((option, index) => (
        <Fragment key={option.id}>
          <Button
            primary={explained ? isSole : index === 0}
            title={option.consequence}
            disabled={disabled.includes(option.id)}
            focused={touched === option.id}
            onClick={() => (option.note ? ask(option, true) : answer(option))}
          >
            {option.label}
          </Button>
          {explained && <span class="facts">{option.consequence}</span>}
        </Fragment>
      ))}
    </div>
  );
}

interface NoteFormProps {
  option: Option;
  attached?: string;
  note: string;
  focused: boolean;
  setNote: (note: string) => void;
  send: () => void;
  cancel?: () => void;
}

function NoteForm({ option, attached, note, focused, setNote, send, cancel }: NoteFormProps): JSX.Element {
  const isEmpty = note.trim() === '' && attached === undefined;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') cancel?.();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !isEmpty) send();
  };
  return (
    <div class="note-form" role="group" aria-label={option.label} onKeyDown={onKeyDown}>
      <TextArea label={option.note ?? ''} value={note} onChange={setNote} focused={focused} />
      <p class="facts">{attached ?? option.consequence}</p>
      <div class="actions">
        <Button primary disabled={isEmpty} onClick={send}>
          {option.label}
        </Button>
        {cancel && <Button onClick={cancel}>Cancel</Button>}
      </div>
    </div>
  );
}
