import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { usePage } from './actions.ts';
import { ClassList } from './class-list.tsx';

export interface Picking {
  readonly title: string;
  choose(label: string): void;
}

/** Asks for the class of a token or of a listed row. */
export function Picker({ picking, onClose }: { picking: Picking; onClose(): void }): JSX.Element {
  const { classes } = usePage().state;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function choose(label: string, event: Event): void {
    // The second click of the double click that opened this.
    if (event instanceof MouseEvent && event.detail > 1) return;
    dialog.current?.close();
    onClose();
    picking.choose(label);
  }

  return (
    <dialog ref={dialog} onClose={onClose} aria-label={picking.title}>
      <p dir="auto">{picking.title}</p>
      <ClassList classes={classes} label="Type a class" preferNew={classes.length === 0} listsAll choose={choose} />
      <div class="choices">
        <button type="button" onClick={onClose}>
          <kbd>Esc</kbd> Close
        </button>
      </div>
    </dialog>
  );
}
