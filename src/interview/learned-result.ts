import { sum } from '../base/math/dense.ts';
import { InputError, option } from '../base/messages.ts';
import { counted, wholeNumber } from '../base/wording.ts';
import { isAccuracyAlone } from '../certify/audit/metrics.ts';
import { predictPool } from '../data/dataset/pool-predictions.ts';
import { profileOf, surveyOf } from '../data/drift/profile.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import { informativeGuesses } from '../learn/guesses/guess-model.ts';
import { leadsOf } from '../learn/guesses/leads.ts';
import { type Evidence, type Guesses, type Learned, labelled } from '../learn/learner.ts';
import type { Rule } from '../rule/rule.ts';
import { withNotes } from '../rule/tokens/edits.ts';
import type { Learning } from './learning.ts';
import { assess, type Result } from './result.ts';

const NO_LABELS = `No row has a label. Fill in a few and name their column with ${option('label')}, or let fewlabel ask pick the rows to label.`;
const NO_MATCH = `The classes' names share no word with the table. To start from them, describe them or add ${option('embed')}.`;
const NO_ANSWERS = 'No row has a label yet, so there is no rule. Answer at least one question.';
const ALL_SKIPPED = `Every row that was asked was skipped, so there is no rule. Check the source, and ask for more with ${option('more')}.`;

/** Refuses at once where not even an encoder could give a start, so that no text is encoded in vain. */
export function checkSomethingIsKnown({ evidence }: Learning): void {
  if (!hasLabel(evidence) && evidence.classes.length < 2 && !evidence.guesses) throw new InputError(NO_LABELS);
}

const hasLabel = ({ answers, hints = [] }: Evidence): boolean =>
  [...answers, ...hints].some(({ label }) => label !== undefined);

/** The result of learning from the labels that are there, with no question asked. */
export function resultOfLabels(learning: Learning): Result {
  const learned = learnedOrRefusal(learning, NO_LABELS);
  const result = resultOf(learning, learned, 'labels-read');
  return { ...result, labelsUsed: learned.labelsRead ?? result.labelsKnown };
}

/** The rule of that result alone. */
export function ruleOfLabels(learning: Learning): Rule {
  const { rule } = learnedOrRefusal(learning, NO_LABELS);
  return {
    ...rule,
    tableProfile: profileOf(rule, surveyOf(rule, learning.dataset, predictPool(rule, learning.dataset))),
  };
}

/** The result of an interview so far. */
export function resultOfAnswers(learning: Learning, stopReason: Result['stopReason']): Result {
  return resultOf(learning, learnedFromAnswers(learning), stopReason);
}

export function learnedFromAnswers(learning: Learning): Learned {
  return learnedOrRefusal(learning, learning.spent > 0 ? ALL_SKIPPED : NO_ANSWERS);
}

function learnedOrRefusal(learning: Learning, refusal: string): Learned {
  const { evidence, setup } = learning;
  if (
    hasLabel(evidence) ||
    ((evidence.classes.length > 1 || evidence.guesses) && setup.method.learner.canStartFrom?.(evidence))
  )
    return learning.learned();
  const couldStart = evidence.classes.length > 1 && setup.method.takesHints;
  throw new InputError(couldStart ? `${refusal} ${NO_MATCH}` : refusal);
}

function guessFindings({ evidence, log, setup }: Learning, guesses: Guesses): Result['guesses'] {
  const secret = secretRows(log);
  const { counts, classOf } = leadsOf(guesses);
  const checked = labelled(evidence.answers).filter(({ row }) => classOf(row) !== undefined && !secret.has(row));
  const agreed = checked.filter(({ row, label }) => classOf(row) === label).length;
  const areUsed = setup.method.learner.readsGuesses?.(evidence) ?? informativeGuesses(evidence) !== undefined;
  return { rows: sum(counts), checked: checked.length, agreed, areUsed };
}

const secretRows = (log: AnswerLog): Set<number> =>
  new Set(log.entries.filter((entry) => log.isSecret(entry)).map(({ row }) => row));

/** An audit of precision or of a band draws from a part of the table, so its rows do not stand for the whole. */
export function drawnFromAll({ attempts, entries }: AnswerLog): Set<number> {
  const whole = attempts.filter(
    ({ record: { claim, targets } }) =>
      (claim.kind === 'table' || (claim.kind === 'rule' && !claim.rule.abstainBelow)) && isAccuracyAlone(targets),
  );
  const ids = new Set<unknown>(whole.map(({ record }) => record.id));
  return new Set(
    entries.filter(({ record }) => record.reason === 'audit' && ids.has(record.attempt)).map(({ row }) => row),
  );
}

/** What a run can say of its answers, even if it reads no input and so has no rule. */
export function resultWithoutRule(
  learning: Learning,
  stopReason: Result['stopReason'],
): Omit<Result, 'rule' | 'coverage'> {
  const { evidence, warnings } = learning.knowledge();
  const labelsKnown = labelled(evidence.answers).length;
  const skips = evidence.answers.length - labelsKnown;
  const manySkips = `The source skipped ${wholeNumber(skips)} of the ${counted(learning.spent, 'row')} that it was asked. The rule knows little of rows like those.`;
  return {
    method: learning.setup.method.name,
    labelsUsed: learning.spent,
    stopReason,
    ...(skips > 0 && { skips }),
    labelsKnown,
    contradictions: [],
    doubts: [],
    ...(evidence.guesses && { guesses: guessFindings(learning, evidence.guesses) }),
    warnings: [
      ...warnings,
      ...(learning.spent > 0 && 2 * skips > learning.spent ? [manySkips] : []),
      ...learning.dataset.warnings,
    ],
  };
}

export function resultOf(learning: Learning, learned: Learned, stopReason: Result['stopReason']): Result {
  const [{ dataset, log, setup, evidence }, { rule }] = [learning, learned];
  const plain = resultWithoutRule(learning, learned.stopReason ?? stopReason);
  const predictions = predictPool(rule, dataset);
  const assessment = assess(learned, dataset, evidence, secretRows(log), predictions);
  const { estimate, warning } = learned.estimate?.({ drawn: drawnFromAll(log) }) ?? {};
  // A run that reads no journal leaves the count as it was, so that a later run does not replay pins over a person's edits.
  const journalEdits = log.records.length > 0 ? log.editPlaces.length : setup.given.keep?.journalEdits;
  return {
    ...plain,
    labelsLacking: learned.labelsLacking,
    ...assessment,
    doubts: assessment.doubts.filter(({ index, label }) => !log.isKept(index, label)),
    ...(estimate && { estimate }),
    rule: {
      ...withNotes(rule, setup.given.keep),
      ...(journalEdits && { journalEdits }),
      tableProfile: profileOf(rule, surveyOf(rule, dataset, predictions)),
    },
    warnings: [...new Set([...plain.warnings, ...assessment.warnings, ...(warning ? [warning] : [])])],
  };
}
