import { IntList } from '../base/math/int-list.ts';
import { readNumbers } from './cells.ts';
import type { Scorer } from './kind.ts';
import { classesOf, inputOf, kindOf } from './kinds.ts';
import { columnRoles, numberColumns, type Rule } from './rule.ts';
import { Vocabulary } from './vocabulary.ts';

/** A rule made ready for rows of cells. Its other methods describe the row that was predicted last. */
export interface Predictor
  extends Pick<Scorer, 'isCovered' | 'margin' | 'reasons' | 'explanation' | 'probability' | 'totals'> {
  /** The class for a row's input cells. It is undefined if the row has no score. */
  predict(cells: readonly string[], vector?: Float32Array): string | undefined;
  abstains(): boolean;
}

export const abstainsOn = (scorer: Scorer): boolean => !scorer.isCovered() || scorer.isInBand();

export function createPredictor(rule: Rule): Predictor {
  const vocabulary = new Vocabulary(columnRoles(inputOf(rule)));
  const scorer = kindOf(rule).scorer(rule, vocabulary);
  const [classes, columns] = [scorer.labels ?? classesOf(rule), numberColumns(vocabulary.input)];
  const [terms, numbers] = [new IntList(), new Float64Array(columns.length)];
  return {
    ...scorer,
    predict(cells, vector) {
      terms.length = 0;
      vocabulary.encodeKnown(cells, terms, scorer.readUnknownWord);
      readNumbers(cells, columns, numbers);
      const place = scorer.score(terms.items, numbers, terms.length, vector);
      return place === undefined ? undefined : classes[place];
    },
    abstains: () => abstainsOn(scorer),
  };
}
