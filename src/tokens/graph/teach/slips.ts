import type { TokenPool } from '../../../dataset/token-pool.ts';
import { type Answer, type DoubtedLabel, labelled } from '../../../learner/learner.ts';
import { argMax, dot } from '../../../math/dense.ts';
import { flipChances, logEvidence, type ProbitProcess } from '../../../math/probit.ts';
import { columnsOf } from '../../../math/sparse.ts';
import { SLIPS, TEACHER, VOTES } from '../../settings.ts';
import type { Features } from '../space/features.ts';
import type { Examples } from './examples.ts';

const LOGITS_PER_PROBIT = 1.7;
/** The second sweep judges each label by those after it too. */
const SWEEPS = 2;

/** What is believed of the labelled groups' labels. */
export interface Slips {
  /** For each, the chance that its label is a slip. It is 0 for a group with several labels, which check each other. */
  readonly chances: Float64Array;
  /** For each, the chance of each class if it is one. */
  readonly others: Float64Array;
}

export function suitsPanels({ classes, groups }: Examples): boolean {
  return classes.length === 2 && groups.length <= SLIPS.mostLabels;
}

export function areFoldsTrusted({ classes, groups }: Examples): boolean {
  return groups.length >= SLIPS.trustedFrom * classes.length;
}

/** Judges each of a few labels of two classes by the others and by the `votes` on it, in a Gaussian process. */
export function slipsByPanels(examples: Examples, votes?: Float64Array): Slips {
  const chances = new Float64Array(examples.groups.length);
  const size = Math.ceil(chances.length / Math.ceil(chances.length / SLIPS.panel));
  for (let first = 0; first < chances.length; first += size) {
    chances.set(judgePanel(examples, votes, first, Math.min(size, chances.length - first)), first);
  }
  return {
    chances: chances.map((chance, example) => (examples.counts[example] > 1 ? 0 : chance)),
    others: examples.shares.map((share) => 1 - share),
  };
}

/** The examples with each label shared out among the classes, by the chance that it is a slip. */
export function allowForSlips(examples: Examples, { chances, others }: Slips): Examples {
  const width = examples.classes.length;
  const shares = examples.shares.map((share, at) => {
    const chance = chances[Math.floor(at / width)];
    return chance > 0 ? share + chance * (others[at] - share) : share;
  });
  return { ...examples, shares };
}

export function doubtedLabels(
  pool: TokenPool,
  answers: readonly Answer[],
  examples: Examples,
  { chances, others }: Slips,
): DoubtedLabel[] {
  const { groups, classes } = examples;
  const rowOfGroup = new Map(labelled(answers).map(({ row }) => [pool.groupOfRow[row], row]));
  return Array.from(chances.keys())
    .filter(
      (example) =>
        chances[example] > (!suitsPanels(examples) && areFoldsTrusted(examples) ? SLIPS.doubtedByFolds : SLIPS.doubted),
    )
    .sort((left, right) => chances[right] - chances[left])
    .map((example) => ({
      row: rowOfGroup.get(groups[example]) as number,
      chance: chances[example],
      likelier: classes[argMax(others.subarray(example * classes.length, (example + 1) * classes.length))],
    }));
}

function judgePanel(examples: Examples, votes: Float64Array | undefined, first: number, count: number): Float64Array {
  const signs = new Float64Array(count).map((_, at) => (examples.shares[2 * (first + at)] >= 0.5 ? 1 : -1));
  const leads = signs.map((_, at) => (votes ? votes[2 * (first + at)] - votes[2 * (first + at) + 1] : 0));
  const prior = covariances(examples.features, first, count);
  const accounts: ProbitProcess[] = [1, SLIPS.shrinking].flatMap((scale) => {
    const covariance = prior.map((entry) => (scale * entry) / LOGITS_PER_PROBIT ** 2);
    return (votes ? [0, VOTES.trust, VOTES.sharpness] : [0]).flatMap((trust) => {
      const means = leads.map((lead) => (trust * lead) / LOGITS_PER_PROBIT);
      return SLIPS.rates.map((flipRate) => ({ covariance, means, signs, flipRate }));
    });
  });
  return flipChances(accounts[argMax(accounts.map(logEvidence))], SWEEPS);
}

/** The teacher's prior on `count` rows from `first` on, as a lower triangle. */
function covariances(
  { tokens, tokenValues, rowScales, positions, width }: Features,
  first: number,
  count: number,
): Float64Array {
  const entries = new Float64Array(count * count);
  const held = new Float64Array(tokens.columnCount);
  for (let row = first; row < first + count; row++) {
    for (const token of columnsOf(tokens, row)) held[token] = tokenValues[token] ** 2;
    for (let other = first; other <= row; other++) {
      let shared = 0;
      for (let at = tokens.starts[other]; at < tokens.starts[other + 1]; at++) shared += held[tokens.columns[at]];
      entries[(row - first) * count + other - first] =
        TEACHER.tokenVariance * (1 + shared * rowScales[row] * rowScales[other]) +
        TEACHER.positionVariance * dot(positions, row * width, positions, other * width, width);
    }
    for (const token of columnsOf(tokens, row)) held[token] = 0;
  }
  return entries;
}
