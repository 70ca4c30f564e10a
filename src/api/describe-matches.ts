import { counted, printable, wholeNumber } from '../base/wording.ts';
import { howToGoOn } from '../interview/courses/audit-progress.ts';
import type { MatchExplanation, MatchResult } from '../interview/matching/match-result.ts';
import { describeCertificate } from '../rule/describe-certificate.ts';

/** The counts of what was found. */
export type MatchCounts =
  | { readonly pairs: number; readonly leftMatched: number; readonly rightMatched: number }
  | { readonly records: number; readonly clusters: number; readonly duplicated: number; readonly largest: number };

export function countsOf({ pairs = [], clusters }: MatchResult): MatchCounts {
  if (clusters === undefined) {
    const [leftMatched, rightMatched] = (['left', 'right'] as const).map(
      (side) => new Set(pairs.map((pair) => pair[side])).size,
    );
    return { pairs: pairs.length, leftMatched, rightMatched };
  }
  const sizeOf = new Map<number, number>();
  for (const id of clusters) sizeOf.set(id, (sizeOf.get(id) ?? 0) + 1);
  const sizes = [...sizeOf.values()];
  return {
    records: clusters.length,
    clusters: sizes.length,
    duplicated: sizes.filter((size) => size > 1).length,
    largest: sizes.reduce((most, size) => Math.max(most, size)),
  };
}

export function describeCounts(counts: MatchCounts): string {
  if ('pairs' in counts) {
    if (counts.pairs === 0) return 'Found no pairs.';
    return `Found ${counted(counts.pairs, 'pair')}, which give a match to ${counted(counts.leftMatched, 'record')} of the left table and ${wholeNumber(counts.rightMatched)} of the right.`;
  }
  const { records, clusters, duplicated, largest } = counts;
  if (duplicated === 0) return `Found no duplicates among ${counted(records, 'record')}.`;
  return `Put ${counted(records, 'record')} into ${counted(clusters, 'cluster')}. ${wholeNumber(duplicated)} of those ${duplicated === 1 ? 'has' : 'have'} more than one record, and the largest has ${wholeNumber(largest)}.`;
}

export function describeDepths({ matches, leading, furthest }: NonNullable<MatchResult['depths']>): string {
  const named = `The reviews named ${counted(matches, 'match', 'matches')}`;
  if (leading === matches) return `${named}, and each was at the top of its list.`;
  return `${named}, of which ${wholeNumber(leading)} were at the top of their lists. The furthest down had ${counted(furthest, 'other record')}${furthest >= 100 ? ' or more' : ''} above it.`;
}

/** What a run found and how far that can be trusted, as paragraphs. */
export function describeMatches(result: MatchResult): string[] {
  const { certificate, missedAtMost, depths, labelsUsed } = result;
  const missed =
    missedAtMost === undefined
      ? undefined
      : `By that recall, at most ${counted(missedAtMost, 'record')} that should have a match got none.`;
  return [
    `${describeCounts(countsOf(result))} That took ${counted(labelsUsed, 'answer')}.`,
    certificate && describeCertificate(certificate),
    [missed, depths && describeDepths(depths)].filter(Boolean).join(' ') || undefined,
    certificate && howToGoOn(result),
  ].filter((paragraph) => typeof paragraph === 'string');
}

/** Such as: name +3.1; price -0.4; the rest +1.2. The columns that say the most come first. */
export function describeExplanation({ columns, rest }: MatchExplanation): string {
  const signed = (points: number): string => `${points > 0 ? '+' : ''}${points.toFixed(1)}`;
  const telling = columns
    .filter(({ points }) => Math.abs(points) >= 0.05)
    .sort((one, other) => Math.abs(other.points) - Math.abs(one.points));
  return [
    ...telling.map(({ left, points }) => `${printable(left)} ${signed(points)}`),
    `the rest ${signed(rest)}`,
  ].join('; ');
}
