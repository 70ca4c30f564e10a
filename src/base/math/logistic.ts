/** One outcome, with the features that are not 0 for it. */
export interface Trial {
  readonly isSuccess: boolean;
  readonly features: readonly (readonly [index: number, value: number])[];
}

/** A normal prior for one weight. */
export interface Prior {
  readonly mean: number;
  readonly spread: number;
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** A certainty is taken as very likely, so that its log odds are finite. */
export const logitOf = (chance: number): number => Math.log(chance / Math.max(1e-12, 1 - chance));

const MOST_PASSES = 100;
const SETTLED = 1e-3;

/**
 * Logistic regression by Newton steps on one weight at a time. `logEvidence` is Laplace's approximation to the log chance of
 * the outcomes, with the weights taken as independent.
 */
export function fitLogistic(
  trials: readonly Trial[],
  priors: readonly Prior[],
): { weights: Float64Array; logEvidence: number } {
  const weights = Float64Array.from(priors, ({ mean }) => mean);
  const columns = priors.map((): { at: number; value: number }[] => []);
  const logits = Float64Array.from(trials, ({ features }, at) => {
    for (const [index, value] of features) columns[index].push({ at, value });
    return features.reduce((total, [index, value]) => total + weights[index] * value, 0);
  });
  const curvatures = new Float64Array(priors.length);
  for (let pass = 0, largest = Infinity; pass < MOST_PASSES && largest > SETTLED; pass++) {
    largest = 0;
    priors.forEach(({ mean, spread }, index) => {
      let slope = (mean - weights[index]) / spread ** 2;
      let curvature = 1 / spread ** 2;
      for (const { at, value } of columns[index]) {
        const chance = sigmoid(logits[at]);
        slope += value * (Number(trials[at].isSuccess) - chance);
        curvature += value * value * chance * (1 - chance);
      }
      const step = Math.max(-1, Math.min(1, slope / curvature));
      for (const { at, value } of columns[index]) logits[at] += step * value;
      weights[index] += step;
      curvatures[index] = curvature;
      largest = Math.max(largest, Math.abs(step));
    });
  }
  const fit = trials.reduce(
    (total, { isSuccess }, at) => total + Math.log(sigmoid(isSuccess ? logits[at] : -logits[at])),
    0,
  );
  const price = priors.reduce(
    (total, { mean, spread }, index) =>
      total + ((weights[index] - mean) / spread) ** 2 + Math.log(curvatures[index] * spread ** 2),
    0,
  );
  return { weights, logEvidence: fit - price / 2 };
}
