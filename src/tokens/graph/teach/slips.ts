import type { TokenPool } from '../../../dataset/token-pool.ts';
import { type Answer, labelled } from '../../../learner/learner.ts';
import { dot, softmaxRows } from '../../../math/dense.ts';
import { flipChances, logEvidence, type ProbitProcess } from '../../../math/probit.ts';
import { columnsOf } from '../../../math/sparse.ts';
import { POSITION_WIDTH } from '../space/embedding.ts';
import type { Features } from '../space/features.ts';
import type { Examples } from './examples.ts';

/** An account of the labels takes one of each: how often they slip, how far tokens and positions matter, how far votes do. */
const SLIP_RATES = [0.01, 0.1];
const VARIANCES = [
  { token: 14, position: 19 },
  { token: 14, position: 4 },
  { token: 2, position: 8 },
];
const VOTE_TRUSTS = [0, 0.4, 1, 2];
/** Variances are in probits. */
const INTERCEPT_VARIANCE = 4;
const LOGITS_PER_PROBIT = 1.7;
/** How many of the likeliest accounts are averaged, and the sweeps that each gets. */
const ACCOUNTS_KEPT = 3;
const SWEEPS = 2;
/** The work grows as the cube of the examples, so they are judged in panels, and not at all if there are too many. */
const PANELS = { size: 250, most: 4 };
/** A label is reported if it is at least this likely to be a slip. */
const DOUBTED = { chance: 0.5, most: 20 };

/**
 * For each labelled group, the chance that its label is a slip, judged by the other labels and by the `votes` on it.
 * It is 0 for a group with several labels, which check each other, and throughout unless there are two classes.
 */
export function findSlips(examples: Examples, votes?: Float64Array): Float64Array {
  const slips = new Float64Array(examples.groups.length);
  const panels = Math.ceil(slips.length / PANELS.size);
  if (examples.classes.length !== 2 || panels > PANELS.most) return slips;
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

/** The rows whose labels are more likely slips than not, the most doubtful first. */
export function doubtedRows(
  pool: TokenPool,
  answers: readonly Answer[],
  { groups }: Examples,
  slips: Float64Array,
): number[] {
  const rowOfGroup = new Map(labelled(answers).map(({ row }) => [pool.groupOfRow[row], row]));
  return Array.from(slips.keys())
    .filter((example) => slips[example] > DOUBTED.chance)
    .sort((left, right) => slips[right] - slips[left])
    .slice(0, DOUBTED.most)
    .map((example) => rowOfGroup.get(groups[example]) as number);
}

function judgePanel(examples: Examples, votes: Float64Array | undefined, first: number, count: number): Float64Array {
  const signs = new Float64Array(count).map((_, at) => (examples.shares[2 * (first + at)] >= 0.5 ? 1 : -1));
  const leads = signs.map((_, at) => (votes ? votes[2 * (first + at)] - votes[2 * (first + at) + 1] : 0));
  const { byTokens, byPosition } = likenesses(examples.features, first, count);
  const accounts: ProbitProcess[] = VARIANCES.flatMap(({ token, position }) => {
    const covariance = byTokens.map((like, at) => token * like + position * byPosition[at] + INTERCEPT_VARIANCE);
    return (votes ? VOTE_TRUSTS : [0]).flatMap((trust) => {
      const means = leads.map((lead) => (trust * lead) / LOGITS_PER_PROBIT);
      return SLIP_RATES.map((flipRate) => ({ covariance, means, signs, flipRate }));
    });
  });
  const likeliest = accounts
    .map((account) => ({ account, evidence: logEvidence(account) }))
    .sort((left, right) => right.evidence - left.evidence)
    .slice(0, ACCOUNTS_KEPT);
  const weights = softmaxRows(
    Float64Array.from(likeliest, ({ evidence }) => evidence),
    likeliest.length,
  );
  const chances = likeliest.map(({ account }) => flipChances(account, SWEEPS));
  return signs.map((_, at) => weights.reduce((total, weight, account) => total + weight * chances[account][at], 0));
}

/** The cosines between `count` rows from `first` on, as lower triangles. */
function likenesses(
  { tokens, tokenValues, rowScales, positions }: Features,
  first: number,
  count: number,
): { byTokens: Float64Array; byPosition: Float64Array } {
  const byTokens = new Float64Array(count * count);
  const byPosition = new Float64Array(count * count);
  const held = new Float64Array(tokens.columnCount);
  for (let row = first; row < first + count; row++) {
    for (const token of columnsOf(tokens, row)) held[token] = tokenValues[token] ** 2;
    for (let other = first; other <= row; other++) {
      let shared = 0;
      for (let at = tokens.starts[other]; at < tokens.starts[other + 1]; at++) shared += held[tokens.columns[at]];
      const cell = (row - first) * count + other - first;
      byTokens[cell] = shared * rowScales[row] * rowScales[other];
      byPosition[cell] = dot(positions, row * POSITION_WIDTH, positions, other * POSITION_WIDTH, POSITION_WIDTH);
    }
    for (const token of columnsOf(tokens, row)) held[token] = 0;
  }
  return { byTokens, byPosition };
}
