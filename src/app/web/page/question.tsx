import type { JSX } from 'preact';
import type { Rule } from '../../../rule/rule.ts';
import type { RowView } from '../protocol.ts';
import { usePage } from './actions.ts';
import { decidingWords, MarkedText } from './marked-text.tsx';

/** With more inputs than this, none is set large. */
const MOST_FEATURED = 3;
const LONG = 30;
/** A row with more cells than this gets all the height that there is. */
const MOST_IN_SHORT_BOX = 6;

/** `rule` is the one so far. There is none in an audit. */
export function QuestionCard({ question, rule }: { question: RowView; rule?: Rule }): JSX.Element {
  const { state } = usePage();
  const hasInput = question.cells.some(({ isInput }) => isInput);
  // With no input column, the long cells are what there is to read.
  const inputs = question.cells.filter(({ isInput, place, value }) =>
    hasInput ? isInput && place === undefined : value.length > LONG,
  );
  const featured = inputs.length <= MOST_FEATURED ? inputs : [];
  // What the rule reads comes first, so that it is in view.
  const context = question.cells
    .filter((cell) => !featured.includes(cell))
    .sort((left, right) => Number(right.isInput) - Number(left.isInput));
  const words = decidingWords(rule, question);
  const texts = state.inputs.columns.slice(0, state.inputs.texts);
  const marked = (column: string, value: string): JSX.Element | string =>
    texts.includes(column) ? <MarkedText text={value} words={words} /> : value;
  return (
    <section
      class={`card question ${question.cells.length > MOST_IN_SHORT_BOX ? 'tall' : ''}`}
      aria-label="The row to label"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a long row scrolls, and the keyboard must reach it.
      tabIndex={0}
      data-row={question.index}
    >
      <p class="quiet">
        Row {question.index + 1}
        {state.isAuditing && state.product !== 'table' && ', drawn at random'}
      </p>
      {state.asking && <h2 dir="auto">{state.asking}</h2>}
      {featured.map(({ column, value }) => (
        <div key={column}>
          <h2 class="column">{column}</h2>
          <p class="featured" dir="auto">
            {value ? marked(column, value) : <span class="quiet">(blank)</span>}
          </p>
        </div>
      ))}
      <dl>
        {context.map(({ column, value, place }) => (
          <div key={column} class={value.length > LONG || /\S{19}/.test(`${column} ${value}`) ? 'wide' : ''}>
            <dt class="column">{column}</dt>
            <dd dir="auto">
              {marked(column, value)}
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
