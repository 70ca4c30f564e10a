// What a learner's chance for each tag says of whole sets. The tags are taken to be independent.

import { sum } from '../../base/math/dense.ts';
import type { Beliefs } from '../../learn/beliefs.ts';
import { TAG_SETS } from '../../rule/label-scheme.ts';
import { isRowMean, rowFigure, seenBy } from '../audit/tag-scores.ts';
import { type RowBeliefs, riskByChances, rowBeliefsOf } from './row-beliefs.ts';

export function tagBeliefsOf(beliefs: Beliefs): Beliefs & RowBeliefs {
  const { chanceOf: ofTag, classes } = rowBeliefsOf(beliefs);
  function chanceOf(row: number, label: string): number {
    const set = TAG_SETS.partsOf(label);
    return classes.reduce((chance, tag) => chance * (set.includes(tag) ? ofTag(row, tag) : 1 - ofTag(row, tag)), 1);
  }
  return {
    ...beliefs,
    chanceOf,
    riskOf(target, row, prediction) {
      if (target.metric === 'accuracy') return undefined;
      if (!isRowMean(target))
        return riskByChances(target, row, seenBy(target, prediction), (tag) => ofTag(row, tag ?? ''));
      const [called, hasAny] = [TAG_SETS.partsOf(prediction ?? ''), 1 - chanceOf(row, '')];
      const [actual, both] = [classes, called].map((tags) => sum(tags.map((tag) => ofTag(row, tag))));
      const figure = rowFigure(target, called.length, actual, both);
      const counts = target.metric !== 'recall' && called.length > 0 ? 1 : hasAny;
      return figure === 'neutral'
        ? { row, hit: 0, miss: 0 }
        : { row, hit: counts * figure, miss: counts * (1 - figure) };
    },
  };
}
