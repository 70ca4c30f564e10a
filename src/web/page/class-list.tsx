import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classChoices } from '../../journal/class-names.ts';
import { usePage } from './actions.ts';

interface ClassListProps {
  readonly classes: readonly string[];
  readonly label: string;
  /** Whether what is typed comes first, though it may begin a known name. */
  readonly preferNew: boolean;
  /** Whether every class is listed while nothing is typed. */
  readonly listsAll: boolean;
  readonly input?: RefObject<HTMLInputElement | null>;
  choose(name: string, event: Event): void;
}

/** A box that finds a class among many, or names a new one. */
export function ClassList({ classes, label, preferNew, listsAll, input, choose }: ClassListProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState(0);
  const [unconfirmed, setUnconfirmed] = useState<string>();
  const choicesFor = (text: string): string[] =>
    text.trim() === '' && !listsAll ? [] : classChoices(classes.toSorted(), text, preferNew && text.trim() !== '');
  const choices = choicesFor(query);
  const isSelecting = query !== '' || selected > 0;
  useLayoutEffect(() => {
    if (isSelecting) list.current?.children[selected]?.scrollIntoView({ block: 'nearest' });
  }, [isSelecting, selected]);

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a character in an input method.
    if (event.isComposing) return;
    const typed = (event.target as HTMLInputElement).value;
    const name = typed !== '' || isSelecting ? choicesFor(typed)[typed === query ? selected : 0] : undefined;
    if (event.key === 'Enter' && name !== undefined && !event.repeat) {
      // A search that finds nothing is more often a typo than a new class.
      if (classes.includes(name) || preferNew || unconfirmed === name) choose(name, event);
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
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setSelected(0);
          setUnconfirmed(undefined);
        }}
      />
      {unconfirmed !== undefined && (
        <p class="refusal" role="alert">
          No class is called {unconfirmed}. Press Enter again to add it.
        </p>
      )}
      <div class="class-names" ref={list}>
        {choices.map((name, at) => (
          <button
            type="button"
            key={name}
            aria-current={isSelecting && at === selected}
            onClick={(event) => choose(name, event)}
          >
            {name} {!classes.includes(name) && <span class="quiet">(new class)</span>}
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
