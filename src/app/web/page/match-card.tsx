// Questions about matches: two records side by side, or a record over a list of candidates to tick.

import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { markedAgainst } from '../../../base/differences.ts';
import { counted } from '../../../base/wording.ts';
import type { MatchView, RecordView } from '../../person/match-views.ts';
import { usePage } from './actions.ts';
import { UndoButtons } from './answer-bar.tsx';
import { call, useReply } from './requests.ts';
import type { Answer } from './use-answering.ts';
import { useKeys } from './use-keys.ts';

interface Asked {
  readonly view: MatchView;
  readonly answer: Answer;
  /** Set in the dialog that corrects an answer, which has no keys of its own. */
  readonly onClose?: () => void;
}

export function MatchCard(asked: Asked): JSX.Element {
  return asked.view.isPair ? <PairCard {...asked} /> : <ReviewCard {...asked} />;
}

/** Shows a question that was answered, to answer it again. */
export function MatchDialog({ index, onClose }: { index: number; onClose(): void }): JSX.Element {
  const { actions } = usePage();
  const dialog = useRef<HTMLDialogElement>(null);
  const { reply: view } = useReply<MatchView>(`candidates?index=${index}`, 0);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const answer: Answer = (label, ticked) => {
    onClose();
    actions.send({ action: 'label', index, label, ticked }, label === null ? 'Skipped.' : `Corrected: ${label}`);
    return true;
  };
  return (
    <dialog ref={dialog} class="matching" onClose={onClose} aria-label="Correct an answer">
      {view && <MatchCard view={view} answer={answer} onClose={onClose} />}
    </dialog>
  );
}

function Cell({ text, against = '' }: { text: string; against?: string }): JSX.Element {
  const stretches = markedAgainst(text, against);
  return (
    <span dir="auto">{stretches.map((one, at) => (one.differs ? <mark key={at}>{one.text}</mark> : one.text))}</span>
  );
}

function OtherButtons({ answer, onClose }: Asked): JSX.Element {
  return (
    <div class="choices">
      <button type="button" onClick={() => answer(null)}>
        {!onClose && <kbd>s</kbd>} Skip
      </button>
      {onClose ? (
        <button type="button" onClick={onClose}>
          <kbd>Esc</kbd> Close
        </button>
      ) : (
        <UndoButtons />
      )}
    </div>
  );
}

