import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TargetProgress } from '../../../interview/agenda.ts';
import { usePage } from './actions.ts';
import { ClassList } from './class-list.tsx';

export interface Picking {
  readonly title: string;
  choose(label: string): void;
}

/** Asks for the class of a token or of a listed row. */
export function Picker({ picking, onClose }: { picking: Picking; onClose(): void }): JSX.Element {
  const { classes } = usePage().state;
  const [query, setQuery] = useState('');
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function choose(label: string): void {
    dialog.current?.close();
    onClose();
    picking.choose(label);
  }

  return (
    <dialog ref={dialog} onClose={onClose} aria-label={picking.title}>
      <p dir="auto">{picking.title}</p>
      <ClassList
        label="Type a class"
        preferNew={classes.length === 0}
        listsAll
        query={query}
        onQuery={setQuery}
        choose={choose}
      />
      <div class="choices">
        <button type="button" onClick={onClose}>
          <kbd>Esc</kbd> Close
        </button>
      </div>
    </dialog>
  );
}

/** Says what stopping now would give, before a run with a target is finished early. */
export function FinishDialog({
  target,
  onFinish,
  onClose,
}: {
  target: TargetProgress;
  onFinish(): void;
  onClose(): void;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Finish now?">
      <p>{target.ifStopped}</p>
      <p>{target.outlook}</p>
      <div class="choices">
        <button type="button" onClick={onClose}>
          Keep answering
        </button>
        <button
          type="button"
          onClick={() => {
            onClose();
            onFinish();
          }}
        >
          Finish now
        </button>
      </div>
    </dialog>
  );
}
