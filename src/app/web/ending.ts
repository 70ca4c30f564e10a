// What the page says when no question is left.

import { describeMatches } from '../../api/describe-matches.ts';
import { countSentence, countTable, describeComparison, describeShares } from '../../api/describe-measures.ts';
import { describeClassFindings, describeEstimate, describeGuesses } from '../../api/describe-result.ts';
import type { AuditResult } from '../../interview/courses/audit.ts';
import type { Result } from '../../interview/result.ts';
import { describeCertificate } from '../../rule/describe-certificate.ts';
import type { AnyOutcome } from '../person/file-interview.ts';
import type { Ending, RowView } from './protocol.ts';

const MISTAKES_LISTED = 40;

const HEADLINES: Record<string, string> = {
  'target-met': 'The target is met.',
  'target-missed': 'The target is missed.',
  'out-of-reach': 'The target is out of reach.',
  'narrow-enough': 'The ranges are narrow enough.',
  decided: 'One rule is better.',
  budget: 'The budget is spent.',
  'pool-exhausted': 'No row is left to ask.',
  'stopping-rule': "The method's stopping rule passed.",
};

export function endingOf(outcome: AnyOutcome, view: (index: number) => RowView): Ending {
  const plain = {
    headline: HEADLINES[outcome.stopReason] ?? 'Done.',
    isCertified: false,
    isShort: false,
    mistakes: [],
  };
  if ('matcher' in outcome) {
    const verdict = outcome.certificate?.verdict;
    const [isCertified, isShort] = [verdict === 'met', verdict !== undefined && verdict !== 'met'];
    const headline = isShort ? `Not certified. ${plain.headline}` : plain.headline;
    return { ...plain, headline, isCertified, isShort, details: [...describeMatches(outcome), ...outcome.warnings] };
  }
  if ('gain' in outcome) return { ...plain, details: [describeComparison(outcome), ...outcome.warnings] };
  if ('draws' in outcome)
    return { ...plain, details: [countSentence(outcome), ...outcome.warnings], byClass: countTable(outcome) };

  const {
    estimate,
    guesses,
    byClass,
    shares,
    mistakes = [],
  }: Partial<Omit<Result, 'stopReason'> & Pick<AuditResult, 'shares' | 'mistakes'>> = outcome;
  // The certificate of a table or its guesses, or the one that the rule carries.
  const isFound = outcome.certificate?.about !== undefined || ('rule' in outcome && outcome.rule?.certificate);
  const certificate = isFound ? outcome.certificate : undefined;
  const isShort = (outcome.certificate?.verdict ?? 'met') !== 'met';
  const tables = [
    byClass?.length && describeClassFindings(byClass, certificate),
    certificate && shares && describeShares(shares, certificate.rows),
  ];
  const details = [
    certificate && describeCertificate(certificate),
    estimate && !certificate?.about && describeEstimate(estimate),
    guesses && describeGuesses(guesses),
    ...outcome.warnings,
  ];
  return {
    ...plain,
    headline:
      isShort && !outcome.stopReason.match(/missed|reach/)
        ? `Not certified. ${HEADLINES[outcome.stopReason] ?? ''}`.trim()
        : plain.headline,
    isShort,
    isCertified: certificate?.verdict === 'met',
    details: details.filter((detail) => typeof detail === 'string'),
    byClass: tables.filter(Boolean).join('\n\n') || undefined,
    mistakes: mistakes
      .slice(0, MISTAKES_LISTED)
      .map(({ index = 0, label, prediction }) => ({ ...view(index), label, prediction })),
  };
}
