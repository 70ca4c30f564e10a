import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted, rowsAndShare, wholeNumber } from '../../../base/wording.ts';
import type { Coverage } from '../../../rule/coverage.ts';
import { isNumberToken, type Token, type TokenRule, tokenKey } from '../../../rule/rule.ts';
import { describeToken } from '../../../rule/tokens/describe.ts';
import { cardOf } from '../../../rule/tokens/points-card.ts';
import type { RowList } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { CardView } from './card-view.tsx';
import { useReply } from './requests.ts';
import { RowItems } from './row-lists.tsx';
import { ban, giveToClass } from './teach-form.tsx';

const TOKENS_SHOWN = 16;

/** With many classes each shows fewer, so that the panel stays short. */
const TOKENS_IN_ALL = 100;
const FEWEST_SHOWN = 3;
const MORE_TOKENS = 100;

export function TokenView({ rule, coverage }: { rule: TokenRule; coverage: Coverage }): JSX.Element {
  const { state, words } = usePage();
  const [opened, setOpened] = useState<{ owner: string; token: Token; points: number }>();
  const [lengths, setLengths] = useState(new Map<string, number>());
  // The card says what the thresholds add up to, so they are listed one by one only for someone who wants to pin one.
  const [showsThresholds, setShowsThresholds] = useState(false);
  const hasCard = cardOf(rule).length > 0;
  // The rule's own order of classes changes as it learns, and the page should hold still.
  const order = [...rule.classes.keys()].sort(
    (a, b) => state.classes.indexOf(rule.classes[a].name) - state.classes.indexOf(rule.classes[b].name),
  );
  return (
    <>
      {(showsThresholds || state.inputs.columns.length > state.inputs.numbers) && (
        <p class="quiet">
          Each of these adds its points, such as +3, to a {words.one} in the rows that hold it.{' '}
          {state.tags ? 'A row gets every tag that has enough.' : 'The class with the most wins.'} None matches{' '}
          {rowsAndShare(coverage.uncovered, coverage.rows)}.
        </p>
      )}
      {order.map((index) => {
        const { name, start } = rule.classes[index];
        const { rows, tokenRows } = coverage.classes[index];
        const tokens = [...rule.classes[index].tokens.entries()].filter(
          ([, token]) => showsThresholds || !hasCard || !isNumberToken(token),
        );
        const length =
          lengths.get(name) ?? Math.max(FEWEST_SHOWN, Math.min(TOKENS_SHOWN, Math.floor(TOKENS_IN_ALL / order.length)));
        return (
          <section key={name} class={`rule-class ${colourOf(state.keys, name)}`} aria-label={`Tokens of ${name}`}>
            <h2>
              <bdi>{name}</bdi>{' '}
              <span class="quiet">
                {rowsAndShare(rows, coverage.rows)}
                {start > 0 && `, starts with ${counted(start, 'point')}`}
              </span>
            </h2>
            <div class="tokens">
              {tokens.slice(0, length).map(([at, { points, pinned, note, ...token }]) => {
                const isOpen = opened?.owner === name && describeToken(opened.token) === describeToken(token);
                return (
                  <button
                    type="button"
                    key={describeToken(token)}
                    class="token"
                    aria-expanded={isOpen}
                    title={`${describeToken(token)}: ${counted(points, 'point')}, in ${counted(tokenRows[at], 'row')}`}
                    onClick={() => setOpened(isOpen ? undefined : { owner: name, token, points })}
                  >
                    <bdi>{describeToken(token)}</bdi> <b>{points < 0 ? points : `+${points}`}</b>
                    {pinned && ' pinned'} <span class="quiet">{counted(tokenRows[at], 'row')}</span>
                  </button>
                );
              })}
              {tokens.length > length && (
                <button
                  type="button"
                  class="token more"
                  onClick={() => setLengths(new Map(lengths).set(name, length + MORE_TOKENS))}
                >
                  {wholeNumber(tokens.length - length)} more
                </button>
              )}
            </div>
            {opened?.owner === name && (
              <TokenExamples {...opened} key={describeToken(opened.token)} onDone={() => setOpened(undefined)} />
            )}
          </section>
        );
      })}
      <CardView rule={rule} />
      {hasCard && (
        <button
          type="button"
          class="token more"
          aria-expanded={showsThresholds}
          onClick={() => setShowsThresholds(!showsThresholds)}
        >
          The thresholds behind the card
        </button>
      )}
    </>
  );
}

interface ExamplesProps {
  readonly token: Token;
  readonly owner: string;
  readonly points: number;
  onDone(): void;
}

function TokenExamples({ token, owner, points, onDone }: ExamplesProps): JSX.Element {
  const page = usePage();
  const { state, actions, words } = page;
  const { reply: examples } = useReply<RowList>(
    `examples?token=${encodeURIComponent(JSON.stringify(token))}`,
    state.version,
  );
  function pin(event: Event): void {
    event.preventDefault();
    const chosen = Number(new FormData(event.target as HTMLFormElement).get('points'));
    actions
      .send(
        { action: 'pin', token, label: owner, points: chosen },
        `Pinned ${describeToken(token)} at ${counted(chosen, 'point')}.`,
      )
      .then(onDone);
  }
  const canTeach = state.canTeach && !isNumberToken(token);
  return (
    <div class="examples">
      <div class="choices">
        <strong>Rows with {describeToken(token)}</strong>
        {canTeach && (
          <button type="button" onClick={() => giveToClass(page, token, onDone)}>
            Give to a {words.one}
          </button>
        )}
        {canTeach && (
          <button type="button" onClick={() => ban(page, token, onDone)}>
            Ban it
          </button>
        )}
      </div>
      {state.canTeach && (
        <form class="teach" onSubmit={pin}>
          <label>
            Points for {owner} <input type="number" name="points" step={1} required defaultValue={Math.round(points)} />
          </label>
          <button type="submit">Pin</button>
          {state.pins.some((one) => tokenKey(one.token) === tokenKey(token)) && (
            <button
              type="button"
              onClick={() => actions.send({ action: 'unpin', token }, `Unpinned ${describeToken(token)}.`).then(onDone)}
            >
              Unpin
            </button>
          )}
        </form>
      )}
      <RowItems rows={examples?.rows ?? []} />
    </div>
  );
}
