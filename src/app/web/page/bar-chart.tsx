import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { wholeNumber } from '../../../base/wording.ts';
import type { Chart } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';

const BARS_SHOWN = 12;

/** It is made of plain boxes, so its text keeps its size on a narrow screen. */
export function BarChart({ chart: { title, bars, most } }: { chart: Chart }): JSX.Element {
  const { keys } = usePage().state;
  const [showsAll, setShowsAll] = useState(false);
  const at = (value: number): string => `${(100 * value) / most}%`;
  return (
    <figure class="chart">
      <figcaption>{title}</figcaption>
      <ul>
        {(showsAll ? bars : bars.slice(0, BARS_SHOWN)).map(({ name, text, value, range, target }) => (
          <li key={name} class={colourOf(keys, name)}>
            <bdi>{name}</bdi>
            <span class="quiet">{text}</span>
            <span class="scale">
              {value !== undefined && <span class="value" style={{ width: at(value) }} />}
              {range && (
                <span
                  class={value === undefined ? 'band' : 'range'}
                  style={{ left: at(range[0]), width: at(range[1] - range[0]) }}
                />
              )}
              {target !== undefined && <span class="goal" style={{ left: at(target) }} />}
            </span>
          </li>
        ))}
      </ul>
      {!showsAll && bars.length > BARS_SHOWN && (
        <button type="button" class="token more" onClick={() => setShowsAll(true)}>
          {wholeNumber(bars.length - BARS_SHOWN)} more
        </button>
      )}
    </figure>
  );
}
