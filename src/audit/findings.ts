// What a closed attempt shows beside its certificate.

import type { Dataset } from '../dataset/dataset.ts';
import type { Contradiction } from '../interview/result.ts';
import { classesOf, type Rule } from '../rule/rule.ts';
import { counted, listed, quoted } from '../rule/wording.ts';
import type { LiveAttempt } from './attempt.ts';

export function mistakesOf({ attempt, labels }: LiveAttempt, dataset: Dataset): Contradiction[] {
  const { tests } = attempt.chosen;
  return attempt.drawn
    .flatMap((index) => {
      const [label, prediction] = [labels.get(index), tests[0].predictionOf(index)];
      if (label === undefined || label === prediction) return [];
      return [{ index, cells: dataset.inputCellsOf(index), label, prediction }];
    })
    .sort((a, b) => a.index - b.index);
}

export function labelWarnings({ attempt, labels }: LiveAttempt, rule: Rule): string[] {
  const drawn = attempt.drawn.map((row) => labels.get(row));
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
