import { memoised } from '../base/math/memoised.ts';
import { InputError } from '../base/messages.ts';
import { valueAt } from '../base/nested.ts';
import { quoted } from '../base/wording.ts';
import { cellText, vectorText } from '../rule/cells.ts';
import { abstainsByDefault, encoderOf, inputOf, schemeOf } from '../rule/kinds.ts';
import { createPredictor } from '../rule/predictor.ts';
import { inputColumns, type Rule, type ScoredToken } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import { keyedValues, respelling } from '../rule/value-keys.ts';
import type { Embed } from './encoding.ts';
import { columnReader, type RowVector, refuseWithoutEncoder, rowEncoder } from './row-vectors.ts';

export interface PredictOptions {
  /** Give no class to a row that holds none of the rule's tokens, or whose margin is under `abstainBelow`. By default it abstains if it was certified doing so. */
  readonly abstain?: boolean;
}

export interface Explanation {
  readonly prediction: string | undefined;
  /** The lead of the row's class in points, or its score's distance from the cut-off. Undefined if it has no score. */
  readonly margin: number | undefined;
  /** The tokens that spoke for the class, strongest first. A cut-off has none. */
  readonly reasons: readonly ScoredToken[];
  /** From a model: the chance that its class is right. */
  readonly probability?: number;
}

function cellIn(row: object, column: string): unknown {
  const cell = valueAt(row, column);
  // A row may lack a field inside a column that it has.
  if (cell !== undefined || Object.hasOwn(row, column.split('.')[0])) return cell;
  throw new InputError(`The row has no column ${JSON.stringify(column)}. Add it, with null for a blank cell.`);
}

const respellerOf = memoised((rule: Rule) => respelling(keyedValues(rule), inputColumns(inputOf(rule))));

export function inputCellsIn(rule: Rule, row: object): readonly string[] {
  return respellerOf(rule)(inputColumns(inputOf(rule)).map((column) => cellText(cellIn(row, column))));
}

/** Reads a row's vector, if the rule is a model that has its vectors in a column. */
export function vectorReader(rule: Rule): (row: object) => RowVector {
  const read = columnReader(rule);
  return (row) => read?.(vectorText(cellIn(row, encoderOf(rule)?.column as string)));
}

const prepared = memoised((given: Rule) => {
  const rule = parseRule(given);
  const encoders = memoised((embed: Embed) => rowEncoder(rule, embed));
  return {
    rule,
    predictor: createPredictor(rule),
    vectorIn: vectorReader(rule),
    encoders,
    abstains: abstainsByDefault(rule),
  };
});

type Explained = PredictOptions & { readonly explain: true };
type Plain = PredictOptions & { readonly explain?: false };
/** The name that `openEncoder` gives is allowed, so that its result can be spread into the options. */
type Encoded = { readonly embed: Embed; readonly encoder?: string };

/** With `embed`, which a model that was learned with an encoder needs, it has to wait for the vector. */
export function predict(rule: Rule, row: object, options: Explained & Encoded): Promise<Explanation>;
export function predict(rule: Rule, row: object, options: Plain & Encoded): Promise<string | undefined>;
/** With `explain`, it gives the margin and the reasons too. */
export function predict(rule: Rule, row: object, options: Explained): Explanation;
/**
 * The class that a rule gives a row; undefined for a row with no score, or when abstaining. Throws an InputError if
 * the row lacks one of the rule's columns. A rule is prepared once, so change it by copying, never in place.
 */
export function predict(rule: Rule, row: object, options?: Plain): string | undefined;
export function predict(
  given: Rule,
  row: object,
  options: PredictOptions & Partial<Encoded> & { readonly explain?: boolean } = {},
): Explanation | string | undefined | Promise<Explanation | string | undefined> {
  const unknown = Object.keys(options).find((name) => !['abstain', 'explain', 'embed', 'encoder'].includes(name));
  if (unknown !== undefined)
    throw new InputError(`There is no option ${quoted(unknown)}. The options are abstain, explain and embed.`);
  const { rule, predictor, vectorIn, encoders, abstains } = prepared(
    typeof given === 'object' && given ? given : parseRule(given),
  );
  const cells = inputCellsIn(rule, row);
  function judge(vector: RowVector): Explanation | string | undefined {
    const predicted = predictor.predict(cells, vector);
    const prediction =
      (options.abstain ?? abstains) && predictor.abstains()
        ? undefined
        : predicted && schemeOf(rule).written(predicted);
    if (!options.explain) return prediction;
    const probability = predictor.probability && { probability: predictor.probability() };
    return { prediction, margin: predictor.margin(), reasons: predictor.reasons(), ...probability };
  }
  if (options.embed)
    return encoders(options.embed).then(async (encode) => judge(encode ? (await encode([cells]))[0] : vectorIn(row)));
  refuseWithoutEncoder(rule);
  return judge(vectorIn(row));
}
