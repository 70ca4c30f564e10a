import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { areMany } from '../../../base/number-keys.ts';
import type { PagePreview, PageState } from '../protocol.ts';
import { type Actions, PageContext } from './actions.ts';
import { AnswerBar, UndoButtons } from './answer-bar.tsx';
import { ClassPanel } from './class-panel.tsx';
import { type Connection, useConnection, useReply } from './connection.ts';
import { FinishDialog, Picker, type Picking } from './dialogs.tsx';
import { DoubtList } from './doubt-list.tsx';
import { MatchCard, MatchDialog } from './match-card.tsx';
import { ProgressBar, TargetCard } from './progress.tsx';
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
          The server is not answering, so the run may have been finished elsewhere. Every answer that it confirmed is
          saved. To go on, run the same command again, and open the address that it prints.
        </p>
      )}
      {state?.earlierJob && <JobChoice job={state.earlierJob} connection={connection} />}
      {state && !state.earlierJob && <Workbench state={state} connection={connection} />}
    </>
  );
}

function JobChoice({
  job,
  connection,
}: {
  job: NonNullable<PageState['earlierJob']>;
  connection: Connection;
}): JSX.Element {
  return (
    <main class="card earlier-job">
      <h1>{job.heading}</h1>
      {job.facts.map((fact) => (
        <p key={fact} dir="auto">
          {fact}
        </p>
      ))}
      <p>The last answers:</p>
      <ul>
        {job.lastAnswers.map(({ row, label }) => (
          <li key={row} dir="auto">
            <b>{label}</b>: {row}
          </li>
        ))}
      </ul>
      <div class="choices">
        <button type="button" class="primary" onClick={() => connection.send({ action: 'go-on' }, '')}>
          Yes, go on
        </button>
        <button type="button" onClick={connection.finish}>
          No, this is another job
        </button>
      </div>
    </main>
  );
}

function Workbench({ state, connection }: { state: PageState; connection: Connection }): JSX.Element {
  const { notice, finish } = connection;
  const { question, match, ending, isAuditing, target } = state;
  const [chosenTab, setTab] = useState<Tab>('r');
  const [picking, setPicking] = useState<Picking>();
  const [reopened, setReopened] = useState<number>();
  const [isFinishing, setFinishing] = useState(false);
  // With many classes, letters are for finding one.
  const hasLetterKeys = !(question && areMany(state.keys));
  const offered: Tab[] = state.isLearning && !isAuditing ? (Object.keys(TABS) as Tab[]) : ['r', 'a'];
  const tabs = state.hasRule ? offered : offered.filter((key) => key !== 'r' && key !== 'd');
  const tab = tabs.includes(chosenTab) ? chosenTab : tabs[0];
  const { reply: preview, isStale } = useReply<PagePreview>(isAuditing ? undefined : 'preview', state.version);
  // The next preview may take a while, and a doubt that was dealt with must leave the list and its count at once.
  const [settled, setSettled] = useState<{ rows: number[]; preview?: PagePreview }>({ rows: [] });
  const settledRows = settled.preview === preview ? settled.rows : [];
  const doubts = preview?.openDoubts.filter(({ index }) => !settledRows.includes(index)) ?? [];
  const answer = useAnswering(state, connection);
  // A dialog's choice comes later, and must go with the state as it is then.
  const latest = useRef(connection);
  latest.current = connection;

  const actions: Actions = {
    send: (change, confirmation) => latest.current.send(change, confirmation),
    pick: (title, choose) => setPicking({ title, choose }),
    reopen: setReopened,
    undo: () => connection.send({ action: 'undo' }, ''),
    redo: () => connection.send({ action: 'redo' }, ''),
  };
  useKeys((key) => {
    if (!hasLetterKeys && !key.startsWith('ctrl+')) return false;
    if (key === 'u' || key === 'ctrl+z') actions.undo();
    else if (['y', 'ctrl+y', 'ctrl+shift+z'].includes(key)) actions.redo();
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
            Download {preview?.isModel ? 'model' : 'rule'}
          </a>
        )}
        <button
          type="button"
          class={ending ? 'primary' : ''}
          onClick={question && target ? () => setFinishing(true) : finish}
        >
          Finish
        </button>
      </header>
      <div class={state.product === 'matches' ? 'columns matching' : 'columns'}>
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
          {match && <MatchCard key={match.index} view={match} answer={answer} />}
          {question && !match && <QuestionCard key={question.index} question={question} />}
          {question && !match && <AnswerBar answer={answer} />}
          {state.fault && (
            <p class="card fault" role="alert">
              {ending && 'The result is not saved. '}
              {state.fault}
              {ending && ' Your answers are safe, and Finish tries again.'}
            </p>
          )}
          {ending && <EndingCard ending={ending} />}
          {!question && (
            <div class="choices">
              <UndoButtons />
            </div>
          )}
          <p class={notice.isRefusal ? 'notice refusal' : 'notice'} role="status">
            {notice.text}
          </p>
          {question && target && <TargetCard target={target} />}
        </main>
        <aside class="card" aria-label="The rule and the answers so far">
          <nav>
            {tabs.map((key) => (
              <button type="button" key={key} aria-pressed={tab === key} onClick={() => setTab(key)}>
                {hasLetterKeys && <kbd>{key}</kbd>} {TABS[key]}
                {key === 'd' && doubts.length > 0 ? ` (${doubts.length})` : ''}
              </button>
            ))}
          </nav>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it. */}
          <div class="panel" key={tab} tabIndex={0}>
            {tab === 'r' && <RulePanel preview={preview} isStale={isStale} />}
            {tab === 'a' && <AnswerList key={isAuditing} />}
            {tab === 'd' && (
              <DoubtList
                doubts={doubts}
                isStale={isStale}
                onSettled={(index) => setSettled({ rows: [...settledRows, index], preview })}
              />
            )}
            {tab === 'f' && <RowSearch />}
            {tab === 'c' && <ClassPanel />}
          </div>
        </aside>
      </div>
      {isFinishing && target && <FinishDialog target={target} onFinish={finish} onClose={() => setFinishing(false)} />}
      {reopened !== undefined && <MatchDialog index={reopened} onClose={() => setReopened(undefined)} />}
      {picking && <Picker picking={picking} onClose={() => setPicking(undefined)} />}
    </PageContext.Provider>
  );
}
