// What a run that labels a table gives and says.

import type { Labels } from '../../audit/aim-test.ts';
import { counted, listed, percent, wholeNumber } from '../../common/wording.ts';
import type { PoolPredictions } from '../../dataset/pool-predictions.ts';
import type { Aim, Certificate } from '../../rule/certificate.ts';
import { describeTarget } from '../../rule/describe-certificate.ts';
import type { TargetProgress } from './agenda.ts';

export const TOO_MANY_SKIPS =
  'The source skipped more rows than the target allows, and a skip counts as an error. Have it answer those, or lower the target.';

export interface LabelledTable {
  readonly predictions: (string | undefined)[];
  readonly labelledBy: ('source' | 'fewlabel')[];
  /** The rows that hold the source's answer. */
  readonly answered: number;
}

export function labelledTable(rowCount: number, answers: Labels, { classOf }: PoolPredictions): LabelledTable {
  const predictions = Array.from({ length: rowCount }, (_, row) => classOf(row));
  const labelledBy = Array<'source' | 'fewlabel'>(rowCount).fill('fewlabel');
  let answered = 0;
  for (const [row, label] of answers) {
    if (label === undefined) continue;
    [predictions[row], labelledBy[row]] = [label, 'source'];
    answered++;
  }
  return { predictions, labelledBy, answered };
}

/** With no audit, only the answered rows are known to be right. */
export function boundsOfAnswers(blank: Certificate, answered: number): Certificate {
  const lower = Math.floor((10_000 * answered) / blank.rows) / 10_000;
  return { ...blank, claims: blank.claims.map((claim) => (claim.metric === 'accuracy' ? { ...claim, lower } : claim)) };
}

export function labellingProgress(
  aims: readonly Aim[],
  rows: number,
  asked: number,
  likelyTotal: number | undefined,
  drawn: number,
): TargetProgress {
  const goal = `Labelling ${counted(rows, 'row')} with ${listed(aims.map((aim) => describeTarget(aim)))}`;
  const ifStopped = 'Stopping now writes the table with no certificate. The run can go on later.';
  if (likelyTotal === undefined)
    return { cost: `${goal}. An estimate of the cost follows after some answers.`, fewestLabels: 0, drawn, ifStopped };
  const total = Math.max(asked + 1, Number(likelyTotal.toPrecision(2)));
  const cost = `${goal} is likely to take about ${wholeNumber(total)} answers in all, ${percent(Math.min(1, total / rows))} of the table.`;
  return { cost, fewestLabels: 0, drawn, likelyMore: total - asked, ifStopped };
}
