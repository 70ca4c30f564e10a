// What a closed attempt shows beside its certificate.

import { listed, quoted } from '../common/wording.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Contradiction } from '../dataset/pool-predictions.ts';
import { classesOf } from '../rule/kinds.ts';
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

export function labelWarnings({ sequence, labels }: Attempt): string[] {
  const known = classesOf(sequence.chosen.rule);
  const drawn = new Set(sequence.drawn.flatMap((row) => labels.get(row) ?? []));
  const strange = [...drawn].filter((label) => !known.includes(label)).map(quoted);
  if (strange.length === 0) return [];
  return [
    `The labels hold ${listed(strange, 4)}, which the rule never predicts. Its classes are ${listed(known.map(quoted))}.`,
  ];
}

/** So many `right` of so many drawn `rows`, with one-sided bounds on the true share. */
export interface Measure {
  readonly right: number;
  readonly rows: number;
  readonly lower: number;
  readonly upper: number;
}

/** What the drawn rows say of one class. It is not part of the certificate. */
export interface ClassFinding {
  readonly name: string;
  readonly recall: Measure;
  readonly precision: Measure;
}

/** A measure reads only as far into its own frame as the attempt's draws reach, so one that they do not sample stays unknown. */
export function classFindings({ sequence, labels }: Attempt): ClassFinding[] {
  const { rule, predictions } = sequence.chosen;
  const drawn = new Map(sequence.drawn.map((row) => [row, labels.get(row)]));
  const isUniform = sequence.record.aims.some(({ metric }) => metric !== 'precision');
  const measure = (metric: 'recall' | 'precision', name: string): Measure => {
    const test = sequence.testOf({ metric, class: name }, predictions, 1 - sequence.record.confidence);
    if (isUniform || metric === 'precision') test.advance(drawn);
    const rows = test.drawn.filter((row) => metric === 'precision' || drawn.get(row) === name);
    const right = rows.filter((row) => drawn.get(row) === predictions.classOf(row)).length;
    const { lower, upper } = test.claim();
    return { right, rows: rows.length, lower, upper };
  };
  const names = new Set([...classesOf(rule), ...[...drawn.values()].filter((label) => label !== undefined).sort()]);
  return Array.from(names, (name) => ({
    name,
    recall: measure('recall', name),
    precision: measure('precision', name),
  }));
}
