// Chooses the sequences of operating points and of bands to test, from a learner's beliefs.

import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import type { FrozenClaim } from '../../data/journal/record.ts';
import type { Beliefs, ExpectedCounts, OperatingPoint } from '../../learn/beliefs.ts';
import { readableCutoff } from '../../learn/cutoff/readable-cutoff.ts';
import type { Metric, Target } from '../../rule/certificate.ts';
import { withBand } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { Labels } from '../audit/metric-test.ts';
import { levelOf } from '../audit/metrics.ts';
import { isRowMean } from '../audit/tag-scores.ts';
import type { RiskProfile } from './forecast.ts';
import { PLANNING } from './settings.ts';

export type RuleClaim = Extract<FrozenClaim, { readonly rule: Rule }>;

/** The candidates of one attempt. */
export interface Sequence {
  /** Its operating points or bands come with the safest first. */
  readonly claim: RuleClaim;
  /** What is believed of the first candidate, for each target. */
  readonly profiles: RiskProfile[];
  /** Whether more labels are likely to let the sequence go further. */
  readonly gainsFromLabels: boolean;
}

/** The share that is expected for a metric, the rows that are drawn from, and how many of those count. */
function expectedShare(
  target: Target,
  { correct, predictedPositive, truePositive }: ExpectedCounts,
  { rows, positives }: Beliefs,
): [share: number, frame: number, counting: number] {
  const { metric } = target;
  if (metric === 'accuracy') return [correct / rows, rows, rows];
  if (metric === 'precision') return [truePositive / predictedPositive, predictedPositive, predictedPositive];
  if (metric === 'recall') return [truePositive / positives, rows, positives];
  if (isRowMean(target)) return [(2 * truePositive) / (positives + predictedPositive), rows, rows];
  const either = positives + predictedPositive - truePositive;
  if (metric === 'f1') return [truePositive / either, rows, either];
  return [1 - (predictedPositive - truePositive) / (rows - positives), rows, rows - positives];
}

/** A profile in which every row of the frame is taken to be alike. */
function evenProfile(target: Target, [share, frame, counting]: ReturnType<typeof expectedShare>): RiskProfile {
  const counts = counting / frame;
  return {
    target,
    risks: frame > 0 ? [{ row: 0, hit: share * counts, miss: (1 - share) * counts }] : [],
    scale: frame,
  };
}

/** A sequence ends where the opposite metric has come this near to its best, since no later point is worth a draw. */
const NEAR_BEST = 0.999;

export function operatingPointSequence(beliefs: Beliefs, targets: readonly Target[]): Sequence {
  const { rule, expected, adjustable, positives, operatingPoints } = beliefs;
  const profilesOf = (point: ExpectedCounts): RiskProfile[] =>
    targets.map((target) => evenProfile(target, expectedShare(target, point, beliefs)));
  /** The expected errors as a multiple of those allowed, for the tightest target. */
  const loadOf = (point: ExpectedCounts): number =>
    Math.max(...targets.map((target) => (1 - expectedShare(target, point, beliefs)[0]) / (1 - levelOf(target))));
  const wants = (metric: Metric): boolean => targets.some((target) => target.metric === metric);
  const wantsFew = wants('precision') || wants('false-positive-rate');
  if (operatingPoints.length === 0 || !(wantsFew || wants('recall') || wants('f1')))
    return { claim: { kind: 'rule', rule }, profiles: profilesOf(expected), gainsFromLabels: false };

  // The points run from the safest for the targets to the best for the opposite metric.
  const points = wantsFew ? operatingPoints : operatingPoints.toReversed();
  const isOneSided = wantsFew !== wants('recall') && !wants('accuracy') && !wants('f1');
  const isCautious = ({ predictedPositive }: OperatingPoint): boolean =>
    predictedPositive <= PLANNING.mostOpeningRecall * positives;
  const cautious = wants('precision') && isOneSided ? points.filter(isCautious) : [];
  const openings = cautious.length > 0 ? cautious : points;
  const safeLoad = !isOneSided ? 0 : wants('precision') ? PLANNING.safePrecisionLoad : PLANNING.safeLoad;
  const allowedLoad = Math.max(safeLoad, Math.min(...openings.map(loadOf)));
  const first = openings.findLast((point) => loadOf(point) <= allowedLoad) ?? openings[0];
  const rest = wants('f1') || (wantsFew && wants('recall')) ? [first] : points.slice(points.indexOf(first));
  const opposite = (point: OperatingPoint): number =>
    point.truePositive / (wantsFew ? positives : point.predictedPositive);
  const best = Math.max(...rest.map(opposite));
  const tested = rest.slice(0, 1 + rest.findIndex((point) => !(opposite(point) < NEAR_BEST * best)));
  return {
    claim: { kind: 'operating-point', rule: adjustable, points: tested.map(({ setting }) => setting) },
    profiles: profilesOf(first),
    gainsFromLabels: true,
  };
}

