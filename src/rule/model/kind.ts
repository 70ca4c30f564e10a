import { argMax, softmaxRows } from '../../base/math/dense.ts';
import { logitOf, sigmoid } from '../../base/math/logistic.ts';
import { InputError } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import type { RuleKind, Scorer } from '../kind.ts';
import { type Model, numberColumns, type TokenRule } from '../rule.ts';
import { checkTokenRule } from '../tokens/check.ts';
import { ON_CLASSES, TOKEN_KIND } from '../tokens/kind.ts';
import { TokenMatcher } from '../tokens/token-matcher.ts';
import type { Vocabulary } from '../vocabulary.ts';
import { describeModel, describeReasons, leadingTokens, reasonsFor } from './describe.ts';
import { checksumIn, checksumOf, isIntact, unpacked } from './packing.ts';
import { WeightedSum, weightCount } from './weighted-sum.ts';

/** A model's columns, classes, head starts and pinned tokens are those of a token rule, and are handled as such. */
const asTokenRule = (model: Model): TokenRule => ({ ...model, format: 2, kind: 'tokens' });

export const MODEL_KIND: RuleKind<Model> = {
  ...ON_CLASSES,
  noun: 'model',
  decisiveValues: (model) => [
    ...TOKEN_KIND.decisiveValues(asTokenRule(model)),
    model.features.checksum,
    model.classes.map(({ weights }) => checksumIn(weights)),
    model.encoder?.column,
    model.encoder?.probe,
  ],
  check,
  scorer,
  describe: describeModel,
  summarise: (model, coverage, room) => TOKEN_KIND.summarise(leadingTokens(model), coverage, room),
  settings: (model) => [
    ...TOKEN_KIND.settings(asTokenRule(model)),
    ['encoder', model.encoder?.name],
    ['vectors', model.encoder?.column],
    ['weights', checksumIn(model.classes[0].weights)],
  ],
};

function check(model: Model): void {
  const { features, classes } = model;
  const damaged = (part: string): InputError =>
    new InputError(`The model is damaged in ${part}. Copy the file again, or learn the model again from its journal.`);
  if (checksumOf(features) !== features.checksum) throw damaged('its "features"');
  if (features.scales.length !== numberColumns(model).length) throw damaged('its "numbers"');
  if (
    features.tokens.some(
      (token) => typeof token !== 'string' && 'column' in token && !model.categories.includes(token.column),
    )
  )
    throw damaged('its "categories"');
  const faulty = classes.find(({ weights }) => !isIntact(weights) || unpacked(weights).length !== weightCount(model));
  if (faulty) throw damaged(`the weights of ${quoted(faulty.name)}`);
  checkTokenRule(asTokenRule(model));
}

/** A point is a logit, so a lead of 1 makes a class e times as likely as the next. */
function scorer(model: Model, vocabulary: Vocabulary): Scorer {
  const { abstainBelow = 0, calibration } = model;
  const pins = new TokenMatcher(asTokenRule(model), vocabulary);
  const sum = new WeightedSum(model, vocabulary);
  const { totals } = pins;
  const row = { numbers: new Float64Array() as Float64Array, vector: undefined as Float32Array | undefined };
  return {
    readUnknownWord: sum.readPieces,
    score(terms, numbers, termCount = terms.length, vector) {
      row.numbers = numbers;
      row.vector = vector;
      sum.sum(terms, termCount, numbers, vector);
      pins.match(terms, numbers, pins.listings.length > 0 ? termCount : 0);
      for (let k = 0; k < totals.length; k++) totals[k] += sum.logits[k];
      return argMax(totals);
    },
    isCovered: () => sum.held.length + pins.matched.length + row.numbers.length > 0 || row.vector !== undefined,
    isInBand: () => abstainBelow > 0 && pins.margin() < abstainBelow,
    margin: () => pins.margin(),
    totals,
    // A head start moves the line between the classes, and makes no class likelier.
    probability() {
      const chance = softmaxRows(
        totals.map((total, k) => total - model.classes[k].start),
        totals.length,
      )[argMax(totals)];
      return calibration
        ? sigmoid(calibration.offset + calibration.slope * logitOf(Math.max(chance, Number.MIN_VALUE)))
        : chance;
    },
    matched: pins.matched,
    reasons: (place) => reasonsFor(model, sum, pins, place),
    explanation: () => describeReasons(model, sum, pins, row),
  };
}
