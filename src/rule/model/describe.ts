// What can be said of a model, which nobody can read whole.

import { argMax } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { counted, listed, printable, quoted, rowsAndShare } from '../../base/wording.ts';
import type { DescribeOptions } from '../kind.ts';
import type { Model } from '../rule.ts';
import {
  inputColumns,
  numberColumns,
  type ScoredToken,
  type TermToken,
  type TokenRule,
  tokenKey,
  tokenRule,
} from '../rule.ts';
import { describeToken } from '../tokens/describe.ts';
import type { TokenMatcher } from '../tokens/token-matcher.ts';
import { type WeightedSum, weightCount, weightMatrix } from './weighted-sum.ts';

const SHOWN = { tokens: 12, reasons: 5, columns: 8 };

const tokenAt = ({ features: { tokens } }: Model, at: number): TermToken =>
  typeof tokens[at] === 'string' ? { text: tokens[at] } : tokens[at];
const tenths = (points: number): number => Math.round(10 * points) / 10;

/** A rule that lists each class's pins and the tokens that weigh most for it. It is for reading, and predicts otherwise. */
export const leadingTokens: (model: Model) => TokenRule = memoised((model) => {
  const [weights, width] = [weightMatrix(model), model.classes.length];
  const classes = model.classes.map(({ name, start, tokens: pins }, k) => {
    const places = Array.from(model.features.tokens.keys()).filter((at) => weights[at * width + k] >= 0.05);
    places.sort((left, right) => weights[right * width + k] - weights[left * width + k]);
    const leading = places
      .slice(0, SHOWN.tokens)
      .map((at) => ({ ...tokenAt(model, at), points: tenths(weights[at * width + k]) }));
    return {
      name,
      start,
      tokens: [...pins, ...leading.filter((token) => !pins.some((pin) => tokenKey(pin) === tokenKey(token)))],
    };
  });
  return tokenRule(model, model.combine, classes);
});

/** The number columns, from the one that counts most. */
export function weighedNumbers(model: Model): { name: string; weight: number }[] {
  return numberColumns(model)
    .map((name, at) => ({ name, weight: model.features.scales[at].weight }))
    .sort((left, right) => right.weight - left.weight);
}

export function describeModel(model: Model, { coverage, width = 100 }: DescribeOptions): string[] {
  const { encoder, features } = model;
  const lines = [
    `A model on ${listed(inputColumns(model).map(quoted), 6)}, with ${counted(weightCount(model), 'weight')} for each class.`,
  ];
  if (encoder?.name) lines.push(`It needs the encoder ${quoted(encoder.name)} to run.`);
  if (encoder?.column) lines.push(`It needs the vectors in the column ${quoted(encoder.column)} to run.`);
  const columns = weighedNumbers(model);
  if (columns.length > 1)
    lines.push(
      `Its numbers, from the one that counts most: ${listed(
        columns.map(({ name }) => quoted(name)),
        SHOWN.columns,
      )}.`,
    );
  if (features.tokens.length > 0) lines.push('Under each class are the tokens that weigh most for it.');
  leadingTokens(model).classes.forEach(({ name, start, tokens }, at) => {
    const share = coverage ? `: ${rowsAndShare(coverage.classes[at].rows, coverage.rows)}` : '';
    lines.push('', `${printable(name)}${start === 0 ? '' : `, starts with ${tenths(start)} points`}${share}`);
    for (const [place, token] of tokens.entries()) {
      const text = `  ${printable(describeToken(token))}${token.pinned ? ` [pinned, ${token.points}]` : ''}`;
      if (place === 0 || lines[lines.length - 1].length + text.length > width) lines.push(text);
      else lines[lines.length - 1] += text;
    }
  });
  return lines;
}

/** How far some logits favour the row's class over its runner-up. */
function leadIn({ totals }: TokenMatcher): (logitOf: (k: number) => number) => number {
  const winner = argMax(totals);
  const rival = argMax(totals.with(winner, -Infinity));
  return (logitOf) => tenths(logitOf(winner) - logitOf(rival));
}

/** The row's tokens that did most to put its class ahead, or that weigh most for the one at `place`. */
export function reasonsFor(
  model: Model,
  { held, scale, weights }: WeightedSum,
  pins: TokenMatcher,
  place?: number,
): ScoredToken[] {
  const lead: ReturnType<typeof leadIn> = place === undefined ? leadIn(pins) : (logitOf) => tenths(logitOf(place));
  const width = model.classes.length;
  const pinned = Array.from(pins.matched.view(), (at) => pins.listings[at]).filter(
    ({ owner }) => owner === (place ?? argMax(pins.totals)),
  );
  const weighed = Array.from(held.view())
    .filter((at) => at < model.features.tokens.length)
    .map((at) => ({ ...tokenAt(model, at), points: lead((k) => scale * weights[at * width + k]) }));
  return strongest([...pinned.map(({ token }) => token), ...weighed]);
}

function strongest<Reason extends { readonly points: number }>(reasons: Reason[]): Reason[] {
  return reasons
    .filter(({ points }) => points > 0)
    .sort((left, right) => right.points - left.points)
    .slice(0, SHOWN.reasons);
}

/** A number counts for the lead that the row would lose if it were the column's mean. */
export function describeReasons(
  model: Model,
  sum: WeightedSum,
  pins: TokenMatcher,
  { numbers, vector }: { numbers: Float64Array; vector: Float32Array | undefined },
): string {
  const [lead, width, { tokens, scales }] = [leadIn(pins), model.classes.length, model.features];
  function leadBy(add: (logits: Float64Array) => void): number {
    const logits = new Float64Array(width);
    add(logits);
    return lead((k) => logits[k]);
  }
  const pieces = sum.held.view().filter((at) => at >= tokens.length);
  const byNumbers = leadBy((logits) => sum.addNumbers(numbers, logits));
  const reasons = [
    ...reasonsFor(model, sum, pins).map((token) => ({ name: describeToken(token), points: token.points })),
    ...numberColumns(model).map((column, at) => ({
      name: `${column}=${Number.isNaN(numbers[at]) ? 'missing' : numbers[at]}`,
      points: tenths(byNumbers - leadBy((logits) => sum.addNumbers(numbers.with(at, scales[at].mean), logits))),
    })),
    {
      name: '<pieces of words>',
      points: lead((k) => pieces.reduce((total, at) => total + sum.scale * sum.weights[at * width + k], 0)),
    },
    { name: '<meaning>', points: vector ? leadBy((logits) => sum.addVector(vector, logits)) : 0 },
  ];
  return (
    strongest(reasons)
      .map(({ name, points }) => `${name} (${points})`)
      .join('; ') || 'head start'
  );
}
