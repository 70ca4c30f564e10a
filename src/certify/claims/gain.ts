import type { Attempt } from '../audit/attempt.ts';
import { unpackClasses } from '../audit/frozen-rows.ts';
import type { Measure } from '../audit/metric-test.ts';
import { differenceScores, type Range, totalOf } from '../audit/total.ts';
import { type ClaimVariant, packedClaim } from './claim.ts';

/** A claim about the rows that some predictions get right, less those that their rivals do. */
export const gainClaim: ClaimVariant<'gain'> = ({ predictions: own, rivals }, { dataset }) => ({
  about: 'gain',
  ...packedClaim(
    own,
    dataset,
    (predictions) => {
      const rivalOf = unpackClasses(dataset.identities, rivals);
      const isRight = (name: string | undefined, label: string | undefined): boolean | undefined =>
        name !== undefined && (label === undefined ? undefined : label === name);
      const scoresOf: Measure['scoresOf'] = (row, label) =>
        differenceScores(isRight(predictions.classOf(row), label), isRight(rivalOf(row), label));
      return { predictions, measures: [{ scoresOf }] };
    },
    rivals,
  ),
});

export function gainOf({ sequence: { record, chosen }, labels }: Attempt): Range {
  const [test] = chosen.tests;
  return totalOf(test, (row) => test.setup.scoresOf(row, labels.get(row)), record);
}
