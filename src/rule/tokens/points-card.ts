import { textTable } from '../../common/text-table.ts';
import { printable } from '../../common/wording.ts';
import { comparisonOf, holdsNumber, isNumberToken, numberColumns, type TokenRule } from '../rule.ts';

/** A rule's thresholds as ranges, each with the points that a number in it adds up to. None if it has no threshold. */
export function pointsCard(rule: TokenRule): string[] {
  const rows = numberColumns(rule).flatMap((column) => {
    const ofClasses = rule.classes.map(({ tokens }) =>
      tokens.flatMap((token) => (isNumberToken(token) && token.column === column ? [token] : [])),
    );
    const pointsAt = (number: number): string => {
      const totals = ofClasses.map((tokens) =>
        tokens.reduce((sum, token) => sum + (holdsNumber(token, number) ? token.points : 0), 0),
      );
      // Points that every class gets decide nothing.
      const shared = totals.length > 1 ? Math.max(0, Math.min(...totals)) : 0;
      return rule.classes
        .map(({ name }, owner) => ({ name: printable(name), lead: totals[owner] - shared }))
        .flatMap(({ name, lead }) => (lead === 0 ? [] : `${name} ${lead > 0 ? '+' : ''}${lead}`))
        .join(', ');
    };
    const cuts = [...new Set(ofClasses.flat().flatMap((token) => comparisonOf(token)[1] ?? []))].sort((a, b) => a - b);
    const ranges = [-Infinity, ...cuts].map((from, at) => [rangeOf(from, cuts[at]), pointsAt(from)]);
    return [...(cuts.length > 0 ? ranges : []), ['missing', pointsAt(Number.NaN)]]
      .filter(([, points]) => points !== '')
      .map((range, at) => [at === 0 ? printable(column) : '', ...range]);
  });
  const heading = 'Points for numbers. A range holds its lower end, and one that is not listed gives none:';
  return rows.length > 0 ? ['', heading, textTable(rows, [])] : [];
}

function rangeOf(from: number, to: number | undefined): string {
  return from === -Infinity ? `under ${to}` : to === undefined ? `${from} or more` : `${from} to ${to}`;
}
