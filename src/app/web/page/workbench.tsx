import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { schemeFor } from '../../../rule/label-scheme.ts';
import type { PagePreview, PageState } from '../protocol.ts';
import { type Actions, hasLetterKeys, PageContext } from './actions.ts';
import { AnswerBar, UndoButtons } from './answer-bar.tsx';
import { BarChart } from './bar-chart.tsx';
import type { Connection } from './connection.ts';
import { FinishDialog, Picker, type Picking } from './dialogs.tsx';
import { MatchCard, MatchDialog } from './match-card.tsx';
import { ProgressBar, TargetCard } from './progress.tsx';
import { QuestionCard } from './question.tsx';
import { useReply } from './requests.ts';
import { ResultScreen } from './result-screen.tsx';
import { SidePanel } from './side-panel.tsx';
import { TeamCard } from './team-card.tsx';
import { useAnswering } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

export function Workbench({ state, connection }: { state: PageState; connection: Connection }): JSX.Element {
  const { send } = connection;
  const { question, match, ending, isAuditing, target, home, fault, team, member } = state;
  const isOpen = !ending && !fault;
  const [picking, setPicking] = useState<Picking>();
  const [reopened, setReopened] = useState<number>();
  const [isFinishing, setFinishing] = useState(false);
  const { reply: preview, isStale } = useReply<PagePreview>(
    isAuditing || member ? undefined : 'preview',
    state.version,
  );
  const answer = useAnswering(state, connection);
  // A job that was started on the page ends with its result, and its server goes on.
  const finish = home ? () => send({ action: 'pause', isOn: true }, '') : connection.finish;

  const { words } = schemeFor(state.tags);
  const actions: Actions = {
    send,
    pick: (title, choose) => setPicking({ title, choose }),
    relabel({ index, label: present, name = `row ${index + 1}` }, choose) {
      choose ??= (label) => send({ action: 'label', index, label }, `Row ${index + 1} is now ${label}.`);
      if (state.product === 'matches') setReopened(index);
      else setPicking({ title: `The ${words.ofRow} of ${name}`, choose, present: present ?? '' });
    },
    undo: () => send({ action: 'undo' }, ''),
    redo: () => send({ action: 'redo' }, ''),
  };
  useKeys((key) => {
    if (!hasLetterKeys(state) && !key.startsWith('ctrl+')) return false;
    if (key === 'u' || key === 'ctrl+z') actions.undo();
    else if (['y', 'ctrl+y', 'ctrl+shift+z'].includes(key)) actions.redo();
    else return false;
    return true;
  });

  return (
    <PageContext.Provider value={{ state, actions, words }}>
      <header>
        <h1>{member ? <bdi>{member.name}</bdi> : (home?.title ?? 'fewlabel')}</h1>
        <ProgressBar state={state} />
        {state.hasRule && !isAuditing && state.asked > 0 && !ending && !home && (
          <a class="button" href="rule.json" download>
            Download {preview?.isModel ? 'model' : 'rule'}
          </a>
        )}
        {home && (
          <a class="button" href="../">
            All jobs
          </a>
        )}
        {(isOpen || !home) && !member && (
          <button
            type="button"
            class={ending ? 'primary' : ''}
            onClick={isOpen && target ? () => setFinishing(true) : finish}
          >
            Finish
          </button>
        )}
      </header>
      <div
        class={`columns ${question ? 'asking' : ending ? 'ended' : ''} ${state.product === 'matches' ? 'matching' : ''}`}
      >
        <main>
          {state.alert && (
            <p class="card fault" role="alert">
              {state.alert.text}{' '}
              {state.alert.canUndo && (
                <button type="button" onClick={() => send({ action: 'restore' }, '')}>
                  Undo the correction
                </button>
              )}
            </p>
          )}
          {match && <MatchCard key={`${match.index} ${match.candidates.length}`} view={match} answer={answer} />}
          <div class="stage">
            {question && !match && <QuestionCard key={question.index} question={question} rule={preview?.rule} />}
            <Notice connection={connection} />
          </div>
          {question && !match && <AnswerBar answer={answer} />}
          {fault && (
            <p class="card fault" role="alert">
              {ending && 'The result is not saved. '}
              {fault}
              {ending && ' Your answers are safe.'}{' '}
              <button
                type="button"
                onClick={() => send({ action: 'pause', isOn: ending !== undefined && state.isPaused }, '')}
              >
                {state.isPaused && !ending ? 'Keep answering' : 'Try again'}
              </button>
            </p>
          )}
          {ending && <ResultScreen ending={ending} />}
          {member?.waiting && <p class="card">{member.waiting}</p>}
          {state.caution && <p class="warning">{state.caution}</p>}
          {!question && !ending && (
            <div class="choices">
              <UndoButtons />
            </div>
          )}
          {state.warnings.map((warning) => (
            <p class="warning" key={warning}>
              {warning}
            </p>
          ))}
          {isOpen && target && <TargetCard target={target} isAuditing={isAuditing} />}
          {isOpen && state.sharesSoFar && (
            <div class="card">
              <BarChart chart={state.sharesSoFar} />
            </div>
          )}
          {team && <TeamCard team={team} />}
        </main>
        <SidePanel preview={preview} isStale={isStale} />
      </div>
      {isFinishing && target && <FinishDialog target={target} onFinish={finish} onClose={() => setFinishing(false)} />}
      {reopened !== undefined && <MatchDialog index={reopened} onClose={() => setReopened(undefined)} />}
      {picking && <Picker picking={picking} onClose={() => setPicking(undefined)} />}
    </PageContext.Provider>
  );
}

function Notice({ connection: { notice, isSaving } }: { connection: Connection }): JSX.Element {
  return (
    <p class="notice" role="status">
      {isSaving ? <span class="saving quiet">Saving…</span> : notice.done} <span class="refusal">{notice.refusal}</span>
    </p>
  );
}
