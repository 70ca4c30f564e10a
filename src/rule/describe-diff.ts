import { textTable } from '../base/text-table.ts';
import { clipped, counted, listed, printable, rowsAndShare, wholeNumber } from '../base/wording.ts';
import type { Points, RowChange, RuleDiff, TokenChange } from './diff.ts';
import { describeToken } from './tokens/describe.ts';

const SHOWN = { tokens: 15, changes: 8 };

const kindOf = ({ before, after }: TokenChange): string =>
  before.length === 0 ? 'added' : after.length === 0 ? 'dropped' : 'moved';
const KINDS = ['added', 'dropped', 'moved'];

const describeMove = ({ from = '(none)', to = '(none)', rows }: RowChange): string =>
  printable(`${wholeNumber(rows)} from ${from} to ${to}`);

function describePoints(points: Points): string {
  return points.map((one) => `${one.class} ${one.points < 0 ? '' : '+'}${one.points}`).join(', ');
}

/** In a line or two. */
export function summariseDiff({ settings, tokens, rows = 0, changedRows, changes = [] }: RuleDiff): string {
  const counts = KINDS.map(
    (kind) => `${wholeNumber(tokens.filter((change) => kindOf(change) === kind).length)} ${kind}`,
  );
  const ofRule =
    tokens.length > 0
      ? `Tokens: ${listed(counts)}.`
      : settings.length > 0
        ? printable(`${settings.join('; ')}.`)
        : 'The rules are the same.';
  if (changedRows === undefined) return ofRule;
  const moves =
    changes.length > 0
      ? `: ${listed(changes.slice(0, 3).map(describeMove))}${changes.length > 3 ? ', among others' : ''}`
      : '';
  return `${ofRule} The prediction changes on ${rowsAndShare(changedRows, rows)}${moves}.`;
}

export function describeDiff(diff: RuleDiff): string {
  const { settings, tokens, changes = [] } = diff;
  const parts = [summariseDiff(diff)];
  if (tokens.length > 0 && settings.length > 0) parts.push(settings.map((line) => `  ${printable(line)}`).join('\n'));
  for (const kind of KINDS) {
    const some = tokens.filter((change) => kindOf(change) === kind);
    const lines = some
      .slice(0, SHOWN.tokens)
      .map(({ token, before, after, rows }) => [
        printable(describeToken(token)),
        printable([before, after].map(describePoints).filter(Boolean).join(' → ')),
        rows === undefined ? '' : counted(rows, 'row'),
      ]);
    const more = some.length > lines.length ? `\n  and ${wholeNumber(some.length - lines.length)} more` : '';
    if (some.length > 0) parts.push(`Tokens ${kind}:\n${textTable(lines, [2])}${more}`);
  }
  for (const change of changes.slice(0, SHOWN.changes)) {
    const examples = change.examples.map(({ index, cells }) =>
      printable(`  row ${index + 1}: ${clipped(cells.join(' | '), 90)}`),
    );
    parts.push([`${describeMove(change)}, such as:`, ...examples].join('\n'));
  }
  if (changes.length > SHOWN.changes)
    parts.push(`And ${counted(changes.length - SHOWN.changes, 'more pair')} of classes.`);
  return parts.join('\n\n');
}
