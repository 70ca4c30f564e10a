import { InputError } from '../common/messages.ts';
import { valueAt } from '../common/nested.ts';
import { quoted } from '../common/wording.ts';
import { cellText } from './cells.ts';
import { inputOf } from './kinds.ts';
import { createPredictor, type Predictor } from './predictor.ts';
import { inputColumns, type Rule, type ScoredToken } from './rule.ts';
import { parseRule } from './rule-json.ts';

export interface PredictOptions {
  /** Give no class to a row that holds none of the rule's tokens, or whose margin is under `abstainBelow`. Default: false. */
  readonly abstain?: boolean;
}

export interface Explanation {
  readonly prediction: string | undefined;
  /** The lead of the row's class in points, or its score's distance from the cut-off. Undefined if it has no score. */
  readonly margin: number | undefined;
  /** The tokens that spoke for the class, strongest first. A cut-off has none. */
  readonly reasons: readonly ScoredToken[];
}

export function inputCellsIn(rule: Rule, row: object): string[] {
  return inputColumns(inputOf(rule)).map((column) => {
    const cell = valueAt(row, column);
    // A row may lack a field inside a column that it has.
    if (cell !== undefined || Object.hasOwn(row, column.split('.')[0])) return cellText(cell);
    throw new InputError(`The row has no column ${JSON.stringify(column)}. Add it, with null for a blank cell.`);
  });
}

const prepared = new WeakMap<Rule, { readonly rule: Rule; readonly predictor: Predictor }>();

/** With `explain`, it gives the margin and the reasons too. */
export function predict(rule: Rule, row: object, options: PredictOptions & { readonly explain: true }): Explanation;
/**
 * The class that a rule gives a row; undefined for a row with no score, or when abstaining. Throws an InputError if
 * the row lacks one of the rule's columns. A rule is prepared once, so change it by copying, never in place.
 */
export function predict(
  rule: Rule,
  row: object,
  options?: PredictOptions & { readonly explain?: false },
): string | undefined;
export function predict(
  rule: Rule,
  row: object,
  options: PredictOptions & { readonly explain?: boolean } = {},
): Explanation | string | undefined {
  const unknown = Object.keys(options).find((option) => option !== 'abstain' && option !== 'explain');
  if (unknown !== undefined)
    throw new InputError(`There is no option ${quoted(unknown)}. The options are abstain and explain.`);
  if (!prepared.has(rule)) {
    const checked = parseRule(rule);
    prepared.set(rule, { rule: checked, predictor: createPredictor(checked) });
  }
  const { rule: checked, predictor } = prepared.get(rule) as { rule: Rule; predictor: Predictor };
  const predicted = predictor.predict(inputCellsIn(checked, row));
  const prediction = options.abstain && predictor.abstains() ? undefined : predicted;
  return options.explain ? { prediction, margin: predictor.margin(), reasons: predictor.reasons() } : prediction;
}
