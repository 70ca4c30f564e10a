import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { areMany, keyedClasses } from '../../../base/number-keys.ts';
import type { PageState } from '../protocol.ts';
import { colourOf, hasLetterKeys, usePage } from './actions.ts';
import { ClassList, Description, Key } from './class-list.tsx';
import { TickedTags, useTicks } from './tag-ticks.tsx';
import type { Answer } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

/** The classes on show, each with its key. Among many classes the digits are for the suggestions, unless one could begin a search. */
function offersOf({ keys, classes, descriptions, suggestions }: PageState): { name: string; key?: string }[] {
  if (!areMany(keys)) return keyedClasses(keys);
  const texts = [...classes, ...Object.values(descriptions)];
  const beginsSearch = (digit: string): boolean =>
    classes.some((name) => name.startsWith(digit)) ||
    texts.some((text) => new RegExp(`(?:^|[\\s_(-])${digit}\\p{L}`, 'u').test(text));
  return suggestions.map((name, at) => ({ name, key: beginsSearch(String(at + 1)) ? undefined : String(at + 1) }));
}

export function AnswerBar({ answer }: { answer: Answer }): JSX.Element {
  const { state, words } = usePage();
  const { classes, keys, question, suggestions, tags } = state;
  const ticks = useTicks(question?.index);
  const [isMany, offers] = [areMany(keys), offersOf(state)];
  const input = useRef<HTMLInputElement>(null);
  // These two outlast a change of row, so that what is typed straight after an answer is for the next row.
  const [typing, setTyping] = useState<{ isNew: boolean }>();
  const [query, setQuery] = useState('');
  const [pointed, setPointed] = useState({ row: -1, at: 0 });
  const selected = pointed.row === question?.index ? pointed.at : 0;
  const isPointed = (at: number): boolean => isMany && !tags && at === selected && query === '';

  useLayoutEffect(() => {
    if (typing) input.current?.focus();
  }, [typing, question?.index]);

  function choose(label: string | null): void {
    if (tags && label !== null) ticks.toggle(label);
    else if (!answer(label)) return;
    setTyping(undefined);
    setQuery('');
  }

  useKeys((key) => {
    const label = offers.find((offer) => offer.key === key)?.name;
    const canPoint =
      !tags && suggestions.length > 0 && document.activeElement?.matches('body, [data-row], .class-list input');
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (label) choose(label);
    else if (key === 'ctrl+enter' || (key === 's' && !isMany)) choose(null);
    else if (key === '/' || (key === 'n' && !isMany && !state.member)) setTyping({ isNew: key === 'n' });
    else if (key === 'escape') setTyping(undefined);
    else if (key === 'enter' && tags && document.activeElement?.matches('body, [data-row], .answers input, .choice'))
      answer(ticks.label());
    else if (key === 'enter' && canPoint && !typing?.isNew) choose(suggestions[selected]);
    else if (step && canPoint)
      setPointed({ row: question?.index ?? -1, at: (selected + step + suggestions.length) % suggestions.length });
    else {
      // The key is left unused, so that it is typed into the box that now has the focus.
      if (isMany && /^\S$/u.test(key)) input.current?.focus();
      return false;
    }
    return true;
  });

  return (
    <section class="answers" aria-label="Your answer">
      {classes.length === 0 && (
        <p>
          There are no {words.many} yet. Choose New {words.one}, and type one for this row.
        </p>
      )}
      <div class={isMany ? 'suggestions' : 'choices'}>
        {offers.map(({ name, key }, at) => (
          <button
            type="button"
            key={name}
            class={`choice ${colourOf(keys, name)}`}
            aria-current={isPointed(at)}
            aria-pressed={tags && ticks.has(name)}
            onClick={() => choose(name)}
          >
            <Key name={key} /> <bdi>{name}</bdi>
            {isPointed(at) && <kbd class="enter">Enter</kbd>}
            <Description name={name} />
          </button>
        ))}
      </div>
      {(isMany || typing) && (
        <ClassList
          input={input}
          label={typing?.isNew ? `Name a new ${words.one}` : `Type to find one of ${classes.length} ${words.many}`}
          preferNew={typing?.isNew === true}
          listsAll={isMany && suggestions.length === 0}
          query={query}
          onQuery={setQuery}
          choose={choose}
        />
      )}
      {tags && <TickedTags ticks={ticks} onSave={() => answer(ticks.label())} />}
      <div class="choices">
        {!state.member && (
          <button type="button" onClick={() => setTyping({ isNew: true })}>
            {!isMany && <kbd>n</kbd>} New {words.one}
          </button>
        )}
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
  const isMany = !hasLetterKeys(state);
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
