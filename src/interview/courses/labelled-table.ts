// What a run that labels a table gives and says.

import { counted, rowNumbers, wholeNumber } from '../../base/wording.ts';
import { consistencyWarnings, majorityWarnings } from '../../certify/audit/findings.ts';
import type { Labels } from '../../certify/audit/metric-test.ts';
import { isAccuracyAlone } from '../../certify/audit/metrics.ts';
import { type Share, sharesOf } from '../../certify/claims/shares.ts';
import { isScreening } from '../../certify/claims/table.ts';
import type { Review } from '../../certify/planning/review.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import { leadsOf } from '../../learn/guesses/leads.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { Coverage } from '../../rule/coverage.ts';
import { describeTargets, WITHDRAWN } from '../../rule/describe-certificate.ts';
import { hasColumns, type Rule } from '../../rule/rule.ts';
import type { Budget, Status, TargetProgress } from '../agenda.ts';
import { learnedFromAnswers, resultOf, resultWithoutRule } from '../learned-result.ts';
import type { Learning } from '../learning.ts';
import type { Planner, Product } from '../planner.ts';
import type { Result } from '../result.ts';
import { tableProbabilities } from '../table-probabilities.ts';
import { adviceFor } from './advice.ts';
import { auditProgress, forecastFrom, likelyCost, setbackOf } from './audit-progress.ts';

export interface LabelResult extends Omit<Result, 'rule' | 'coverage' | 'byClass' | 'estimate'> {
  /** A job that reads only guesses has neither. */
  readonly rule?: Rule;
  readonly coverage?: Coverage;
  /** It is about `predictions`. The rule, which is learned from all the answers, does not carry it. */
  readonly certificate: Certificate;
  /** Each row's label. It is undefined for a row with no score that was not asked. */
  readonly predictions: readonly (string | undefined)[];
  readonly labelledBy: readonly ('source' | 'fewlabel')[];
  /** For each row: the believed chance that its label is right, and the class that fewlabel would now give it unasked. Neither is certified. */
  readonly probabilities: readonly (number | undefined)[];
  readonly suggestions: readonly (string | undefined)[];
  /** With guesses: the rows whose label is not their leading guess. */
  readonly changedGuesses?: number;
  /** Each class's true share of the table, if there were draws from all of it. */
  readonly shares?: readonly Share[];
  /** Without a certificate: the range of the further labels that one is likely to take, and the best single figure in it. */
  readonly likelyMoreRange?: TargetProgress['likelyMoreRange'];
  readonly likelyMore?: number;
}

const TOO_MANY_SKIPS =
  'The source skipped more rows than the target allows, and a skip counts as an error. Have it answer those, or lower the target.';

export const LABELLED_TABLE: Product<LabelResult> = { progress, outcome };

function progress(planner: Planner, budget: Budget): TargetProgress {
  const { certification } = planner;
  const { running, goal, learning } = certification;
  const job = `Labelling ${counted(learning.dataset.rowCount, 'row')} with ${describeTargets(goal.targets)}`;
  const range = running?.isMet ? undefined : planner.costRange(budget);
  const cost = range ? likelyCost(job, range) : `${job}. The answers so far do not tell how many it will take.`;
  return {
    cost: running?.isMet ? `${job}.` : cost,
    fewestLabels: 0,
    drawn: running?.ownEntries.length ?? 0,
    ifStopped: 'Stopping now writes the table with no certificate. The run can go on later.',
    ...(running?.isMet ? auditProgress(running, range, learning.spent) : { outlook: cost }),
    ...forecastFrom(range, learning.spent),
    setback: setbackOf(certification, budget),
    advice: adviceFor(certification, range?.least),
  };
}

