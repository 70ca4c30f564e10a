import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classChoices } from '../../dataset/class-names.ts';

export interface Picking {
  readonly title: string;
  readonly preferNew: boolean;
  choose(label: string): void;
}

const CHOICES_SHOWN = 10;

export function Picker({
  classes,
  picking,
  onClose,
}: {
  classes: readonly string[];
  picking: Picking;
  onClose(): void;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState('');
  const [selected, setSelected] = useState(0);
  const choices = classChoices(classes, query, picking.preferNew);
  const first = Math.max(0, selected - CHOICES_SHOWN + 1);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function choose(label: string | undefined): void {
    if (label === undefined) return;
    dialog.current?.close();
    onClose();
    picking.choose(label);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a character in an input method.
    if (event.isComposing) return;
    const typed = (event.target as HTMLInputElement).value;
    if (event.key === 'Enter') choose(classChoices(classes, typed, picking.preferNew)[typed === query ? selected : 0]);
    else if (event.key === 'ArrowDown') setSelected(Math.max(0, Math.min(selected + 1, choices.length - 1)));
    else if (event.key === 'ArrowUp') setSelected(Math.max(selected - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <dialog ref={dialog} onClose={onClose} aria-label={picking.title}>
      <label>
        {picking.title}
        <input
          type="text"
          value={query}
          placeholder="Type a class"
          autocomplete="off"
          onKeyDown={onKeyDown}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setSelected(0);
          }}
        />
      </label>
      {choices.slice(first, first + CHOICES_SHOWN).map((name, at) => (
        <button type="button" key={name} aria-current={first + at === selected} onClick={() => choose(name)}>
          {name} {!classes.includes(name) && <span class="quiet">(new class)</span>}
        </button>
      ))}
      <p class="quiet">↑ ↓ to move, Enter to choose, Esc to go back</p>
    </dialog>
  );
}
