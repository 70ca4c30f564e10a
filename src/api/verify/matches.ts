// What is particular to the replay of a claim about matches.

import { Hasher } from '../../base/math/hash.ts';
import { memoised } from '../../base/math/memoised.ts';
import { option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import type { Labels } from '../../certify/audit/metric-test.ts';
import {
  correctedBy,
  type FrozenMatches,
  frozenMatching,
  hashOfMatches,
  reviewLabels,
} from '../../certify/claims/matches.ts';
import type { RecordDataset } from '../../data/records/match-dataset.ts';
import type { Matching } from '../../data/records/matching.ts';
import type { Replay } from './replay.ts';

export interface RereadRecords extends RecordDataset {
  /** The pairs or clusters that were handed over, if any were. `strays` tells of pairs that name no record. */
  readonly handedOver?: { readonly matching: Matching; readonly strays?: string };
}

export interface ReplayedMatches extends Pick<RereadRecords, 'records' | 'handedOver'> {
  readonly claim: FrozenMatches;
  readonly reviewed: Labels;
  readonly frozen: Matching;
  /** The matches that the claim is about: the frozen ones, as the reviews correct them. */
  readonly written: Matching;
}

/** It is undefined for any other kind of claim. The findings, the checks and the report all read it, so it is kept. */
export const matchesOf = memoised(({ attempt, log }: Replay): ReplayedMatches | undefined => {
  const [{ claim }, { records, handedOver }] = [attempt.state.record, attempt.dataset as RereadRecords];
  if (claim.kind !== 'matches') return undefined;
  const [frozen, reviewed] = [frozenMatching(claim)(records), reviewLabels(records, log.answersOf(attempt.source))];
  return { records, handedOver, claim, reviewed, frozen, written: correctedBy(records, frozen, reviewed, claim.apart) };
});

/** The records of the reviewed table to which two matchings give different matches. */
export function differingRecords({ records }: ReplayedMatches, one: Matching, other: Matching): number[] {
  const [start, end] = records.rangeOf(records.reviewedSide);
  // The records of a cluster share one list, so a large cluster is sorted only once.
  const keyOf = memoised((set: readonly number[]) => new Hasher().text(String(set.toSorted())).hex);
  const rows = Array.from({ length: end - start }, (_, place) => records.rowAt(records.reviewedSide, place));
  return rows.filter((row) => keyOf(one.setOf(row)) !== keyOf(other.setOf(row)));
}

/** The matches may have been written before a later run reviewed more records, but not before a correction. */
export function matchFaults(replay: Replay, matches: ReplayedMatches): (string | false)[] {
  const [{ attempt, log }, { claim, records, handedOver, written }] = [replay, matches];
  const earlier = matchesOf({ attempt, log: log.before(1 + (attempt.state.closedAt ?? Infinity)) });
  const [wrong] = (earlier && !attempt.isSpoiled ? [written, earlier.written] : [written])
    .map((due) => differingRecords(matches, due, handedOver?.matching ?? due))
    .sort((one, other) => one.length - other.length);
  const isPairs = records.leftCount !== undefined;
  const hint = isPairs && !records.tables[0].key ? ` If they name records by a key, give ${option('id')}.` : '';
  return [
    claim.hash !== undefined &&
      claim.hash !== hashOfMatches(claim) &&
      "The attempt's claim was edited after it was frozen.",
    handedOver?.strays !== undefined && `The claim does not cover ${handedOver.strays}.`,
    wrong.length > 0 &&
      `The ${isPairs ? 'pairs' : 'clusters'} are not as the source's reviews and the frozen matches have them, for ${counted(wrong.length, 'record')}. The first is ${log.nameOf(wrong[0])}.${hint}`,
  ];
}

export function matchesNotChecked({ records, handedOver }: ReplayedMatches): string | undefined {
  if (handedOver) return undefined;
  return records.leftCount === undefined
    ? `The written clusters, since this table has none. Give the table that match wrote, with any ${option('column')}, to check them too.`
    : `The written pairs, since none were given. Give ${option('pairs')}, with any ${option('id')}, to check them too.`;
}