function outcome(planner: Planner, status: Status): LabelResult {
  const [{ certification }, { stopReason, ending }] = [planner, status];
  const { running, learning, register, goal } = certification;
  const { dataset, log } = learning;
  const { classNames } = learning;
  const closed = running?.isClosed ? running : undefined;
  const isMet = closed?.isMet === true;
  const learned = hasColumns(dataset.input) ? learnedFromAnswers(learning) : undefined;
  const reason = isMet ? 'target-met' : stopReason;
  // The rule's estimate would pass for one of the table, and takes several more fits.
  const result: Omit<Result, 'rule' | 'coverage' | 'estimate'> = learned
    ? resultOf(learning, { ...learned, estimate: undefined }, reason)
    : resultWithoutRule(learning, reason);
  const review = planner.forecasts.reviews.at(learning.entries.length);
  const latest = review?.risks.predictions ?? predictPool((learned ?? learning.learned()).rule, dataset);
  const { classOf } = closed?.sequence.chosen.predictions ?? latest;
  const nameOf = (name: string): string => classNames.nameOf(log.renamed(name, closed?.state.at ?? Infinity));
  const written = (label: string | undefined): string | undefined => label && log.scheme.written(label);
  const answers = certification.answers();
  const predictions = Array.from({ length: dataset.rowCount }, (_, row) => {
    const predicted = classOf(row);
    return answers.get(row) ?? (predicted && nameOf(predicted));
  });
  const labelledBy = predictions.map((_, row) => (answers.get(row) === undefined ? 'fewlabel' : 'source'));
  const aimed = isAccuracyAlone(goal.targets) ? predictions : undefined;
  const chanceOf = review && tableProbabilities(learning, learned, review, aimed);
  const probabilities = predictions.map((name, row) =>
    labelledBy[row] === 'source' ? 1 : name && chanceOf ? Number(chanceOf(row, name).toFixed(4)) : undefined,
  );
  const suggested = review && isScreening(goal.targets) ? suggestionsOf(review, dataset) : latest.classOf;
  const suggestions = predictions.map((_, row) => suggested(row));
  const answered = labelledBy.filter((by) => by === 'source').length;
  const guessOf = dataset.guesses && learning.evidence.guesses && leadsOf(learning.evidence.guesses).classOf;
  const certificate = {
    ...(closed ? certification.certificateOf(closed) : boundsOfAnswers(register.blankCertificate(goal), answered)),
    answered,
  };
  const range = isMet || result.stopReason === 'out-of-reach' ? undefined : planner.costRange(status);
  const warnings = [
    ending === 'too-many-skips' && TOO_MANY_SKIPS,
    !isMet && register.withdrawn().length > 0 && WITHDRAWN,
    ...(isMet ? [...majorityWarnings(certificate), ...consistencyWarnings(certificate)] : []),
    givenLabelsWarning(learning, predictions, answers),
    ...adviceFor(certification, isMet ? learning.spent : range?.least),
  ];
  return {
    ...result,
    ...forecastFrom(range, learning.spent),
    ...(guessOf && { changedGuesses: predictions.filter((name, row) => (guessOf(row) ?? name) !== name).length }),
    certificate,
    predictions: predictions.map(written),
    labelledBy,
    probabilities,
    suggestions: suggestions.map(written),
    shares: closed && closed.sequence.drawn.length > 0 ? sharesOf(closed, nameOf) : undefined,
    warnings: [...result.warnings, ...warnings.filter((warning) => warning !== false)],
  };
}

/** In screening the predictions call no row positive, so they are not what is believed. */
function suggestionsOf({ beliefs, ofRule }: Review, dataset: Dataset): (row: number) => string | undefined {
  const { classOf } = beliefs;
  return classOf ? (row) => classOf(row) : predictPool(ofRule.rule, dataset).classOf;
}

/** With no audit, only the answered rows are known to be right. */
function boundsOfAnswers(blank: Certificate, answered: number): Certificate {
  const lower = Math.floor((10_000 * answered) / blank.rows) / 10_000;
  return { ...blank, claims: blank.claims.map((claim) => (claim.metric === 'accuracy' ? { ...claim, lower } : claim)) };
}

function givenLabelsWarning(
  { evidence }: Learning,
  predictions: LabelResult['predictions'],
  answers: Labels,
): string | false {
  const given = evidence.answers.filter(({ reason }) => reason === 'given');
  const rows = given.filter(({ row, label }) => predictions[row] !== label).map(({ row }) => row);
  const answered = rows.filter((row) => answers.get(row) !== undefined).length;
  return (
    rows.length > 0 &&
    `The table contradicts the label column in ${rowNumbers(rows)}. That column only teaches, since the certificate is about the source: ${wholeNumber(answered)} of those rows hold the source's own answer, and the rest a prediction. To change such an answer, correct it at the source.`
  );
}
