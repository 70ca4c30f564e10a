// The experiment behind Theorem 1. The threshold θ is uniform and has mass c/m, and a coin decides whether θ itself
// is positive (closed) or negative (open). Knowing the distribution would give θ away; without it, no rule does well.
import type { Random } from '../../base/math/random.ts';
import { gapOf, type LabelledPoint, type ThresholdPredictor } from './predictors.ts';

export interface OpenClosedOptions {
  /** The expected number of sample points at θ. Default: ½, the hardest. */
  readonly c?: number;
  /** Default: `bayes`. */
  readonly rule?: 'bayes' | 'midpoint';
  /** Stands the closed threshold θ − 1/m³ in for an open one, as Lemma 4 does. Default: false. */
  readonly closedTargets?: boolean;
}

/** Points up to `threshold` are positive; whether the threshold itself is, `inclusive` says. */
interface Cut {
  readonly threshold: number;
  readonly inclusive: boolean;
}

function bayesCut(sample: readonly LabelledPoint[], c: number): Cut {
  const [a, b] = gapOf(sample, [0, 1]);
  for (const end of [a, b]) {
    // Only θ can occur twice.
    if (sample.filter(({ x }) => x === end).length > 1) return { threshold: end, inclusive: end === a };
  }
  // A lone point at the edge of the sample may be θ, which pulls the cut towards it.
  const shift = c / (4 * (sample.length - c));
  if (sample.every(({ positive }) => !positive)) return { threshold: Math.min(b, b / 2 + shift), inclusive: false };
  if (sample.every(({ positive }) => positive)) return { threshold: Math.max(a, (a + 1) / 2 - shift), inclusive: true };
  return { threshold: (a + b) / 2, inclusive: true };
}

/** The best rule for the experiment. */
export function openClosedBayesRule(sample: readonly LabelledPoint[], c: number = 0.5): ThresholdPredictor {
  const { threshold, inclusive } = bayesCut(sample, c);
  return (x) => x < threshold || (inclusive && x === threshold);
}

/** Draws one target and m labelled points, and gives the rule's error for them. Its mean is the rule's expected error. */
export function openClosedTrial(
  m: number,
  random: Random,
  { c = 0.5, rule = 'bayes', closedTargets }: OpenClosedOptions = {},
): number {
  const q = c / m;
  const theta = random();
  const isClosed = random() < 0.5;
  const boundary = isClosed || !closedTargets ? theta : Math.max(0, theta - 1 / m ** 3);
  const sample = Array.from({ length: m }, (): LabelledPoint => {
    const x = random() < q ? theta : random();
    return { x, positive: x === theta ? isClosed : x < boundary };
  });
  const [a, b] = gapOf(sample, [0, 1]);
  const { threshold, inclusive } = rule === 'bayes' ? bayesCut(sample, c) : { threshold: (a + b) / 2, inclusive: true };
  const callsThetaPositive = theta < threshold || (inclusive && theta === threshold);
  return (1 - q) * Math.abs(threshold - boundary) + (callsThetaPositive === isClosed ? 0 : q);
}
