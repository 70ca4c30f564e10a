// What a closed attempt shows beside its certificate.

import type { Dataset } from '../dataset/dataset.ts';
import type { Contradiction } from '../dataset/pool-predictions.ts';
import { classesOf, type Rule } from '../rule/rule.ts';
import { counted, listed, quoted } from '../rule/wording.ts';
import type { Attempt } from './attempt.ts';

export function mistakesOf({ sequence, labels }: Attempt, dataset: Dataset): Contradiction[] {
  const { tests } = sequence.chosen;
  return sequence.drawn
    .flatMap((index) => {
      const [label, prediction] = [labels.get(index), tests[0].predictionOf(index)];
      if (label === undefined || label === prediction) return [];
      return [{ index, cells: dataset.inputCellsOf(index), label, prediction }];
    })
    .sort((a, b) => a.index - b.index);
}

export function labelWarnings({ sequence, labels }: Attempt, rule: Rule): string[] {
  const drawn = sequence.drawn.map((row) => labels.get(row));
  const skips = drawn.filter((label) => label === undefined).length;
  const known = classesOf(rule);
  const strange = [...new Set(drawn)].flatMap((label) =>
    label === undefined || known.includes(label) ? [] : [quoted(label)],
  );
  return [
    ...(skips > 0
      ? [`The source skipped ${counted(skips, 'drawn row')}. Each counts as whichever label is worst for the bound.`]
      : []),
    ...(strange.length > 0
      ? [
          `The labels hold ${listed(strange, 4)}, which the rule never predicts. Its classes are ${listed(known.map(quoted))}.`,
        ]
      : []),
  ];
}
