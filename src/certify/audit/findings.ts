// What a closed attempt shows beside its certificate.

import { option } from '../../base/messages.ts';
import { listed, percent, quoted, wholeNumber } from '../../base/wording.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import type { Contradiction } from '../../data/dataset/pool-predictions.ts';
import type { Certificate, Target } from '../../rule/certificate.ts';
import type { Attempt } from './attempt.ts';
import { levelOf } from './metrics.ts';
import { seenBy } from './tag-scores.ts';

export function mistakesOf({ sequence, labels }: Attempt, dataset: Dataset): Contradiction[] {
  const { classOf } = sequence.chosen.predictions;
  const differs = (row: number, target: Target): boolean =>
    seenBy(target, labels.get(row) ?? classOf(row)) !== seenBy(target, classOf(row));
  return sequence.drawn
    .filter((row) => sequence.record.targets.some((target) => differs(row, target)))
    .sort((a, b) => a - b)
    .map((index) => ({
      index,
      cells: dataset.inputCellsOf(index),
      label: labels.get(index) as string,
      prediction: classOf(index),
    }));
}

export function labelWarnings({ sequence, labels, claim, log: { scheme } }: Attempt): string[] {
  const known = [...new Set(claim.classes.flatMap(scheme.partsOf))];
  const drawn = new Set(sequence.drawn.flatMap((row) => labels.get(row) ?? []).flatMap(scheme.partsOf));
  const strange = [...drawn].filter((label) => !known.includes(label)).map(quoted);
  if (strange.length === 0) return [];
  const never = sequence.record.guess ? 'no guess names. The classes' : 'the rule never predicts. Its classes';
  return [`The labels hold ${listed(strange, 4)}, which ${never} are ${listed(known.map(quoted))}.`];
}

/** A source that differs from itself more often than the target allows errors would not bear the claim out a second time. */
export function consistencyWarnings({ consistency, team, claims }: Certificate): string[] {
  const agreements = [
    ['The source agrees with itself', consistency?.agreed ?? 0, consistency?.rows ?? 0],
    ["The team's members agree", team?.agreed ?? 0, team?.overlaps ?? 0],
  ] as const;
  return agreements
    .filter(
      ([, agreed, rows]) =>
        rows > 0 && claims.some((claim) => claim.target !== undefined && agreed / rows < levelOf(claim)),
    )
    .map(
      ([who, agreed, rows]) =>
        `${who} on only about ${percent(agreed / rows)} of rows (${wholeNumber(agreed)} of the ${wholeNumber(rows)} answered twice), which is under the target. Do not expect a second pass to bear this certificate out.`,
    );
}

/** Accuracy flatters where one class is nearly everything. */
export function majorityWarnings({ claims, majorityShare = 0, rows, answered }: Certificate): string[] {
  const [{ metric, target = 1 }] = claims;
  if (claims.length > 1 || metric !== 'accuracy' || majorityShare < target || answered === rows) return [];
  return [
    `Always naming the commonest class would meet this target too, so most rows of the other classes may still be missed. To find those, give ${option('recall')} with ${option('positive')}.`,
  ];
}

/** So many `right` of so many drawn `rows`, with an estimate of the true share that allows for any weights, and one-sided bounds. */
export interface ShareFinding {
  readonly right: number;
  readonly rows: number;
  readonly estimate?: number;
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
export function classFindings({ sequence, labels, claim, log: { scheme } }: Attempt): ClassFinding[] {
  const { predictions } = sequence.chosen;
  const drawn = new Map(sequence.drawn.map((row) => [row, labels.get(row)]));
  const isUniform = sequence.record.targets.some(({ metric }) => metric !== 'precision');
  const measure = (metric: 'recall' | 'precision', name: string): ShareFinding => {
    const [{ tags }] = sequence.record.targets;
    const measured = { metric, class: name, ...(tags && { tags }) };
    // A metric that the certificate has keeps the figure that it has there.
    const own = sequence.chosen.tests.find(
      ({ setup: { target } }) => target?.metric === metric && target.class === name,
    );
    const test = own ?? sequence.measure(measured, 1 - sequence.record.confidence);
    if (!own && (isUniform || metric === 'precision')) test.advance(drawn);
    const rows = test.drawn.filter((row) => metric === 'precision' || seenBy(measured, drawn.get(row)) === name);
    const right = rows.filter(
      (row) => seenBy(measured, drawn.get(row)) === seenBy(measured, predictions.classOf(row)),
    ).length;
    const { estimate, lower, upper } = test.claim(measured);
    return { right, rows: rows.length, estimate, lower, upper };
  };
  const names = new Set(
    [...claim.classes, ...[...drawn.values()].filter((label) => label !== undefined).sort()].flatMap(scheme.partsOf),
  );
  return Array.from(names, (name) => ({
    name,
    recall: measure('recall', name),
    precision: measure('precision', name),
  }));
}
