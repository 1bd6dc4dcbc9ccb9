// The small pieces that every face is made of.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useRemembered } from '../host';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

/** A state, told by shape and by words as well as by colour. */
export interface Look {
  icon: string;
  tone: Tone;
  label: string;
}

export function Icon({ icon, tone, label }: { icon: string; tone?: Tone; label?: string }): JSX.Element {
  const classes = `codicon codicon-${icon} ${tone ?? ''} ${icon === 'loading' ? 'codicon-modifier-spin' : ''}`;
  if (label === undefined) return <span class={classes} aria-hidden="true" />;
  return <span class={classes} role="img" aria-label={label} title={label} />;
}

interface ItemProps extends Partial<Look> {
  icon: string;
  /** A figure for the far side of its first line. */
  aside?: string;
  children: ComponentChildren;
}

/** A list item with an icon in its margin. */
export function Item({ children, aside, ...look }: ItemProps): JSX.Element {
  return (
    <li class="item">
      <Icon {...look} />
      <div>{children}</div>
      {aside !== undefined && <span class="aside">{aside}</span>}
    </li>
  );
}

interface LinkProps {
  title?: string;
  onClick: () => void;
  children: ComponentChildren;
}

/** Never an anchor: nothing in the panel has an address to follow. */
export function Link({ title, onClick, children }: LinkProps): JSX.Element {
  return (
    <button type="button" class="link" title={title} onClick={onClick}>
      {children}
    </button>
  );
}

/** Short facts on one line. Those that are false or null are left out. */
export function Facts({ of }: { of: (string | false | null | undefined)[] }): JSX.Element | null {
  const facts = of.filter(Boolean);
  return facts.length === 0 ? null : <span class="facts">{facts.join('\u00a0· ')}</span>;
}

interface FoldProps {
  title: string;
  /** What it holds in a few words, to be read while it is folded. */
  gist?: string;
  open?: boolean;
  children: ComponentChildren;
}

/** A section like a view in the side bar. What is folded is not rendered. */
export function Fold({ title, gist, open = false, children }: FoldProps): JSX.Element {
  const [isOpen, setOpen] = useRemembered(`fold ${title}`, open);
  return (
    <section class="fold">
      <h2>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon icon={isOpen ? 'chevron-down' : 'chevron-right'} />
          <span class="fold-title">{title}</span> <span class="fold-gist">{gist}</span>
        </button>
      </h2>
      {isOpen && <div class="fold-body">{children}</div>}
    </section>
  );
}

interface FewProps<T> {
  of: readonly T[];
  most?: number;
  children: (item: T) => JSX.Element;
}

const MORE_AT_A_TIME = 100;

/** A list that shows its first items, and the rest on request. */
export function Few<T>({ of, most = 20, children }: FewProps<T>): JSX.Element | null {
  const [asked, setAsked] = useState(0);
  // A link in place of one item would save nothing.
  const shown = of.length <= most + asked + 1 ? of.length : most + asked;
  const hidden = of.length - shown;
  if (of.length === 0) return null;
  return (
    <ul>
      {of.slice(0, shown).map(children)}
      {hidden > 0 && (
        <li class="more">
          <Link onClick={() => setAsked(asked + MORE_AT_A_TIME)}>
            {hidden > MORE_AT_A_TIME + 1 ? `Show ${MORE_AT_A_TIME} of ${hidden} more` : `Show ${hidden} more`}
          </Link>
        </li>
      )}
    </ul>
  );
}

interface ExcerptProps {
  text: string;
  maxChars?: number;
  maxLines?: number;
}

/** Text of any length, cut short until the person asks for all of it. */
export function Excerpt({ text, maxChars = 240, maxLines = 4 }: ExcerptProps): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const start = text.slice(0, maxChars).toWellFormed().split('\n').slice(0, maxLines).join('\n');
  if (start.length >= text.trimEnd().length) return <span class="text">{text.trimEnd()}</span>;
  return (
    <>
      <span class="text">{isWhole ? text : `${start.replace(/\s+\S{0,20}$/, '')}…`}</span>{' '}
      <Link onClick={() => setWhole(!isWhole)}>{isWhole ? 'Less' : 'More'}</Link>
    </>
  );
}

export function counted(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}
