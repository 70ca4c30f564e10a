import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { wholeNumber } from '../../../base/wording.ts';
import type { Ending, ResultRows } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { Grid } from './grid.tsx';
import { useReply } from './requests.ts';
import { RowText } from './row-lists.tsx';

export function ResultBrowser({ classes }: { classes: NonNullable<Ending['classes']> }): JSX.Element {
  const { state, actions, words } = usePage();
  const [view, setView] = useState<{ only?: string; isByDoubt?: boolean; start: number }>({ start: 0 });
  const { only, isByDoubt, start } = view;
  const query = new URLSearchParams({
    start: String(start),
    ...(isByDoubt && { order: 'doubt' }),
    ...(only !== undefined && { class: only }),
  });
  const { reply, isStale } = useReply<ResultRows>(`result?${query}`, state.version);
  const { heading, columns = [], rows = [], total = 0, size = 0, hasDoubts } = reply ?? {};
  return (
    <section class="card browser" aria-label="The rows" aria-busy={isStale}>
      <div class="choices">
        <h2>The rows</h2>
        <select
          aria-label={`The ${words.one} to list`}
          onChange={({ currentTarget }) =>
            setView({ isByDoubt, only: classes[currentTarget.selectedIndex - 1]?.[0], start: 0 })
          }
        >
          <option selected={only === undefined}>All</option>
          {classes.map(([name, count]) => (
            <option key={name} selected={name === only}>
              {name || '(blank)'} ({wholeNumber(count)})
            </option>
          ))}
        </select>
        {hasDoubts && (
          <label class="tickable">
            <input
              type="checkbox"
              checked={isByDoubt}
              onChange={() => setView({ only, isByDoubt: !isByDoubt, start: 0 })}
            />{' '}
            Most doubtful first
          </label>
        )}
      </div>
      {reply && (
        <Grid label="A page of rows" headings={['Row', heading, ...columns]} stacks>
          {rows.map(({ index, place, cells, label = '(blank)', remark }) => (
            <tr key={index}>
              <td class="quiet row-number">{place}</td>
              <td>
                {state.product === 'table' ? (
                  <button
                    type="button"
                    class={`tag ${colourOf(state.keys, label)}`}
                    title={`Label row ${index + 1}`}
                    onClick={() => actions.relabel({ index, label })}
                  >
                    {label}
                  </button>
                ) : (
                  <bdi class={`lead ${colourOf(state.keys, label)}`}>{label}</bdi>
                )}{' '}
                <small class="quiet">{remark}</small>
              </td>
              {cells.map((cell, at) => (
                <td key={columns[at]} data-column={columns[at]} class={cell.length > 30 ? 'long' : ''}>
                  <RowText text={cell} />
                </td>
              ))}
            </tr>
          ))}
        </Grid>
      )}
      <div class="choices">
        <button type="button" disabled={start === 0} onClick={() => setView({ ...view, start: start - size })}>
          Previous
        </button>
        <button
          type="button"
          disabled={start + size >= total}
          onClick={() => setView({ ...view, start: start + size })}
        >
          Next
        </button>
        <span class="quiet" role="status">
          {!isStale &&
            (rows.length === 0
              ? 'No rows'
              : `${wholeNumber(start + 1)} to ${wholeNumber(start + rows.length)} of ${wholeNumber(total)}`)}
        </span>
      </div>
    </section>
  );
}
