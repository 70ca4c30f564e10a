// The one place that works out what a claim is about: which rows, whose labels, which classes, and what the rule has seen.

import { InputError, option } from '../../base/messages.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { overlaps } from '../../data/dataset/sketch.ts';
import type { AnswerLog } from '../../data/journal/answer-log.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Subject } from '../../rule/certificate.ts';
import { classesKeptApart } from '../../rule/class-spelling.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { subjectFields } from '../../rule/schema.ts';
import { type ClassOf, holdsClasses } from './frozen-rows.ts';

/** Only a certificate of an early version lacks `inputsHash`. */
export type FullSubject = Subject & { readonly inputsHash: string };

/** `rule` is left out while it is still to be learned. */
export function fileSubject(dataset: Dataset, { terms: { source, question } }: AnswerLog, rule?: Rule): FullSubject {
  const declaredClasses = classesKeptApart(dataset.declaredClasses, rule?.declaredClasses);
  return {
    scope: 'file',
    source: source?.name ?? '',
    ...(question && { question }),
    tableHash: dataset.identities.tableHash(),
    inputsHash: dataset.inputsHash,
    ...(declaredClasses && { declaredClasses }),
  };
}

/** A sample speaks for its population only if the rule, or the guesses, owe nothing to it. Throws an InputError otherwise. */
export function populationSubject(dataset: Dataset, log: AnswerLog, rule?: Rule, guessOf?: ClassOf): FullSubject {
  const subject = fileSubject(dataset, log, rule);
  const overlap = whyNotFresh(dataset, rule, log, subject, guessOf);
  if (overlap === undefined) return { ...subject, scope: 'population', ...(rule?.seen && { isFresh: true }) };
  throw new InputError(
    `${option('population')} needs a fresh sample, but ${overlap}. Draw a new sample, or leave out ${option('population')}.`,
  );
}

function whyNotFresh(
  dataset: Dataset,
  rule: Rule | undefined,
  log: AnswerLog,
  { tableHash, inputsHash }: FullSubject,
  guessOf: ClassOf | undefined,
): string | undefined {
  if (rule?.learnedOn === inputsHash || (rule?.seen && overlaps(rule.seen, dataset)))
    return 'the rule was learned on rows of this table';
  const [ruleHash, certificate] = [rule && hashOfRule(rule), rule?.certificate];
  const isOwn = ({ claim, tableHash: table }: AttemptRecord): boolean =>
    guessOf
      ? claim.kind === 'guesses' && table === tableHash && holdsClasses(dataset.identities, claim.predictions, guessOf)
      : 'rule' in claim && hashOfRule(claim.rule) === ruleHash;
  const others = log.attempts.map(({ record }) => record).filter((record) => !isOwn(record));
  const audited = [...others, ...(certificate && certificate.ruleHash !== ruleHash ? [certificate] : [])];
  // Guesses have no input, so all their tables have one hash of inputs.
  const what = rule ? 'rule' : 'guesses';
  if (audited.some((other) => (rule && other.inputsHash === inputsHash) || other.tableHash === tableHash))
    return `another version of the ${what} was audited on this table, so this one may owe something to it`;
  if ([undefined, ...others.map(({ id }) => id)].some((attempt) => holdsMostRowsOf(attempt, dataset, log)))
    return `the journal's answers to this table's rows may have shaped the ${what}`;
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
export function subjectIn(record: FullSubject): FullSubject {
  const fields = Object.keys(subjectFields) as (keyof FullSubject)[];
  const given = fields.filter((field) => record[field] !== undefined);
  return Object.assign({}, ...given.map((field) => ({ [field]: record[field] })));
}
