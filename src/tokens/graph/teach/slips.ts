import type { TokenPool } from '../../../dataset/token-pool.ts';
import { type Answer, labelled, MOST_DOUBTED } from '../../../learner/learner.ts';
import { argMax, dot } from '../../../math/dense.ts';
import { flipChances, logEvidence, type ProbitProcess } from '../../../math/probit.ts';
import { columnsOf } from '../../../math/sparse.ts';
import { SLIPS, TEACHER, VOTES } from '../../settings.ts';
import type { Features } from '../space/features.ts';
import type { Examples } from './examples.ts';

const LOGITS_PER_PROBIT = 1.7;
/** The second sweep judges each label by those after it too. */
const SWEEPS = 2;

/**
 * For each labelled group, the chance that its label is a slip, judged by the other labels and by the `votes` on it.
 * It is 0 for a group with several labels, which check each other, and throughout unless there are two classes.
 */
export function findSlips(examples: Examples, votes?: Float64Array): Float64Array {
  const slips = new Float64Array(examples.groups.length);
  const panels = Math.ceil(slips.length / SLIPS.panel);
  if (examples.classes.length !== 2 || slips.length > SLIPS.mostLabels) return slips;
  const size = Math.ceil(slips.length / panels);
  for (let first = 0; first < slips.length; first += size) {
    slips.set(judgePanel(examples, votes, first, Math.min(size, slips.length - first)), first);
  }
  return slips.map((slip, example) => (examples.counts[example] > 1 ? 0 : slip));
}

/** The examples with each label shared out between the two classes, by the chance that it is a slip. */
export function allowForSlips(examples: Examples, slips: Float64Array): Examples {
  if (examples.classes.length !== 2) return examples;
  return { ...examples, shares: examples.shares.map((share, at) => share + (1 - 2 * share) * (slips[at >> 1] ?? 0)) };
}

/** The rows whose labels may well be slips, the most doubtful first. */
export function doubtedRows(
  pool: TokenPool,
  answers: readonly Answer[],
  { groups }: Examples,
  slips: Float64Array,
): number[] {
  const rowOfGroup = new Map(labelled(answers).map(({ row }) => [pool.groupOfRow[row], row]));
  return Array.from(slips.keys())
    .filter((example) => slips[example] > SLIPS.doubted)
    .sort((left, right) => slips[right] - slips[left])
    .slice(0, MOST_DOUBTED)
    .map((example) => rowOfGroup.get(groups[example]) as number);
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
