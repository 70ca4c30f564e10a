// The one place that works out what a claim is about: which rows, whose labels, which classes, and what the rule has seen.

import { InputError, option } from '../../base/messages.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { overlaps } from '../../data/dataset/sketch.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import type { Subject } from '../../rule/certificate.ts';
import { classesKeptApart } from '../../rule/class-spelling.ts';
import { classesOf, hashOfRule } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';

/** Only a certificate of an early version lacks `inputsHash`. */
export type FullSubject = Subject & { readonly inputsHash: string };

/** `rule` is left out while it is still to be learned. */
export function fileSubject(dataset: Dataset, source: string, rule?: Rule): FullSubject {
  const declaredClasses = classesKeptApart(dataset.declaredClasses, rule?.declaredClasses);
  return {
    scope: 'file',
    source,
    tableHash: dataset.identities.tableHash(),
    inputsHash: dataset.inputsHash,
    ...(declaredClasses && { declaredClasses }),
  };
}

/** A sample speaks for its population only if the rule owes nothing to it. Throws an InputError otherwise. */
export function populationSubject(dataset: Dataset, source: string, rule: Rule, log: AnswerLog): FullSubject {
  const subject = fileSubject(dataset, source, rule);
  const overlap = whyNotFresh(dataset, rule, log, subject);
  if (overlap === undefined) return { ...subject, scope: 'population', ...(rule.seen && { isFresh: true }) };
  throw new InputError(
    `${option('population')} needs a fresh sample, but ${overlap}. Draw a new sample, or leave out ${option('population')}.`,
  );
}

function whyNotFresh(
  dataset: Dataset,
  rule: Rule,
  log: AnswerLog,
  { tableHash, inputsHash }: FullSubject,
): string | undefined {
  if (rule.learnedOn === inputsHash || (rule.seen && overlaps(rule.seen, dataset)))
    return 'the rule was learned on rows of this table';
  const ruleHash = hashOfRule(rule);
  const { certificate } = rule;
  const others = log.attempts.map(({ record }) => record).filter((record) => hashOfRule(record.rule) !== ruleHash);
  const audited = [...others, ...(certificate && certificate.ruleHash !== ruleHash ? [certificate] : [])];
  if (audited.some((other) => other.inputsHash === inputsHash || other.tableHash === tableHash))
    return 'another version of the rule was audited on this table, so this one may owe something to it';
  if ([undefined, ...others.map(({ id }) => id)].some((attempt) => holdsMostRowsOf(attempt, dataset, log)))
    return "the journal's answers to this table's rows may have shaped the rule";
  return undefined;
}

/** Whether the table holds most of the rows that an attempt drew or, with no attempt, that were asked while learning. */
export function holdsMostRowsOf(attempt: number | undefined, { identities }: Dataset, log: AnswerLog): boolean {
  const rows = log.entries.filter(({ record }) => record.attempt === attempt && record.reason !== 'correction');
  // Rows that have duplicates, such as round scores, recur by chance in any sample.
  const here = rows.filter(({ row }) => log.isInTable(row) && !identities.hasTwin(row));
  return here.length > Math.max(2, (2 * rows.length) / 3);
}

/** The subject alone, out of a record that holds it. */
export function subjectIn({
  scope,
  source,
  tableHash,
  inputsHash,
  declaredClasses,
  isFresh,
  isTable,
  guess,
  askOnce,
}: FullSubject): FullSubject {
  return {
    scope,
    source,
    tableHash,
    inputsHash,
    ...(declaredClasses && { declaredClasses }),
    ...(isFresh && { isFresh }),
    ...(isTable && { isTable }),
    ...(guess && { guess }),
    ...(askOnce && { askOnce }),
  };
}

/** How a claim reads a label. */
export function classNamesFor(rule: Rule, { declaredClasses = [] }: Pick<Subject, 'declaredClasses'>): ClassNames {
  return new ClassNames([...classesOf(rule), ...declaredClasses], []);
}
