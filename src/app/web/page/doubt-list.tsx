import type { JSX } from 'preact';
import { counted } from '../../../base/wording.ts';
import type { PagePreview } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { RowText, summaryOf } from './row-lists.tsx';

const DOUBTS_SHOWN = 20;

interface DoubtListProps {
  readonly doubts: PagePreview['openDoubts'];
  readonly isStale: boolean;
  onSettled(index: number): void;
}

export function DoubtList({ doubts, isStale, onSettled }: DoubtListProps): JSX.Element {
  const { state, actions } = usePage();
  const settle = async (action: 'keep' | 'label', index: number, label: string): Promise<void> => {
    const confirmation = `Row ${index + 1} ${action === 'keep' ? 'stays' : 'is now'} ${label}.`;
    if (await actions.send({ action, index, label }, confirmation)) onSettled(index);
  };
  const none = isStale ? 'Looking for slips…' : 'No answer stands out. A slip on an unusual row can still pass unseen.';
  return (
    <section aria-label="Doubted answers">
      <p class="quiet">
        {doubts.length === 0
          ? none
          : `${counted(doubts.length, 'answer')} to look at again, since your other answers point to another class.`}
      </p>
      <ul class="rows doubts">
        {doubts.slice(0, DOUBTS_SHOWN).map(({ index, cells, label, likelier }) => (
          <li key={index}>
            <RowText
              text={summaryOf(
                cells.map((value, at) => ({ column: state.inputs.columns[at], value, isInput: true })),
                state,
              )}
            />
            <div class="tokens">
              <button
                type="button"
                class={`tag ${colourOf(state.keys, label)}`}
                onClick={() => settle('keep', index, label)}
              >
                Keep {label}
              </button>
              <button
                type="button"
                class={`tag ${colourOf(state.keys, likelier)}`}
                onClick={() => settle('label', index, likelier)}
              >
                Change to {likelier}
              </button>
              <button
                type="button"
                class="tag"
                onClick={() =>
                  actions.relabel({ index, label }, (name) => settle(name === label ? 'keep' : 'label', index, name))
                }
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
