import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { PageState, Preview } from '../protocol.ts';
import { type Actions, PageContext } from './actions.ts';
import { AnswerBar } from './answer-bar.tsx';
import { ClassPanel } from './class-panel.tsx';
import { type Connection, useConnection, useReply } from './connection.ts';
import { DoubtList } from './doubt-list.tsx';
import { Picker, type Picking } from './picker.tsx';
import { ProgressBar } from './progress.tsx';
import { EndingCard, QuestionCard } from './question.tsx';
import { AnswerList, RowSearch } from './row-lists.tsx';
import { RulePanel } from './rule-panel.tsx';
import { useAnswering } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

const TABS = { r: 'Rule', a: 'Answers', d: 'Doubts', f: 'Find', c: 'Classes' } as const;
type Tab = keyof typeof TABS;

export function App(): JSX.Element {
  const connection = useConnection();
  const { state, status } = connection;
  if (status === 'finished') return <main class="card farewell">{connection.notice.text} You can close this tab.</main>;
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
  const { notice, finish } = connection;
  const { question, ending, isAuditing, target } = state;
  const [chosenTab, setTab] = useState<Tab>('r');
  const [picking, setPicking] = useState<Picking>();
  const offered: Tab[] = state.isLearning && !isAuditing ? (Object.keys(TABS) as Tab[]) : ['r', 'a'];
  const tabs = state.hasRule ? offered : offered.filter((key) => key !== 'r' && key !== 'd');
  const tab = tabs.includes(chosenTab) ? chosenTab : tabs[0];
  const { reply: preview, isStale } = useReply<Preview>(isAuditing ? undefined : 'preview', state.version);
  const answer = useAnswering(state, connection);
  // A dialog's choice comes later, and must go with the state as it is then.
  const latest = useRef(connection);
  latest.current = connection;

  const actions: Actions = {
    send: (change, confirmation) => latest.current.send(change, confirmation),
    pick: (title, choose) => setPicking({ title, choose }),
    undo: () => connection.send({ action: 'undo' }, ''),
  };
  useKeys((key) => {
    if (key === 'u') actions.undo();
    else if (key === 't' || Object.hasOwn(TABS, key)) setTab(key === 't' ? 'r' : (key as Tab));
    else return false;
    if (key === 't' || key === 'f')
      requestAnimationFrame(() => document.querySelector<HTMLElement>('aside input')?.focus());
    return true;
  });

  return (
    <PageContext.Provider value={{ state, actions }}>
      <header>
        <h1>fewlabel</h1>
        <ProgressBar state={state} />
        {state.hasRule && !isAuditing && (state.asked > 0 || ending) && (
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
          {state.warnings.map((warning) => (
            <p class="warning" key={warning}>
              {warning}
            </p>
          ))}
          {question && <QuestionCard key={question.index} question={question} />}
          {question && <AnswerBar answer={answer} />}
          {ending && <EndingCard ending={ending} />}
          {state.fault && (
            <p class="card fault" role="alert">
              {state.fault}
            </p>
          )}
          <p class={notice.isRefusal ? 'notice refusal' : 'notice'} role="status">
            {notice.text}
          </p>
          {question && target && <p class="quiet">{state.auditStatus ?? `${target.cost} ${target.ifStopped}`}</p>}
        </main>
        <aside class="card" aria-label="The rule and the answers so far">
          <nav>
            {tabs.map((key) => (
              <button type="button" key={key} aria-pressed={tab === key} onClick={() => setTab(key)}>
                <kbd>{key}</kbd> {TABS[key]}
                {key === 'd' && preview?.doubts.length ? ` (${preview.doubts.length})` : ''}
              </button>
            ))}
          </nav>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it. */}
          <div class="panel" key={tab} tabIndex={0}>
            {tab === 'r' && <RulePanel preview={preview} isStale={isStale} />}
            {tab === 'a' && <AnswerList key={isAuditing} />}
            {tab === 'd' && <DoubtList doubts={preview?.doubts ?? []} isStale={isStale} />}
            {tab === 'f' && <RowSearch />}
            {tab === 'c' && <ClassPanel />}
          </div>
        </aside>
      </div>
      {picking && <Picker picking={picking} onClose={() => setPicking(undefined)} />}
    </PageContext.Provider>
  );
}
