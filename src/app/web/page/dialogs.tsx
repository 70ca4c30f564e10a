import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TargetProgress } from '../../../interview/agenda.ts';
import { usePage } from './actions.ts';
import { ClassList } from './class-list.tsx';
import { TickedTags, useTicks } from './tag-ticks.tsx';

export interface Picking {
  readonly title: string;
  /** For a row, its present label. A token is given one class, even where a row has several. */
  readonly present?: string;
  choose(label: string): void;
}

/** Asks for the class of a token or of a listed row. */
export function Picker({ picking, onClose }: { picking: Picking; onClose(): void }): JSX.Element {
  const { state, words } = usePage();
  const [isSet, ticks] = [state.tags && picking.present !== undefined, useTicks(0, picking.present)];
  const [query, setQuery] = useState('');
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function choose(label: string): void {
    dialog.current?.close();
    onClose();
    picking.choose(label);
  }

  function toggle(tag: string): void {
    ticks.toggle(tag);
    setQuery('');
  }

  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      aria-label={picking.title}
      onKeyDown={(event) =>
        isSet &&
        event.key === 'Enter' &&
        !event.defaultPrevented &&
        event.target instanceof HTMLInputElement &&
        choose(ticks.label())
      }
    >
      <p dir="auto">{picking.title}</p>
      {state.caution && <p class="warning">{state.caution}</p>}
      <ClassList
        label={`Type a ${words.one}`}
        preferNew={state.classes.length === 0}
        listsAll
        query={query}
        onQuery={setQuery}
        choose={isSet ? toggle : choose}
      />
      {isSet && <TickedTags ticks={ticks} onSave={() => choose(ticks.label())} />}
      <div class="choices">
        <button type="button" onClick={onClose}>
          <kbd>Esc</kbd> Close
        </button>
      </div>
    </dialog>
  );
}

interface FinishProps {
  readonly target: TargetProgress;
  onFinish(): void;
  onClose(): void;
}

/** Says what stopping now would give, before a run with a target is finished early. */
export function FinishDialog({ target, onFinish, onClose }: FinishProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function finish(): void {
    onClose();
    onFinish();
  }
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Finish now?">
      <p>{target.ifStopped}</p>
      <p>{target.outlook}</p>
      <div class="choices">
        <button type="button" onClick={onClose}>
          Keep answering
        </button>
        <button type="button" onClick={finish}>
          Finish now
        </button>
      </div>
    </dialog>
  );
}
