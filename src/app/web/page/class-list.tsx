import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classOfKey, keyOfClass } from '../../../base/number-keys.ts';
import { classChoices } from '../../../data/journal/class-names.ts';
import { usePage } from './actions.ts';

interface ClassListProps {
  readonly label: string;
  /** Whether what is typed comes first, though it may begin a known name. */
  readonly preferNew: boolean;
  /** Whether every class is listed while nothing is typed. */
  readonly listsAll: boolean;
  readonly input?: RefObject<HTMLInputElement | null>;
  choose(name: string): void;
}

/** A box that finds a class among many, or names a new one. */
export function ClassList({ label, preferNew, listsAll, input, choose }: ClassListProps): JSX.Element {
  const { classes, keys } = usePage().state;
  const [isBrowsing, setBrowsing] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState(0);
  const [unconfirmed, setUnconfirmed] = useState<string>();
  const choicesFor = (text: string): string[] =>
    text.trim() === '' && !listsAll && !(isBrowsing && !preferNew)
      ? []
      : classChoices(classes.toSorted(), text, preferNew && text.trim() !== '');
  const choices = choicesFor(query);
  const isSelecting = query !== '' || selected > 0;
  useLayoutEffect(() => {
    if (isSelecting) list.current?.children[selected]?.scrollIntoView({ block: 'nearest' });
  }, [isSelecting, selected]);

  function reset(text: string): void {
    setQuery(text);
    setSelected(0);
    setUnconfirmed(undefined);
    setBrowsing(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a character in an input method.
    if (event.isComposing) return;
    const typed = (event.target as HTMLInputElement).value;
    const name = typed !== '' || isSelecting ? choicesFor(typed)[typed === query ? selected : 0] : undefined;
    // A digit is a class's key here too, unless it could begin the name of another.
    const keyed = typed === '' && !preferNew && !event.repeat ? classOfKey(keys, event.key) : undefined;
    if (event.key === 'Escape') reset('');
    if (keyed && !classes.some((other) => other !== keyed && other.startsWith(event.key))) choose(keyed);
    else if (event.key === 'Enter' && name !== undefined && !event.repeat) {
      // A search that finds nothing is more often a typo than a new class.
      if (classes.includes(name) || preferNew || unconfirmed === name) choose(name);
      else setUnconfirmed(name);
    } else if (event.key === 'ArrowDown') setSelected(Math.max(0, Math.min(selected + 1, choices.length - 1)));
    else if (event.key === 'ArrowUp') setSelected(Math.max(selected - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <div class="class-list">
      <input
        ref={input}
        type="text"
        value={query}
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        autocapitalize="off"
        onKeyDown={onKeyDown}
        onInput={(event) => reset(event.currentTarget.value)}
        onClick={() => setBrowsing(true)}
      />
      {unconfirmed !== undefined && (
        <p class="refusal" role="alert">
          No class is called {unconfirmed}. Press Enter again to add it.
        </p>
      )}
      <div class="class-names" ref={list}>
        {choices.map((name, at) => (
          <button type="button" key={name} aria-current={isSelecting && at === selected} onClick={() => choose(name)}>
            <Key name={name} /> {name} {!classes.includes(name) && <span class="quiet">(new class)</span>}
            <Description name={name} />
          </button>
        ))}
      </div>
    </div>
  );
}

export function Description({ name }: { name: string }): JSX.Element | null {
  const { descriptions } = usePage().state;
  return Object.hasOwn(descriptions, name) ? (
    <small class="description" dir="auto">
      {descriptions[name]}
    </small>
  ) : null;
}

export function Key({ name }: { name: string }): JSX.Element | null {
  const key = keyOfClass(usePage().state.keys, name);
  return key === undefined ? null : <kbd>{key}</kbd>;
}
