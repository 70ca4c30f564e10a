// What the page says when no question is left.

import { countsOf, describeCounts, describeDepths } from '../../api/describe-matches.ts';
import { countSentence, describeComparison, shareRows } from '../../api/describe-measures.ts';
import { classFindingRows, describeEstimate, describeGuesses } from '../../api/describe-result.ts';
import { capitalised, percent, wholeNumber } from '../../base/wording.ts';
import type { Share } from '../../certify/claims/shares.ts';
import type { JournalledTable } from '../../data/journal/answer-log.ts';
import type { AuditResult } from '../../interview/courses/audit.ts';
import type { Result } from '../../interview/result.ts';
import type { Certificate } from '../../rule/certificate.ts';
import {
  assumptions,
  caveats,
  describeBounds,
  describeCertificate,
  describeRange,
  describeTargets,
  exactPercent,
  metricName,
} from '../../rule/describe-certificate.ts';
import { ONE_CLASS } from '../../rule/label-scheme.ts';
import type { AnyOutcome } from '../person/file-interview.ts';
import type { Chart, Ending, RowView } from './protocol.ts';
import type { ResultTable } from './result-table.ts';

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
  stopped: 'This is the result so far.',
};

const MISSED_ANYWAY =
  'The target is missed even if every disagreement is decided in its favour, so deciding them does not change this result.';

export function sharesChart(shares: readonly Share[], rows: number, title: string): Chart {
  const [, ...lines] = shareRows(shares, rows);
  const bars = shares.map(({ class: name, estimate, lower, upper }, at) => ({
    name,
    value: estimate,
    range: [lower, upper] as const,
    text: `${lines[at][1]} (${lines[at][2]})`,
  }));
  return { title, bars, most: Math.max(...shares.map(({ upper }) => upper)) };
}

function claimsChart({ claims, confidence }: Certificate): Chart {
  const bars = claims.map((claim) => ({
    name: capitalised(metricName(claim)),
    range: [claim.lower, claim.upper] as const,
    target: claim.target,
    text: `${describeRange(claim)}${claim.target === undefined ? '' : `, for a target of ${exactPercent(claim.target)}`}`,
  }));
  return { title: `Where the truth lies, with ${exactPercent(confidence)} confidence for each end`, bars, most: 1 };
}

function countsChart({ classes }: ResultTable, title: string, rows: number): Chart {
  const bars = classes.map(([name, count]) => ({
    name: name || '(blank)',
    value: count / rows,
    text: `${wholeNumber(count)} (${percent(count / rows)})`,
  }));
  return { title, bars, most: bars[0]?.value ?? 1 };
}

interface Findings {
  readonly certificate?: Certificate;
  /** The sentence that says what was found, if no certificate does. */
  readonly statement?: string;
  readonly notes?: readonly (string | undefined)[];
  readonly charts?: readonly (Chart | undefined)[];
  readonly byClass?: Ending['byClass'];
  readonly mistakes?: AuditResult['mistakes'];
}

function findingsOf(outcome: AnyOutcome, table: ResultTable | undefined, rows: number, noun: string): Findings {
  if ('gain' in outcome) return { statement: describeComparison(outcome) };
  if ('draws' in outcome) {
    const chart = sharesChart(outcome.shares, rows, `Each ${noun}'s share, with its range`);
    const statement =
      outcome.shares.length > 0
        ? countSentence(outcome)
        : 'No row has been drawn at random yet, so the shares are not known.';
    return { statement, charts: [chart] };
  }
  if ('matcher' in outcome) {
    const { certificate, depths } = outcome;
    const charts = [table && countsChart(table, 'The records that have a match', rows)];
    return { certificate, notes: [describeCounts(countsOf(outcome)), depths && describeDepths(depths)], charts };
  }
  const {
    estimate,
    guesses,
    byClass,
    shares,
    mistakes,
  }: Partial<Omit<Result, 'stopReason'> & Pick<AuditResult, 'shares' | 'mistakes'>> = outcome;
  // The certificate of a table or its guesses, or the one that the rule carries.
  const isFound = outcome.certificate?.about !== undefined || ('rule' in outcome && outcome.rule?.certificate);
  const certificate = isFound ? outcome.certificate : undefined;
  const title =
    'predictions' in outcome
      ? 'The labels in the table'
      : 'rule' in outcome
        ? 'What the rule predicts'
        : 'The labels in the column';
  return {
    certificate,
    notes: [
      estimate && !certificate?.about ? describeEstimate(estimate) : undefined,
      guesses && describeGuesses(guesses),
    ],
    charts: [
      table && countsChart(table, title, rows),
      shares && sharesChart(shares, rows, `Each ${noun}'s true share, from the random draws`),
    ],
    byClass: byClass?.length ? classFindingRows(byClass, certificate) : undefined,
    mistakes,
  };
}