function PairCard(asked: Asked): JSX.Element {
  const { view, answer, onClose } = asked;
  const { asking = 'Are these the same?' } = usePage().state;
  const both = [view.record, view.candidates[0]];
  const choices = [() => answer('same', [both[1].row]), () => answer('different', [])];
  useKeys((key) => {
    const choose = key === 's' ? () => answer(null) : choices[['1', '2'].indexOf(key)];
    choose?.();
    return choose !== undefined;
  });
  return (
    <>
      <section
        class="card question"
        aria-label="The pair to judge"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: long records scroll, and the keyboard must reach them.
        tabIndex={0}
        data-row={onClose ? undefined : view.index}
      >
        <h2 dir="auto">{asking}</h2>
        <table class="pair">
          <thead>
            <tr>
              <td />
              {both.map(({ row, name }) => (
                <th key={row} scope="col" class="quiet">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {view.columns.map(
              (column, at) =>
                both.some(({ cells }) => cells[at].trim()) && (
                  <tr key={column}>
                    <th scope="row" class="column">
                      {column}
                    </th>
                    {both.map(({ row, cells }, side) => (
                      <td key={row}>
                        <Cell text={cells[at]} against={at < view.compared ? both[1 - side].cells[at] : ''} />
                      </td>
                    ))}
                  </tr>
                ),
            )}
          </tbody>
        </table>
      </section>
      <section class="answers" aria-label="Your answer">
        <div class="choices">
          {['Same', 'Different'].map((name, at) => (
            <button type="button" key={name} class={`choice colour-${2 - at}`} onClick={choices[at]}>
              {!onClose && <kbd>{at + 1}</kbd>} {name}
            </button>
          ))}
        </div>
        <OtherButtons {...asked} />
      </section>
    </>
  );
}

/** A record's cells, in places that line up from one record to the next. */
function Fields({ view, record, columns }: { view: MatchView; record: RecordView; columns: number[] }): JSX.Element {
  const isCandidate = record !== view.record;
  return (
    <span class="fields">
      {columns.map((at) => (
        <span key={at} class={view.record.cells[at].length > LONG ? 'wide' : ''} title={view.columns[at]}>
          {!isCandidate && <span class="column">{view.columns[at]}</span>}
          <Cell text={record.cells[at]} against={isCandidate && at < view.compared ? view.record.cells[at] : ''} />
        </span>
      ))}
    </span>
  );
}

const LONG = 30;
const KEYS = '1234567890';

/** How many candidates at the end of a list have not yet been in view, and a function that brings the next of them into it. */
function useUnseen(list: RefObject<HTMLElement | null>, length: number): [count: number, showNext: () => void] {
  const [seen, setSeen] = useState(0);
  useLayoutEffect(() => {
    const box = list.current as HTMLElement;
    function look(): void {
      // The last pixels of a line lie under its letters.
      const edge = box.getBoundingClientRect().bottom + 4;
      const reached = [...box.querySelectorAll('.fields')].filter(
        (cells) => cells.getBoundingClientRect().bottom <= edge,
      ).length;
      // A dialog that has not opened yet has no height, and shows nothing.
      if (box.clientHeight > 0) setSeen((before) => Math.max(before, reached));
    }
    const sizes = new ResizeObserver(look);
    sizes.observe(box);
    box.addEventListener('scroll', look);
    look();
    return () => {
      sizes.disconnect();
      box.removeEventListener('scroll', look);
    };
  }, [length]);
  return [length - seen, () => list.current?.scrollBy(0, 0.85 * list.current.clientHeight)];
}

function ReviewCard(asked: Asked): JSX.Element {
  const { view, answer, onClose } = asked;
  const { asking } = usePage().state;
  // The list only grows, so nothing moves under the person's hands.
  const [candidates, setCandidates] = useState(view.candidates);
  const [ticked, setTicked] = useState(view.ticked);
  const [remark, setRemark] = useState('');
  const [loading, setLoading] = useState(0);
  const [listed, search] = [useRef<HTMLUListElement>(null), useRef<HTMLInputElement>(null)];
  const latest = useRef(candidates);
  const [unseen, showNext] = useUnseen(listed, candidates.length);

  async function add(listing: Record<string, unknown>): Promise<readonly RecordView[]> {
    const query = Object.entries({ index: view.index, ...listing }).map(([name, value]) => [name, String(value)]);
    setLoading((count) => count + 1);
    const reply = await call<MatchView>(`candidates?${new URLSearchParams(query)}`).catch(() => undefined);
    const fresh = reply?.candidates.filter(({ row }) => !latest.current.some((one) => one.row === row)) ?? [];
    latest.current = [...latest.current, ...fresh];
    setCandidates(latest.current);
    setLoading((count) => count - 1);
    if (fresh.length > 0) setRemark(`Listed ${fresh.length} more at the end.`);
    return reply?.candidates ?? [];
  }
  function tick(rows: readonly number[]): void {
    setTicked(rows);
    add({ ticked: rows });
  }
  const toggle = (row: number): void =>
    tick(ticked.includes(row) ? ticked.filter((one) => one !== row) : [...ticked, row]);
  async function find(event: Event): Promise<void> {
    event.preventDefault();
    const [first] = await add({ query: search.current?.value ?? '' });
    if (first === undefined) setRemark('No record has those words.');
    else requestAnimationFrame(() => listed.current?.querySelector<HTMLElement>(`[value="${first.row}"]`)?.focus());
  }
  const gist = ticked.length > 0 ? counted(ticked.length, 'match', 'matches') : 'no match';
  // An answer speaks for all of the list, so its end comes into view first. A tick may be about to lengthen it.
  function save(): void {
    if (unseen > 0) showNext();
    else if (loading > 0) setRemark('The list is still loading. Save again.');
    else answer(gist, ticked);
  }
  const verdict = ticked.length > 0 ? `Save ${gist}` : 'None is the same';

  useKeys((key) => {
    const chosen = key.length === 1 && candidates[KEYS.indexOf(key)];
    if (chosen) toggle(chosen.row);
    else if (key === 'enter' && !document.activeElement?.matches('button')) save();
    else if (key === 's') answer(null);
    else if (key === '/') search.current?.focus();
    else return false;
    return true;
  });

  const columns = [...view.columns.keys()].filter((at) => [view.record, ...candidates].some(({ cells }) => cells[at]));
  return (
    <>
      <section
        class="card review"
        aria-label="The record to review"
        aria-busy={loading > 0}
        tabIndex={-1}
        data-row={onClose ? undefined : view.index}
      >
        <h2 dir="auto">
          Which of these {candidates.length} are the same as {view.record.name}?
        </h2>
        {asking && <p dir="auto">{asking}</p>}
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long record scrolls, and the keyboard must reach it. */}
        <div class="reviewed" tabIndex={0}>
          <Fields view={view} record={view.record} columns={columns} />
        </div>
        <ul class="candidates" ref={listed}>
          {candidates.map((candidate, place) => (
            <li key={candidate.row}>
              <label>
                <span class="tick">
                  <input
                    type="checkbox"
                    value={candidate.row}
                    checked={ticked.includes(candidate.row)}
                    onChange={() => toggle(candidate.row)}
                  />
                  {!onClose && place < KEYS.length && <kbd>{KEYS[place]}</kbd>}
                  {candidate.copies > 1 && <span class="quiet">×{candidate.copies}</span>}
                </span>
                <Fields view={view} record={candidate} columns={columns} />
              </label>
            </li>
          ))}
        </ul>
      </section>
      <section class="answers" aria-label="Your answer">
        <div class="choices">
          <button type="button" class={unseen > 0 ? 'choice' : 'choice colour-2'} onClick={save}>
            {!onClose && <kbd>Enter</kbd>} {unseen > 0 ? `Show the ${unseen} more below ↓` : verdict}
          </button>
          <button type="button" onClick={() => tick(candidates.map(({ row }) => row))}>
            Tick all
          </button>
          <button type="button" onClick={() => add({ ticked, atLeast: candidates.length + 1 })}>
            List more
          </button>
          <form onSubmit={find}>
            <input ref={search} type="search" aria-label="Words to find" placeholder="Find other records" />
          </form>
        </div>
        <OtherButtons {...asked} />
        <p class="quiet" role="status">
          {remark}
        </p>
      </section>
    </>
  );
}
