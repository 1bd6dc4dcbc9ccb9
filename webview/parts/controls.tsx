// The toolkit's controls as components. It is archived upstream, so no other file knows of it.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextArea,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { type ComponentChildren, h, type JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

type Control = HTMLElement & { value: string; checked: boolean };
type ControlEvent = Event & { currentTarget: Control };

function element(tag: string, props: Record<string, unknown>, children?: ComponentChildren): JSX.Element {
  return h(`vscode-${tag}`, props, children);
}

/** Focuses a control when it appears. Its inner element is not there until it has been connected. */
function useFocus(wanted: boolean): { current: Control | null } {
  const ref = useRef<Control | null>(null);
  useEffect(() => {
    if (wanted) ref.current?.focus();
  }, [wanted]);
  return ref;
}

interface ButtonProps {
  primary?: boolean;
  disabled?: boolean;
  focused?: boolean;
  title?: string;
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({
  primary,
  disabled = false,
  focused = false,
  title,
  onClick,
  children,
}: ButtonProps): JSX.Element {
  const appearance = primary ? 'primary' : 'secondary';
  const ref = useFocus(focused);
  return element('button', { ref, appearance, disabled, title, onClick: disabled ? undefined : onClick }, children);
}

interface FieldProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function TextField({ label, value, onChange }: FieldProps<string>): JSX.Element {
  const onInput = (event: ControlEvent): void => onChange(event.currentTarget.value);
  return element('text-field', { value, size: 4, onInput }, label);
}

interface TextAreaProps extends FieldProps<string> {
  /** It takes the focus when it appears. */
  focused?: boolean;
  rows?: number;
  placeholder?: string;
}

export function TextArea({
  label,
  value,
  onChange,
  focused = false,
  rows = 4,
  placeholder,
}: TextAreaProps): JSX.Element {
  const onInput = (event: ControlEvent): void => onChange(event.currentTarget.value);
  return element('text-area', { ref: useFocus(focused), value, rows, placeholder, resize: 'vertical', onInput }, label);
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>): JSX.Element {
  // The toolkit reports a change also when it is given its first value.
  const report = ({ currentTarget }: ControlEvent): void => {
    if (currentTarget.checked !== value) onChange(currentTarget.checked);
  };
  return element('checkbox', { checked: value, onChange: report }, label);
}

export function Dropdown<T extends string | number>(props: FieldProps<T> & { choices: [T, string][] }): JSX.Element {
  const { label, value, choices, onChange } = props;
  const report = (event: ControlEvent): void => {
    const chosen = choices.find(([choice]) => String(choice) === event.currentTarget.value);
    if (chosen && chosen[0] !== value) onChange(chosen[0]);
  };
  const options = choices.map(([choice, text]) => element('option', { key: choice, value: String(choice) }, text));
  return (
    <div class="field">
      <span aria-hidden="true">{label}</span>
      {element('dropdown', { 'aria-label': label, value: String(value), onChange: report }, options)}
    </div>
  );
}