/** Each band keeps at least this share of the rows more than the one before. */
export const BAND_STEP = 0.02;

interface Band {
  readonly margin: number;
  /** The share of the rows that it keeps, and their believed errors as a multiple of those allowed. */
  readonly kept: number;
  readonly load: number;
}

/** A rule's bands, from the widest to none. */
function bandsOf(rule: Rule, { classes, chancesOf }: Beliefs, target: Target, dataset: Dataset): Band[] {
  const { classOf, keeps, marginOf } = predictPool(rule, dataset);
  const sample = evenRows(dataset);
  const rows = sample.filter(keeps).map((row) => ({ row, margin: marginOf(row) }));
  rows.sort((left, right) => right.margin - left.margin);
  const bands: Band[] = [];
  let errors = 0;
  rows.forEach(({ row, margin }, at) => {
    errors += 1 - chancesOf(row)[classes.indexOf(classOf(row) as string)];
    const [next, kept] = [rows[at + 1], (at + 1) / sample.length];
    const isDue = kept >= (bands.at(-1)?.kept ?? 0) + BAND_STEP && Number.isFinite(margin);
    if (next !== undefined && !(isDue && next.margin < margin)) return;
    // Scores may differ only in their seventh digit, so no fixed rounding would keep the same rows.
    const edge = !next ? 0 : Number.isInteger(margin) ? margin : readableCutoff(next.margin, margin);
    bands.push({ margin: edge, kept, load: errors / (at + 1) / (1 - levelOf(target)) });
  });
  return bands;
}

/** A sequence ends at its first band that falls short. That is one with a load of about a half on few draws, and of 1 on many. */
function reachOf(bands: readonly Band[]): number {
  const keptUnder = (most: number): number =>
    bands[bands.findLastIndex((_, at) => bands.slice(0, at + 1).every(({ load }) => load <= most))]?.kept ?? 0;
  return (keptUnder(1 / 2) + keptUnder(1)) / 2;
}

/** The mistakes among the answers in a rule's widest band, less those that the target allows. */
function surplusMisses(
  rule: Rule,
  [widest]: readonly Band[],
  target: Target,
  dataset: Dataset,
  answered: Labels,
): number {
  const { classOf, keeps } = predictPool(withBand(rule, widest?.margin ?? 0), dataset);
  const kept = [...answered].filter(([row]) => keeps(row));
  return kept.filter(([row, label]) => label !== classOf(row)).length - (1 - levelOf(target)) * kept.length;
}

/**
 * A band lies evenly round its cut-off, so the scores that are furthest from that are kept first, though they may be the less
 * sure end. A cut-off beyond one end of the scores keeps only the other.
 */
function oneSidedRules(rule: Rule, { pool }: Dataset): Rule[] {
  if (rule.kind !== 'cutoff' || pool.kind !== 'cutoff') return [];
  const [lowest, highest] = [pool.sorted[0], pool.sorted[pool.sorted.length - 1]];
  const step = (highest - lowest) / 4;
  if (!(Number.isFinite(step) && lowest - step < lowest && highest + step > highest)) return [];
  const cutoffs = [readableCutoff(lowest - step, lowest), readableCutoff(highest, highest + step)];
  return cutoffs.map((cutoff) => ({ ...rule, cutoff }));
}

export function bandSequence(
  beliefs: Beliefs,
  [target]: readonly Target[],
  dataset: Dataset,
  answered: Labels,
): Sequence {
  const { rule, bands } = [beliefs.rule, ...oneSidedRules(beliefs.adjustable, dataset)]
    .map((rule) => {
      const bands = bandsOf(rule, beliefs, target, dataset);
      // Answers overrule beliefs. One stray label can speak against the sure end too, so the least refuted band is preferred.
      const surplus = surplusMisses(rule, bands, target, dataset, answered);
      return { rule, bands, reach: surplus > 0 ? -surplus : reachOf(bands) };
    })
    .reduce((best, other) => (other.reach > best.reach + BAND_STEP ? other : best));
  const safe = Math.max(
    0,
    bands.findLastIndex(({ load }) => load <= PLANNING.safeLoad),
  );
  // One common input that a rule is sure of and has wrong can spoil a band, so the widest comes first, to fall back on.
  const tested = bands.filter((_, at) => at >= safe || at === 0);
  // The surest rows are worth a try whatever is believed of them.
  const share = 1 - Math.min(tested[0]?.load ?? 1, 1 / 2) * (1 - levelOf(target));
  return {
    claim:
      tested.length > 0
        ? { kind: 'band', rule, bands: [...new Set(tested.map(({ margin }) => margin))] }
        : { kind: 'rule', rule },
    profiles: [evenProfile(target, [share, dataset.rowCount, dataset.rowCount])],
    gainsFromLabels: (bands.at(-1)?.load ?? 0) > 1,
  };
}
