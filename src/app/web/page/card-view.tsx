import type { JSX } from 'preact';
import type { TokenRule } from '../../../rule/rule.ts';
import { CARD_HEADING, cardOf, signed } from '../../../rule/tokens/points-card.ts';
import { colourOf, usePage } from './actions.ts';

/** The card that the terminal prints: the points that each range of a number adds up to. */
export function CardView({ rule }: { rule: TokenRule }): JSX.Element | null {
  const [{ keys }, card] = [usePage().state, cardOf(rule)];
  if (card.length === 0) return null;
  return (
    <table class="points">
      <caption class="quiet">{CARD_HEADING}</caption>
      {card.map(({ column, lines }) => (
        <tbody key={column}>
          {lines.map(({ range, leads }, at) => (
            <tr key={range}>
              {at === 0 && (
                <th scope="rowgroup" rowSpan={lines.length}>
                  {column}
                </th>
              )}
              <td>{range}</td>
              <td>
                {leads.map(({ name, points }) => (
                  <span key={name} class={`lead ${colourOf(keys, name)}`}>
                    <bdi>{name}</bdi> {signed(points)}
                  </span>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}
