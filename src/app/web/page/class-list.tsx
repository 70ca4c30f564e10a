import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { areMany, classOfKey, keyOfClass } from '../../../base/number-keys.ts';
import { classChoices } from '../../../data/journal/class-names.ts';
import { usePage } from './actions.ts';

interface ClassListProps {
  readonly label: string;
  /** Whether what is typed comes first, though it may begin a known name. */
  readonly preferNew: boolean;
  /** Whether every class is listed while nothing is typed. */
  readonly listsAll: boolean;
  readonly input?: RefObject<HTMLInputElement | null>;
  /** What is typed. The box's owner keeps it, so that it outlasts a change of row. */
  readonly query: string;
  onQuery(query: string): void;
  choose(name: string): void;
}

/** A box that finds a class among many, or names a new one. */
export function ClassList({ label, preferNew, listsAll, input, query, onQuery, choose }: ClassListProps): JSX.Element {
  const { state, words } = usePage();
  const { classes, keys, descriptions, question, member } = state;
  const [isBrowsing, setBrowsing] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const [selected, setSelected] = useState(0);
  const [unconfirmed, setUnconfirmed] = useState<string>();
  const choicesFor = (text: string): string[] =>
    text.trim() === '' && !listsAll && !(isBrowsing && !preferNew)
      ? []
      : classChoices(classes.toSorted(), text, preferNew && text.trim() !== '', descriptions).filter(
          (name) => !member || classes.includes(name),
        );
  const choices = choicesFor(query);
  const isSelecting = query !== '' || selected > 0;
  useLayoutEffect(() => {
    if (isSelecting) list.current?.children[selected]?.scrollIntoView({ block: 'nearest' });
  }, [isSelecting, selected]);
  useLayoutEffect(() => {
    setSelected(0);
    setUnconfirmed(undefined);
    setBrowsing(false);
  }, [query, question?.index]);

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a character in an input method, and with Ctrl it skips the row.
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const typed = (event.target as HTMLInputElement).value;
    const name = typed !== '' || isSelecting ? choicesFor(typed)[typed === query ? selected : 0] : undefined;
    // Among a few classes a digit is a class's key here too, unless it could begin the name of another.
    const keyed =
      typed === '' && !preferNew && !event.repeat && !areMany(keys) ? classOfKey(keys, event.key) : undefined;
    const step = choices.length > 0 ? { ArrowDown: 1, ArrowUp: -1 }[event.key] : undefined;
    if (event.key === 'Escape') onQuery('');
    if (keyed && !classes.some((other) => other !== keyed && other.startsWith(event.key))) choose(keyed);
    else if (event.key === 'Enter' && name !== undefined && !event.repeat) {
      // A search that finds nothing is more often a typo than a new class.
      if (classes.includes(name) || preferNew || unconfirmed === name) choose(name);
      else setUnconfirmed(name);
    } else if (step) setSelected(Math.max(0, Math.min(selected + step, choices.length - 1)));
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
        onInput={(event) => onQuery(event.currentTarget.value)}
        onClick={() => setBrowsing(true)}
      />
      {unconfirmed !== undefined && (
        <p class="refusal" role="alert">
          No {words.one} is called <bdi>{unconfirmed}</bdi>. Press Enter again to add it.
        </p>
      )}
      <div class="class-names" ref={list}>
        {choices.map((name, at) => (
          <button type="button" key={name} aria-current={isSelecting && at === selected} onClick={() => choose(name)}>
            {!areMany(keys) && <Key name={keyOfClass(keys, name)} />} <bdi>{name}</bdi>{' '}
            {!classes.includes(name) && <span class="quiet">(new {words.one})</span>}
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

export function Key({ name }: { name: string | undefined }): JSX.Element | null {
  return name === undefined ? null : <kbd>{name}</kbd>;
}
