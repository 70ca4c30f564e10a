import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../common/wording.ts';
import type { Preview } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { RowText } from './row-lists.tsx';

const DOUBTS_SHOWN = 20;

export function DoubtList({ doubts, isStale }: { doubts: Preview['doubts']; isStale: boolean }): JSX.Element {
  const { state, actions } = usePage();
  const [settled, setSettled] = useState<readonly number[]>([]);
  const open = doubts.flatMap(({ index, ...doubt }) =>
    index === undefined || settled.includes(index) ? [] : { index, ...doubt },
  );
  // The next doubt moves up under the pointer, so a second click must not settle it too.
  const once =
    (act: () => void) =>
    (event: MouseEvent): void =>
      void (event.detail > 1 || act());
  const settle = (index: number): void => setSettled((before) => [...before, index]);
  const relabel = async (index: number, label: string): Promise<void> => {
    if (await actions.send({ action: 'label', index, label }, `Row ${index + 1} is now ${label}.`)) settle(index);
  };
  return (
    <section aria-label="Doubted answers">
      <p class="quiet">
        {open.length === 0
          ? 'No answer looks like a slip.'
          : `${counted(open.length, 'answer')} to look at again, the most doubtful first.`}
        {isStale && ' Updating…'}
      </p>
      <ul class="rows doubts">
        {open.slice(0, DOUBTS_SHOWN).map(({ index, cells, label, likelier }) => (
          <li key={index}>
            <RowText text={cells.join(' · ')} />
            <div class="tokens">
              <button type="button" class={`tag ${colourOf(state.keys, label)}`} onClick={once(() => settle(index))}>
                Keep {label}
              </button>
              <button
                type="button"
                class={`tag ${colourOf(state.keys, likelier)}`}
                onClick={once(() => relabel(index, likelier))}
              >
                Change to {likelier}
              </button>
              <button
                type="button"
                class="tag"
                onClick={once(() => actions.pick(`The class of row ${index + 1}`, (name) => relabel(index, name)))}
              >
                Other…
              </button>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
