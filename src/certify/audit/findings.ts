// What a closed attempt shows beside its certificate.

import { listed, percent, quoted } from '../../base/wording.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import type { Contradiction } from '../../data/dataset/pool-predictions.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { Attempt } from './attempt.ts';
import { levelOf } from './metrics.ts';

export function mistakesOf({ sequence, labels }: Attempt, dataset: Dataset): Contradiction[] {
  const { classOf } = sequence.chosen.predictions;
  return sequence.drawn
    .filter((row) => (labels.get(row) ?? classOf(row)) !== classOf(row))
    .sort((a, b) => a - b)
    .map((index) => ({
      index,
      cells: dataset.inputCellsOf(index),
      label: labels.get(index) as string,
      prediction: classOf(index),
    }));
}

export function labelWarnings({ sequence, labels, claim }: Attempt): string[] {
  const known = claim.classes;
  const drawn = new Set(sequence.drawn.flatMap((row) => labels.get(row) ?? []));
  const strange = [...drawn].filter((label) => !known.includes(label)).map(quoted);
  if (strange.length === 0) return [];
  const never = sequence.record.guess ? 'no guess names. The classes' : 'the rule never predicts. Its classes';
  return [`The labels hold ${listed(strange, 4)}, which ${never} are ${listed(known.map(quoted))}.`];
}

/** A source that changes its mind more often than the target allows errors would not bear the claim out a second time. */
export function consistencyWarnings({ consistency, claims }: Certificate): string[] {
  const agreement = consistency ? consistency.agreed / consistency.rows : 1;
  if (!claims.some((claim) => claim.target !== undefined && agreement < levelOf(claim))) return [];
  return [
    `The source agrees with itself on only about ${percent(agreement)} of rows, which is under the target. Do not expect a second pass by it to bear this certificate out.`,
  ];
}

/** So many `right` of so many drawn `rows`, with one-sided bounds on the true share. */
export interface ShareFinding {
  readonly right: number;
  readonly rows: number;
  readonly lower: number;
  readonly upper: number;
}

/** What the drawn rows say of one class. It is not part of the certificate. */
export interface ClassFinding {
  readonly name: string;
  readonly recall: ShareFinding;
  readonly precision: ShareFinding;
}

/**
 * Each class's metric uses only the rows that the attempt has drawn, so a metric whose rows were not sampled stays
 * unknown.
 */
export function classFindings({ sequence, labels, claim }: Attempt): ClassFinding[] {
  const { predictions } = sequence.chosen;
  const drawn = new Map(sequence.drawn.map((row) => [row, labels.get(row)]));
  const isUniform = sequence.record.targets.some(({ metric }) => metric !== 'precision');
  const measure = (metric: 'recall' | 'precision', name: string): ShareFinding => {
    const test = sequence.measure({ metric, class: name }, 1 - sequence.record.confidence);
    if (isUniform || metric === 'precision') test.advance(drawn);
    const rows = test.drawn.filter((row) => metric === 'precision' || drawn.get(row) === name);
    const right = rows.filter((row) => drawn.get(row) === predictions.classOf(row)).length;
    const { lower, upper } = test.claim({ metric, class: name });
    // The bounds are a running intersection, so the share that is now observed may lie outside them. They are widened
    // to hold it, which keeps them valid.
    const seen = rows.length > 0 ? right / rows.length : lower;
    return { right, rows: rows.length, lower: Math.min(lower, seen), upper: Math.max(upper, seen) };
  };
  const names = new Set([...claim.classes, ...[...drawn.values()].filter((label) => label !== undefined).sort()]);
  return Array.from(names, (name) => ({
    name,
    recall: measure('recall', name),
    precision: measure('precision', name),
  }));
}
