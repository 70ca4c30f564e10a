import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { areMany, classOfKey, keyedClasses } from '../../../base/number-keys.ts';
import { colourOf, usePage } from './actions.ts';
import { ClassList, Description, Key } from './class-list.tsx';
import type { Answer } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

export function AnswerBar({ answer }: { answer: Answer }): JSX.Element {
  const { state } = usePage();
  const { classes, keys, question, suggestions } = state;
  const isMany = areMany(keys);
  const input = useRef<HTMLInputElement>(null);
  // It outlasts a change of row, so that `/` straight after an answer is for the next row.
  const [typing, setTyping] = useState<{ isNew: boolean }>();
  const [pointed, setPointed] = useState({ row: -1, at: 0 });
  const selected = pointed.row === question?.index ? pointed.at : 0;

  useLayoutEffect(() => {
    if (typing) input.current?.focus();
  }, [typing, question?.index]);

  const choose: Answer = (label) => {
    setTyping(undefined);
    answer(label);
  };

  useKeys((key) => {
    const label = classOfKey(keys, key);
    const isOnRow = document.activeElement?.matches('body, [data-row]') === true;
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (label) choose(label);
    else if (key === 'ctrl+enter' || (key === 's' && !isMany)) choose(null);
    else if (key === '/' || (key === 'n' && !isMany)) setTyping({ isNew: key === 'n' });
    else if (key === 'escape') setTyping(undefined);
    else if (key === 'enter' && isOnRow && suggestions.length > 0) choose(suggestions[selected]);
    else if (step && isOnRow && suggestions.length > 0)
      setPointed({ row: question?.index ?? -1, at: (selected + step + suggestions.length) % suggestions.length });
    else {
      // The key is left unused, so that it is typed into the box that now has the focus.
      if (isMany && /^\S$/u.test(key)) input.current?.focus();
      return false;
    }
    return true;
  });

  const offered = isMany ? suggestions : keyedClasses(keys).map(({ name }) => name);
  return (
    <section class="answers" aria-label="Your answer">
      {classes.length === 0 && <p>There are no classes yet. Choose New class, and type the class of this row.</p>}
      <div class={isMany ? 'suggestions' : 'choices'}>
        {offered.map((name, at) => (
          <button
            type="button"
            key={name}
            class={`choice ${colourOf(keys, name)}`}
            aria-current={isMany && at === selected}
            onClick={() => choose(name)}
          >
            <Key name={name} /> {name}
            {isMany && at === selected && <kbd class="enter">Enter</kbd>}
            <Description name={name} />
          </button>
        ))}
      </div>
      {(isMany || typing) && (
        <ClassList
          key={question?.index}
          input={input}
          label={typing?.isNew ? 'Name a new class' : `Type to find one of ${classes.length} classes`}
          preferNew={typing?.isNew === true}
          listsAll={isMany && suggestions.length === 0}
          choose={choose}
        />
      )}
      <div class="choices">
        <button type="button" onClick={() => setTyping({ isNew: true })}>
          {!isMany && <kbd>n</kbd>} New class
        </button>
        <button type="button" onClick={() => choose(null)}>
          <kbd>{isMany ? 'Ctrl+Enter' : 's'}</kbd> Skip
        </button>
        <UndoButtons />
      </div>
    </section>
  );
}

export function UndoButtons(): JSX.Element {
  const { state, actions } = usePage();
  const isMany = areMany(state.keys);
  return (
    <>
      <button type="button" onClick={actions.undo}>
        <kbd>{isMany ? 'Ctrl+Z' : 'u'}</kbd> Undo
      </button>
      <button type="button" disabled={!state.canRedo} onClick={actions.redo}>
        <kbd>{isMany ? 'Ctrl+Y' : 'y'}</kbd> Redo
      </button>
    </>
  );
}
