// The part of a report that shows what the draws found of some matches.

import { clipped, counted, wholeNumber } from '../../base/wording.ts';
import { differingRecords, type ReplayedMatches } from '../verify/matches.ts';
import type { Replay } from '../verify/replay.ts';
import { MOST } from './evidence.ts';
import { type Content, html, section, table } from './html.ts';

export function matchSection({ attempt }: Replay, matches: ReplayedMatches, showsRows: boolean): Content {
  const [{ records, frozen, written }, drawn] = [matches, new Set(attempt.sequence.drawn)];
  if (drawn.size === 0) return undefined;
  const wrong = differingRecords(matches, frozen, written).filter((row) => drawn.has(row));
  const lines = wrong.slice(0, MOST.rows).map((row) => {
    const [before, after] = [frozen, written].map(({ setOf }) => new Set(setOf(row)));
    const lacking = (some: Set<number>, other: Set<number>): string =>
      wholeNumber([...some].filter((one) => !other.has(one)).length);
    return [
      html`<b>${records.placeOf(row) + 1}:</b> ${clipped(records.cellsOf(row).join(' · '), 300)}`,
      lacking(before, after),
      lacking(after, before),
    ];
  });
  return section(
    'Which matches were wrong',
    html`<p>The source's reviews changed the matches of ${wrong.length === 0 ? 'none' : wholeNumber(wrong.length)} of the ${counted(drawn.size, 'drawn record')}.${wrong.length > 0 && ' The output holds the matches as they were corrected.'}</p>`,
    showsRows &&
      lines.length > 0 &&
      html`<h3>${wrong.length > lines.length ? `The first ${lines.length} of those records` : 'Those records'}</h3>${table([['record', 'wrong matches', 'missed matches'], ...lines])}`,
  );
}
