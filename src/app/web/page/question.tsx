import type { JSX } from 'preact';
import type { Ending, RowView } from '../protocol.ts';
import { usePage } from './actions.ts';
import { standingOf } from './progress.tsx';
import { RowItems } from './row-lists.tsx';

/** With more inputs than this, none is set large. */
const MOST_FEATURED = 3;
const LONG = 30;

export function QuestionCard({ question }: { question: RowView }): JSX.Element {
  const { state } = usePage();
  const hasInput = question.cells.some(({ isInput }) => isInput);
  // With no input column, the long cells are what there is to read.
  const inputs = question.cells.filter(({ isInput, place, value }) =>
    hasInput ? isInput && place === undefined : value.length > LONG,
  );
  const featured = inputs.length <= MOST_FEATURED ? inputs : [];
  const context = question.cells.filter((cell) => !featured.includes(cell));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long row scrolls, and the keyboard must reach it.
    <section class="card question" aria-label="The row to label" tabIndex={0} data-row={question.index}>
      <p class="quiet">
        Row {question.index + 1}
        {state.isAuditing && state.product !== 'table' && ', drawn at random'}
      </p>
      {state.asking && <h2 dir="auto">{state.asking}</h2>}
      {featured.map(({ column, value }) => (
        <div key={column}>
          <h2 class="column">{column}</h2>
          <p class="featured" dir="auto">
            {value || <span class="quiet">(blank)</span>}
          </p>
        </div>
      ))}
      <dl>
        {context.map(({ column, value, place }) => (
          <div key={column} class={value.length > LONG || /\S{19}/.test(`${column} ${value}`) ? 'wide' : ''}>
            <dt class="column">{column}</dt>
            <dd dir="auto">
              {value}
              {place !== undefined && <Place place={place} />}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** A number means little without the others in its column. */
function Place({ place }: { place: readonly [number, number] }): JSX.Element {
  const [from, to] = place.map((share) => Math.round(100 * share));
  return (
    <span class="place quiet">
      <span class="track">
        <span style={{ left: `${from}%`, width: `${to - from}%` }} />
      </span>
      percentile {to - from > 2 ? `${from} to ${to}` : to}
    </span>
  );
}

export function EndingCard({ ending }: { ending: Ending }): JSX.Element {
  const { hasRule } = usePage().state;
  return (
    <section class={`card ending ${standingOf(ending)}`} aria-live="polite">
      <h2>{ending.headline}</h2>
      {ending.details.map((detail) => (
        <p key={detail}>{detail}</p>
      ))}
      {ending.byClass && <pre>{ending.byClass}</pre>}
      {ending.saved && (
        <p class="quiet">{ending.saved} You can still review your answers. Finish closes this page's server.</p>
      )}
      {ending.mistakes.length > 0 && <h3>Where the {hasRule ? 'rule' : 'guess'} was wrong</h3>}
      <RowItems rows={ending.mistakes} />
    </section>
  );
}