function headlineOf({ verdict, claims }: Certificate): string {
  return verdict === 'met' ? `Certified: ${describeTargets(claims)}` : capitalised(describeBounds(claims[0]));
}

/** What a reader must know to trust a certificate's headline. */
function limitsOf(certificate: Certificate): string[] {
  const { scope, coverage, matching } = certificate;
  const reach =
    scope === 'file' ? 'the rows of this table, and no others' : 'the whole that this table was sampled from';
  const counting =
    coverage === undefined ? '' : ` It counts only the ${percent(coverage)} on which the rule does not abstain.`;
  const measure = matching ? 'Each figure is an average over the records. ' : '';
  return [
    `${measure}It speaks for ${reach}, and takes the answers for the truth.${counting}${assumptions(certificate)} ${caveats(certificate).join(' ')}`.trim(),
  ];
}

/** `table` is undefined while an unfinished audit keeps the predictions hidden. */
export function endingOf(
  outcome: AnyOutcome,
  table: ResultTable | undefined,
  { rowCount: rows, scheme = ONE_CLASS }: JournalledTable,
  view: (index: number) => RowView,
): Omit<Ending, 'files'> {
  const found = findingsOf(outcome, table, rows, scheme.words.one);
  const { certificate, statement, notes = [], charts = [], byClass, mistakes = [] } = found;
  const verdict = 'certificate' in outcome ? outcome.certificate?.verdict : undefined;
  const [isCertified, isShort] = [certificate?.verdict === 'met', (verdict ?? 'met') !== 'met'];
  const why = HEADLINES[outcome.stopReason] ?? 'Done.';
  const isMissedAnyway = verdict === 'missed' && (certificate?.team?.undecided ?? 0) > 0;
  const sentences = [
    statement,
    isMissedAnyway ? MISSED_ANYWAY : undefined,
    ...notes,
    ...(certificate?.draws ? limitsOf(certificate) : []),
  ];
  const counts = [
    ['row', rows],
    ['answer', outcome.labelsUsed],
  ] as const;
  return {
    isCertified,
    isShort,
    headline: isShort
      ? `Not certified. ${why}`
      : certificate?.draws || isCertified
        ? headlineOf(certificate as Certificate)
        : why,
    answers: outcome.labelsUsed,
    facts: [
      ...counts.map(([noun, count]) => [wholeNumber(count), count === 1 ? noun : `${noun}s`] as const),
      ...(certificate?.draws
        ? ([
            [wholeNumber(certificate.draws), 'checked at random'],
            [exactPercent(certificate.confidence), 'confidence'],
          ] as const)
        : []),
    ],
    wording: certificate && describeCertificate(certificate),
    details: sentences.filter((sentence) => sentence !== undefined),
    warnings: outcome.warnings,
    charts: [certificate?.draws ? claimsChart(certificate) : undefined, ...charts].filter((chart): chart is Chart =>
      Boolean(chart?.bars.length),
    ),
    byClass,
    classes: table?.classes,
    mistakeCount: mistakes.length,
    mistakes: mistakes
      .slice(0, MISTAKES_LISTED)
      .map(({ index = 0, label, prediction }) => ({ ...view(index), label, prediction })),
  };
}
