// The teacher's probabilities are calibrated here. Actively chosen rows are the hard ones, so cross-validation would be
// biased. But a row is chosen before its label is known, so a teacher that was fitted to the earlier labels is tested
// fairly on it, which is prequential evaluation.

import { argMax, softmaxRows, sum } from '../../../base/math/dense.ts';
import { type Estimate, FEWEST_LABELS, thousandths, withRange } from '../../estimate.ts';
import { classesSeen, type Evidence, labelled } from '../../learner.ts';
import type { FeatureSpace } from '../features/space.ts';
import { ESTIMATE } from '../settings.ts';
import type { Teacher } from './teacher.ts';

/** A label is drawn from the teacher's logits times `sharpness`, except for a share `noise` that follow the classes' sizes alone. */
const SHARPNESSES = [0.2, 0.3, 0.45, 0.7, 1, 1.5, 2.2, 3.3];
const NOISES = [0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1];

/** The reasons for which a row is asked because its class is in doubt. */
const CLOSE_CALLS = ['boundary', 'close-call'];

/** The shares of the labels that the earlier teachers get. Each is tested on the labels up to the next one's share. */
const STAGES = [0.5, 0.75, 1];

/** Some rows' logits. */
interface Judged {
  readonly classes: readonly string[];
  readonly logits: Float64Array;
}

/** What the held-out labels say of a teacher, on some nodes that have no label. */
export interface Calibration {
  readonly nodes: readonly number[];
  /** For a rule that gives these nodes these classes. The default is the teacher's own. */
  estimate(predictions?: readonly (string | undefined)[]): Estimate;
}

/** It is undefined if there are too few labels to say anything. */
export function calibrate(
  space: FeatureSpace,
  evidence: Evidence,
  teacher: Teacher,
  teachOn: (earlier: Evidence) => Teacher,
): Calibration | undefined {
  const { graph } = space;
  const groupOf = ({ row }: { row: number }): number => graph.pool.groupOf(row);
  const all = labelled(evidence.answers);
  // Groups are ordered by a hash, which is as good as random and the same for any seed.
  const given = all
    .filter(({ reason }) => reason === 'given')
    .sort((a, b) => groupOf(a) - groupOf(b) || (a.label < b.label ? -1 : 1));
  const labels = [...given, ...all.filter(({ reason }) => reason !== 'given')];
  if (labels.length < FEWEST_LABELS || classesSeen(labels).length < 2) return undefined;

  const [from, ...ends] = STAGES.map((share) => Math.round(share * labels.length));
  const stages = ends.map((end, stage) => {
    const start = ends[stage - 1] ?? from;
    const earlier = teachOn({ ...evidence, answers: labels.slice(0, start) });
    const tested = labels.slice(start, Math.min(end, start + ESTIMATE.rows));
    const rows = space.featuresOfGroups(tested.map(groupOf));
    return { earlier, tested, classes: earlier.examples.classes, logits: earlier.cautiousLogitsOf(rows) };
  });

  const answered = new Set(teacher.examples.groups);
  const open = [...graph.groups.keys()].filter((node) => !answered.has(graph.groups[node])).slice(0, ESTIMATE.rows);
  // A teacher is too sure of the rows that it was taught. If hardly any others are left, the last held-out rows stand in.
  const nodes = open.length >= stages[1].tested.length ? open : [];
  const onNodes = ({ examples: { classes } }: Teacher, all: Float64Array): Judged => ({
    classes,
    logits: Float64Array.from(
      nodes.flatMap((node) => [...all.subarray(node * classes.length, (node + 1) * classes.length)]),
    ),
  });
  const now = nodes.length > 0 ? onNodes(teacher, teacher.cautiousLogitsOf(space.nodes)) : stages[1];
  const weights = nodes.length > 0 ? nodes.map((node) => graph.weights[node]) : stages[1].tested.map(() => 1);
  const [width, total] = [now.classes.length, sum(weights)];
  const chancesAt = ({ logits, classes }: Judged, sharpness: number): Float64Array =>
    softmaxRows(
      logits.map((logit) => sharpness * logit),
      classes.length,
    );
  const meanOf = (valueAt: (row: number) => number): number =>
    weights.reduce((mean, weight, row) => mean + (weight * valueAt(row)) / total, 0);
  const bySharpness = SHARPNESSES.map((sharpness) => chancesAt(now, sharpness));
  const sizes = now.classes.map((_, k) => meanOf((row) => bySharpness[SHARPNESSES.indexOf(1)][row * width + k]));

  const logChances = SHARPNESSES.flatMap((sharpness) => {
    // A label of a class that the teacher had not met says nothing of its chances for the others.
    const outcomes = stages.flatMap((stage) => {
      const chances = chancesAt(stage, sharpness);
      return stage.tested.flatMap(({ label, reason }, row) => {
        const k = stage.classes.indexOf(label);
        const weight = CLOSE_CALLS.includes(reason) ? ESTIMATE.closeCallWeight : 1;
        const size = sizes[now.classes.indexOf(label)] ?? 1 / width;
        return k < 0 ? [] : { foreseen: chances[row * stage.classes.length + k], size, weight };
      });
    });
    const prior = -((Math.log(sharpness) / ESTIMATE.sharpnessSpread) ** 2) / 2;
    return NOISES.map((noise) =>
      outcomes.reduce(
        (total, { foreseen, size, weight }) => total + weight * Math.log((1 - noise) * foreseen + noise * size + 1e-9),
        prior - ESTIMATE.noisePrior * Math.log(noise),
      ),
    );
  });
  const posterior = softmaxRows(Float64Array.from(logChances), logChances.length);
  // The share of unseen classes is estimated by how often a new class turned up among the last labels.
  const { tested: last, classes: met } = stages[1];
  const unmetShare = new Set(last.map(({ label }) => label).filter((label) => !met.includes(label))).size / last.length;
  const leadersOf = ({ logits, classes }: Judged): string[] =>
    weights.map((_, row) => classes[argMax(logits.subarray(row * classes.length, (row + 1) * classes.length))]);
  const [leaders, before] = [teacher, stages[0].earlier].map((one) =>
    leadersOf(nodes.length > 0 ? onNodes(one, one.nodeLogits()) : now),
  );
  const changed = meanOf((row) => Number(before[row] !== leaders[row]));

  function accuracyOf(predictions: readonly (string | undefined)[]): number {
    const places = predictions.map((name) => now.classes.indexOf(name as string));
    const byChance = meanOf((row) => sizes[places[row]] ?? 0);
    const accuracies = bySharpness.flatMap((chances) => {
      const right = meanOf((row) => (places[row] < 0 ? 0 : chances[row * width + places[row]]));
      return NOISES.map((noise) => (1 - noise) * right + noise * byChance);
    });
    return (1 - unmetShare) * sum(accuracies.map((accuracy, at) => posterior[at] * accuracy));
  }

  return {
    nodes,
    estimate: (predictions = []) => ({
      ...withRange(accuracyOf(predictions.length > 0 ? predictions : leaders), labels.length),
      commonestShare: thousandths(Math.max(...sizes)),
      gainsFromLabels: nodes.length > 0 && changed >= ESTIMATE.unsettled,
    }),
  };
}
