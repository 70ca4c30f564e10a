import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { colourOf, usePage } from './actions.ts';
import { ClassList, Description } from './class-list.tsx';
import type { Answer } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

/** With more classes than number keys, all are found by name. */
const KEYED_CLASSES = 9;

export function AnswerBar({ answer }: { answer: Answer }): JSX.Element {
  const { state, actions } = usePage();
  const { classes, keys, question } = state;
  const isMany = classes.length > KEYED_CLASSES;
  const input = useRef<HTMLInputElement>(null);
  // It outlasts a change of row, so that `/` straight after an answer is for the next row.
  const [typing, setTyping] = useState<{ isNew: boolean }>();
  useLayoutEffect(() => {
    if (typing) input.current?.focus();
  }, [typing, question?.index]);

  useKeys((key, event) => {
    const label = /^[1-9]$/.test(key) && !isMany ? keys[Number(key) - 1] : undefined;
    if (label) answer(label, event);
    else if (key === 's') answer(null, event);
    else if (key === '/' || key === 'n') setTyping({ isNew: key === 'n' });
    else if (key === 'escape') setTyping(undefined);
    else return false;
    return true;
  });

  const choose: Answer = (label, event) => {
    setTyping(undefined);
    answer(label, event);
  };
  return (
    <section class="answers" aria-label="Your answer">
      {classes.length === 0 && (
        <p>
          There are no classes yet. Press <kbd>n</kbd> and type the class of this row.
        </p>
      )}
      <div class="choices">
        {keys.slice(0, isMany ? 0 : keys.length).map(
          (name, at) =>
            name !== null && (
              <button
                type="button"
                key={name}
                class={`choice ${colourOf(keys, name)}`}
                onClick={(event) => choose(name, event)}
              >
                {at < KEYED_CLASSES && <kbd>{at + 1}</kbd>} {name}
                <Description name={name} />
              </button>
            ),
        )}
      </div>
      {(isMany || typing) && (
        <ClassList
          key={question?.index}
          input={input}
          classes={classes}
          label={typing?.isNew ? 'Name a new class' : `Find one of ${classes.length} classes (press /)`}
          preferNew={typing?.isNew === true}
          listsAll={isMany}
          choose={choose}
        />
      )}
      <div class="choices">
        <button type="button" onClick={() => setTyping({ isNew: true })}>
          <kbd>n</kbd> New class
        </button>
        <button type="button" onClick={(event) => choose(null, event)}>
          <kbd>s</kbd> Skip
        </button>
        <button type="button" onClick={actions.undo}>
          <kbd>u</kbd> Undo
        </button>
      </div>
    </section>
  );
}
