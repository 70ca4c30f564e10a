import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { PageState } from '../protocol.ts';
import type { Actions } from './actions.ts';
import { type Connection, useConnection } from './connection.ts';
import { Picker, type Picking } from './picker.tsx';
import { ProgressBar } from './progress.tsx';
import { EndingCard, KEYED_CLASSES, QuestionCard } from './question.tsx';
import { AnswerList, RowSearch } from './row-lists.tsx';
import { RulePanel } from './rule-panel.tsx';

const TABS = { r: 'Rule', a: 'Answers', f: 'Find rows' } as const;
type Tab = keyof typeof TABS;

export function App(): JSX.Element {
  const connection = useConnection();
  const { state, status } = connection;
  if (status === 'finished')
    return <p class="card farewell">Finished. The result is in your terminal, and you can close this tab.</p>;
  return (
    <>
      {status === 'lost' && (
        <p class="banner" role="alert">
          The server is not answering. Every answer that it confirmed is saved. Run the same command again, and open the
          address that it prints.
        </p>
      )}
      {state && <Workbench state={state} connection={connection} />}
    </>
  );
}

function Workbench({ state, connection }: { state: PageState; connection: Connection }): JSX.Element {
  const { send, notice, finish } = connection;
  const { question, ending, classes, isAuditing } = state;
  const [chosenTab, setTab] = useState<Tab>('r');
  const [picking, setPicking] = useState<Picking>();
  const canFind = state.isLearning && !isAuditing;
  const tab = chosenTab === 'f' && !canFind ? 'r' : chosenTab;

  const actions: Actions = {
    send,
    pick: (title, choose, preferNew = false) => setPicking({ title, choose, preferNew }),
    answer(label) {
      if (question)
        send({ action: 'answer', index: question.index, label }, label === null ? 'Skipped.' : `Saved: ${label}`);
    },
    undo: () => send({ action: 'undo' }, 'Took back the last answer.'),
  };

  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      if (picking || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === 'Escape') target.blur();
      if (target.matches('input')) return;
      const key = event.key.toLowerCase();
      if (/^[1-9]$/.test(key) && Number(key) <= Math.min(classes.length, KEYED_CLASSES))
        actions.answer(classes[Number(key) - 1]);
      else if (key === 's') actions.answer(null);
      else if (key === 'u') actions.undo();
      else if ((key === '/' || key === 'n') && question)
        actions.pick('The class of this row', actions.answer, key === 'n');
      else if (key === 't' || Object.hasOwn(TABS, key)) {
        setTab(key === 't' ? 'r' : (key as Tab));
        if (key === 't' || key === 'f')
          requestAnimationFrame(() => document.querySelector<HTMLElement>('aside input')?.focus());
      } else return;
      event.preventDefault();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });

  return (
    <>
      <header>
        <h1>fewlabel</h1>
        <ProgressBar state={state} />
        {!isAuditing && (state.asked > 0 || ending) && (
          <a class="button" href="rule.json" download>
            Download rule
          </a>
        )}
        <button type="button" class={ending ? 'primary' : ''} onClick={finish}>
          Finish
        </button>
      </header>
      <div class="columns">
        <main>
          {state.alert && (
            <p class="card fault" role="alert">
              {state.alert}{' '}
              <button type="button" onClick={actions.undo}>
                Undo
              </button>
            </p>
          )}
          {question && <QuestionCard state={state} question={question} actions={actions} />}
          {ending && <EndingCard ending={ending} state={state} actions={actions} />}
          {state.fault && (
            <p class="card fault" role="alert">
              {state.fault}
            </p>
          )}
          <p class={notice.isRefusal ? 'notice refusal' : 'notice'} role="status">
            {notice.text}
          </p>
        </main>
        <aside class="card">
          <nav>
            {(Object.keys(TABS) as Tab[])
              .filter((key) => key !== 'f' || canFind)
              .map((key) => (
                <button type="button" key={key} aria-pressed={tab === key} onClick={() => setTab(key)}>
                  <kbd>{key}</kbd> {TABS[key]}
                </button>
              ))}
          </nav>
          {tab === 'r' && <RulePanel state={state} actions={actions} />}
          {tab === 'a' && <AnswerList state={state} actions={actions} key={isAuditing} />}
          {tab === 'f' && <RowSearch state={state} actions={actions} />}
        </aside>
      </div>
      {picking && <Picker classes={classes} picking={picking} onClose={() => setPicking(undefined)} />}
    </>
  );
}
