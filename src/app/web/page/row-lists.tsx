import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { clipped, counted, quoted } from '../../../base/wording.ts';
import type { CellView, PageState, RowList, RowView } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { useReply } from './requests.ts';

/** A text speaks for itself, and so does a cell that is longer than this. */
const LONGEST_NAMED = 30;

/** Inputs first, since they are what the rule reads. A number or a code means nothing without its column's name. */
export function summaryOf(cells: readonly CellView[], { inputs }: PageState): string {
  const ordered = [...cells.filter(({ isInput }) => isInput), ...cells.filter(({ isInput }) => !isInput)];
  const isText = ({ column, value }: CellView): boolean =>
    inputs.columns.slice(0, inputs.texts).includes(column) || column === '' || value.length > LONGEST_NAMED;
  return ordered
    .filter(({ value }) => value !== '')
    .map((cell) => (isText(cell) ? cell.value : `${cell.column}: ${cell.value}`))
    .join(' · ');
}

const SHORT_TEXT = 220;

/** A long text opens in full on a click. */
export function RowText({ text }: { text: string }): JSX.Element {
  const start = clipped(text, SHORT_TEXT);
  if (start === text) return <span dir="auto">{text}</span>;
  return (
    <details>
      <summary dir="auto">{start}</summary>
      <p dir="auto">{text}</p>
    </details>
  );
}

/** Rows, each with a button that labels it or corrects its label. */
export function RowItems({ rows }: { rows: readonly (RowView & { prediction?: string })[] }): JSX.Element {
  const { state, actions } = usePage();
  const relabel = (row: RowView) => (): void => actions.relabel({ ...row, name: quoted(summaryOf(row.cells, state)) });
  return (
    <ul class="rows">
      {rows.map((row) => (
        <li key={row.index}>
          <div>
            <RowText text={summaryOf(row.cells, state)} />{' '}
            {row.prediction !== undefined && <span class="quiet">(predicted: {row.prediction})</span>}
          </div>
          <button
            type="button"
            class={`tag ${colourOf(state.keys, row.label)}`}
            title={state.product === 'matches' ? 'Correct this answer' : `Label row ${row.index + 1}`}
            onClick={relabel(row)}
          >
            {row.label === undefined ? 'Label…' : (row.label ?? 'skipped')}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function AnswerList(): JSX.Element {
  const { state } = usePage();
  const [starts, setStarts] = useState([0]);
  const [start] = starts;
  const { rows = [], total = 0 } = useReply<RowList>(`history?start=${start}`, state.version).reply ?? {};
  return (
    <section aria-label="Your answers">
      <p class="quiet">
        {total === 0
          ? 'Your answers will be listed here.'
          : `${counted(total, 'answer')}, newest first. Choose a label to correct it.`}
      </p>
      <RowItems rows={rows} />
      <div class="choices">
        {start > 0 && (
          <button type="button" onClick={() => setStarts(starts.slice(1))}>
            Newer
          </button>
        )}
        {start + rows.length < total && (
          <button type="button" onClick={() => setStarts([start + rows.length, ...starts])}>
            Older
          </button>
        )}
      </div>
    </section>
  );
}

export function RowSearch(): JSX.Element {
  const { state, words } = usePage();
  const [query, setQuery] = useState('');
  const { reply: found } = useReply<RowList>(
    query.trim() === '' ? undefined : `search?query=${encodeURIComponent(query)}`,
    state.version,
  );
  return (
    <section aria-label="Find rows">
      <input
        type="search"
        aria-label="Words to find"
        placeholder="Words to find"
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <p class="quiet">
        {found
          ? `${counted(found.total, 'row')} found${found.total > found.rows.length ? `; these are the first ${found.rows.length}` : ''}.`
          : `Labelling a few rows that you find here is the quickest way to start a rare ${words.one}.`}
      </p>
      <RowItems rows={found?.rows ?? []} />
    </section>
  );
}
