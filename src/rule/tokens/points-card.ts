import { textTable } from '../../base/text-table.ts';
import { printable } from '../../base/wording.ts';
import { comparisonOf, holdsNumber, isNumberToken, numberColumns, type TokenRule } from '../rule.ts';

/** A range of a number column, with the points that a number in it adds up to. */
export interface CardLine {
  readonly range: string;
  readonly leads: readonly { readonly name: string; readonly points: number }[];
}

export const CARD_HEADING = 'Points for numbers. A range holds its lower end, and one that is not listed gives none:';

/** A rule's thresholds as ranges, for each column that has any. Only points that add up can be summed over a range. */
export function cardOf(rule: TokenRule): { column: string; lines: CardLine[] }[] {
  return (rule.combine === 'sum' ? numberColumns(rule) : []).flatMap((column) => {
    const ofClasses = rule.classes.map(({ tokens }) =>
      tokens.flatMap((token) => (isNumberToken(token) && token.column === column ? [token] : [])),
    );
    const leadsAt = (number: number): CardLine['leads'] => {
      const totals = ofClasses.map((tokens) =>
        tokens.reduce((sum, token) => sum + (holdsNumber(token, number) ? token.points : 0), 0),
      );
      // Points that every class gets decide nothing.
      const shared = totals.length > 1 ? Math.max(0, Math.min(...totals)) : 0;
      return rule.classes
        .map(({ name }, owner) => ({ name, points: totals[owner] - shared }))
        .filter(({ points }) => points !== 0);
    };
    const cuts = [...new Set(ofClasses.flat().flatMap((token) => comparisonOf(token)[1] ?? []))].sort((a, b) => a - b);
    const ranges = [-Infinity, ...cuts].map((from, at) => ({ range: rangeOf(from, cuts[at]), leads: leadsAt(from) }));
    const lines = [...(cuts.length > 0 ? ranges : []), { range: 'missing', leads: leadsAt(Number.NaN) }].filter(
      ({ leads }) => leads.length > 0,
    );
    return lines.length > 0 ? { column, lines } : [];
  });
}

export const signed = (points: number): string => `${points > 0 ? '+' : ''}${points}`;

/** The card as lines of text. There are none if the rule has no threshold. */
export function pointsCard(rule: TokenRule): string[] {
  const rows = cardOf(rule).flatMap(({ column, lines }) =>
    lines.map(({ range, leads }, at) => [
      at === 0 ? printable(column) : '',
      range,
      leads.map(({ name, points }) => `${printable(name)} ${signed(points)}`).join(', '),
    ]),
  );
  return rows.length > 0 ? ['', CARD_HEADING, textTable(rows, [])] : [];
}

function rangeOf(from: number, to: number | undefined): string {
  return from === -Infinity ? `under ${to}` : to === undefined ? `${from} or more` : `${from} to ${to}`;
}
