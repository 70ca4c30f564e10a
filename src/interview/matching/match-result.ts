// What a run that matches records gives.

import { option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { consistencyWarnings } from '../../certify/audit/findings.ts';
import { coveredRecords } from '../../certify/claims/matches.ts';
import type { ClusterIds } from '../../data/records/cluster-ids.ts';
import { linksOf, type Matching } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import { pairQuestion } from '../../data/records/records.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { WITHDRAWN } from '../../rule/describe-certificate.ts';
import type { ColumnPair, Matcher } from '../../rule/matcher/matcher.ts';
import type { Status, TargetProgress } from '../agenda.ts';
import { forecastFrom } from '../courses/audit-progress.ts';
import type { MatchCourse } from './match-course.ts';
import type { MatchFit } from './match-learning.ts';

/** Two records that are the same, by their places in their tables, from 0. */
export interface MatchedPair {
  readonly left: number;
  readonly right: number;
  /** The believed chance that they are. It is not certified. */
  readonly probability: number;
  readonly labelledBy: 'source' | 'fewlabel';
}

/** Why two records do or do not match, as points of log odds. A positive number speaks for a match. */
export interface MatchExplanation {
  readonly probability: number;
  readonly columns: readonly (ColumnPair & { readonly points: number })[];
  /** The points for all else, such as how the records compare with their other candidates. */
  readonly rest: number;
}

/** How far down their lists the source's matches lay. */
export interface ListDepths {
  readonly matches: number;
  /** Those that no other record was nearer than. */
  readonly leading: number;
  /** The most records that were nearer than a match, counted up to 100. */
  readonly furthest: number;
}

export interface MatchResult extends Pick<TargetProgress, 'likelyMore' | 'likelyMoreRange'> {
  /** With two tables: the matches, in the order of the left table. */
  readonly pairs?: readonly MatchedPair[];
  /** With one: each row's cluster, which is a whole number from 1. */
  readonly clusters?: readonly number[];
  readonly matcher: Matcher;
  readonly labelsUsed: number;
  readonly stopReason: Status['stopReason'] | 'target-met';
  /** It is about these pairs or clusters. The matcher does not carry it. */
  readonly certificate?: Certificate;
  /** With a certified recall: at most so many records have a match and are given none. */
  readonly missedAtMost?: number;
  readonly depths?: ListDepths;
  readonly warnings: readonly string[];
  /** Takes a place in the left table and one in the right, or two in the one table. */
  explain(left: number, right: number): MatchExplanation;
}

export interface Saving {
  /** The saved matcher that the run was given. */
  readonly matcher?: Matcher;
  /** It is set if there is one table. */
  readonly clusterIds?: ClusterIds;
}

const DEEPEST_COUNTED = 100;

export function matchResult(course: MatchCourse, { stopReason }: Status): MatchResult {
  const { learning, register, job, running, spent } = course;
  const { dataset, oneToOne } = learning.setup;
  const [{ records, compared }, fit, written] = [dataset, learning.fit(), course.written()];
  const closed = running?.isClosed ? running : undefined;
  const isMet = closed?.isMet === true;
  const certificate = job.goal.targets.length > 0 && {
    ...(closed?.certificate() ?? register.blankCertificate(job.goal)),
    ...coveredRecords(records, course.reviewed(), job.scope),
  };
  const ids = job.clusterIds?.of(written);
  const pairs = ids ? undefined : pairsOf(records, written, fit);
  const id = job.matcher ? job.matcher.id : records.tables[0].key;
  return {
    pairs,
    clusters: ids && Array.from(ids, (_, place) => ids[records.rowAt(0, place)]),
    matcher: {
      format: 4,
      kind: 'matcher',
      tables: ids ? 1 : 2,
      on: [...compared],
      ...(oneToOne && { oneToOne }),
      weights: fit.learned.weights,
      ...(ids && { id, ...job.clusterIds?.remembered(ids) }),
    },
    labelsUsed: spent,
    stopReason: isMet ? 'target-met' : stopReason,
    ...(certificate && { certificate }),
    ...(certificate && (isMet ? missedAtMost(records, written, certificate) : forecastFrom(course.costRange(), spent))),
    depths: depthsOf(course),
    warnings: [
      ...fit.learned.warnings,
      ...overruledWarnings(course, written, fit),
      ...(!isMet && register.withdrawn().length > 0 ? [WITHDRAWN] : []),
      ...(isMet && certificate ? consistencyWarnings(certificate) : []),
      ...(oneToOne && pairs ? oneToOneWarnings(pairs) : []),
    ],
    explain(left, right) {
      const rows = [records.rowAt(0, left), records.rowAt(records.tables.length - 1, right)] as const;
      const points = fit.learned.pointsOf(...rows).map((value) => Number(value.toFixed(2)));
      return {
        probability: Number(fit.learned.chanceOf(...rows).toFixed(4)),
        columns: compared.map((pair, at) => ({ ...pair, points: points[at] })),
        rest: points[compared.length],
      };
    },
  };
}

function pairsOf(records: RecordSet, written: Matching, { evidence, learned }: MatchFit): MatchedPair[] {
  const keyOf = (one: number, other: number): number => pairQuestion(records.rowCount, one, other);
  const answered = new Set([
    ...evidence.pairs.flatMap(({ rows, isSame }) => (isSame ? keyOf(...rows) : [])),
    ...evidence.reviews.flatMap(({ row, matches }) => matches.map((other) => keyOf(row, other))),
  ]);
  const links = linksOf(records, written);
  const pairs = Array.from({ length: links.length / 2 }, (_, at): MatchedPair => {
    const [left, right] = links.subarray(2 * at);
    const isAnswered = answered.has(keyOf(left, right));
    return {
      left: records.placeOf(left),
      right: records.placeOf(right),
      probability: isAnswered ? 1 : Number(learned.chanceOf(left, right).toFixed(4)),
      labelledBy: isAnswered ? 'source' : 'fewlabel',
    };
  });
  return pairs.sort((one, other) => one.left - other.left || one.right - other.right);
}

/** Only a record with a written match can add to the recall, so those bound the records that add nothing to it. */
function missedAtMost(records: RecordSet, { setOf }: Matching, { claims }: Certificate): { missedAtMost?: number } {
  const recall = claims.find(({ metric }) => metric === 'recall')?.lower;
  if (recall === undefined) return {};
  const [start, end] = records.rangeOf(records.reviewedSide);
  let matched = 0;
  for (let row = start; row < end; row++) if (setOf(row).length > 1) matched++;
  return { missedAtMost: Math.min(end - start - matched, Math.floor((matched * (1 - recall)) / recall + 1e-9)) };
}

function depthsOf(course: MatchCourse): ListDepths | undefined {
  const [{ log }, lists] = [course.learning, course.job.lists()];
  const depths = [...log.answersOf(course.source)].flatMap(([index, { record }]) =>
    lists.isPair(index) || record.label === null ? [] : lists.depthsIn(index, record.label, DEEPEST_COUNTED),
  );
  if (depths.length === 0) return undefined;
  const furthest = depths.reduce((most, depth) => Math.max(most, depth));
  return { matches: depths.length, leading: depths.filter((depth) => depth === 0).length, furthest };
}

function overruledWarnings({ learning }: MatchCourse, { setOf }: Matching, { evidence }: MatchFit): string[] {
  const { rowCount, reviewedSide } = learning.setup.dataset.records;
  const overruled = evidence.pairs.filter(({ rows, isSame }) => {
    const [reviewed, other] = rows.toSorted((a, b) => (reviewedSide === 0 ? a - b : b - a));
    return isSame === !setOf(reviewed).includes(other);
  });
  if (overruled.length === 0) return [];
  const example = learning.log.nameOf(pairQuestion(rowCount, ...overruled[0].rows));
  return [
    `Other answers contradict ${counted(overruled.length, 'answer')} about pairs, such as ${example}, and were followed instead.`,
  ];
}

function oneToOneWarnings(pairs: readonly MatchedPair[]): string[] {
  const [lefts, rights] = [new Set(pairs.map(({ left }) => left)), new Set(pairs.map(({ right }) => right))];
  const extra = 2 * pairs.length - lefts.size - rights.size;
  return extra === 0
    ? []
    : [
        `The answers give a record a further match ${counted(extra, 'time')}, and they are obeyed. If that is right, leave out ${option('oneToOne')}.`,
      ];
}
