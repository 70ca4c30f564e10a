// Puts together the parts of an interview about given predictions: a rule's, a table's guesses, or those of two rules.

import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import type { Goal } from '../certify/audit/attempt-register.ts';
import { fileSubject, populationSubject } from '../certify/audit/subject.ts';
import type { GuessCells } from '../data/dataset/guess-columns.ts';
import { givenPredictions, predictPool } from '../data/dataset/pool-predictions.ts';
import { ClassNames } from '../data/journal/class-names.ts';
import { AuditAgenda, type Audited, type AuditResult } from '../interview/agendas/audit.ts';
import { type Comparison, ComparisonAgenda } from '../interview/agendas/comparison.ts';
import { guessedClasses, guessWarnings, namedGuesses } from '../interview/guess-knowledge.ts';
import type { Given } from '../interview/knowledge.ts';
import type { Run } from '../interview/question-loop.ts';
import { leadsOf } from '../learn/guesses/leads.ts';
import { classesOf, encoderOf } from '../rule/kinds.ts';
import { emptyRule, type Rule } from '../rule/rule.ts';
import { checkEncoder, vectorSupplier } from './encoding.ts';
import { type AuditOptions, type CompareOptions, DEFAULT_CONFIDENCE } from './options.ts';
import { type RunInputs, runOf, trimmed } from './start.ts';
import { auditTargets, targetsFrom } from './targets.ts';

function givenFor({ source }: RunInputs<unknown>, options: AuditOptions, classes: readonly string[]): Given {
  const all = [...new Set([...trimmed(options.classes), ...classes])];
  return { source, answers: [], classes: all, descriptions: options.descriptions, namedAt: Infinity };
}

/** The classes are known only once the run has begun, since that is when it declares them. */
function goalOf({ log }: RunInputs<unknown>, options: AuditOptions, parts: Omit<Goal, 'confidence' | 'abstain'>): Goal {
  const { confidence = DEFAULT_CONFIDENCE, abstain = false, askOnce } = options;
  return {
    confidence,
    abstain,
    ...parts,
    ...(askOnce && { askOnce }),
    ...(log.run.classes && { classes: log.run.classes }),
  };
}

function runFor<Of>(
  audited: Audited,
  inputs: RunInputs<Of>,
  options: AuditOptions,
  guess?: readonly string[],
): Run<Of, AuditResult> {
  const [{ dataset, log, source }, { rule }] = [inputs, audited];
  const subject = options.population
    ? populationSubject(dataset, source.name, rule, log)
    : fileSubject(dataset, source.name, rule);
  const aims = auditTargets(rule, subject, options);
  const classes = [
    ...classesOf(rule).sort(),
    ...(subject.declaredClasses ?? []),
    ...aims.flatMap((one) => one.class ?? []),
  ];
  const encoder = encoderOf(rule);
  let supply: ReturnType<typeof vectorSupplier> | undefined;
  async function fetchVectors(): Promise<void> {
    if (encoder?.name !== undefined) supply ??= vectorSupplier(dataset, await checkEncoder(encoder, options.embed));
    await supply?.({ rows: 'all' });
  }
  return runOf(inputs, options, targetsFrom(options).length > 0, (register) => ({
    fetchVectors,
    given: givenFor(inputs, options, classes),
    agenda: new AuditAgenda(
      audited,
      goalOf(inputs, options, { aims, ...subject, ...(guess && { guess }) }),
      register,
      options.budget,
    ),
  }));
}

export function auditRun<Of>(rule: Rule, inputs: RunInputs<Of>, options: AuditOptions): Run<Of, AuditResult> {
  return runFor({ rule, predict: () => predictPool(rule, inputs.dataset) }, inputs, options);
}

/** With several columns, it audits the guess that most of them make. */
export function guessAuditRun<Of>(inputs: RunInputs<Of>, options: AuditOptions): Run<Of, AuditResult> {
  const { dataset } = inputs;
  const [cells, declared] = [dataset.guesses as GuessCells, trimmed(options.classes)];
  const guessed = guessedClasses(cells, new ClassNames(declared, []), declared.length > 1, Infinity);
  const guesses = namedGuesses(cells, new ClassNames(declared, guessed));
  const { classes, classOf } = leadsOf(guesses);
  if (classes.length === 0)
    throw new InputError(
      `No guess names a class. The guesses hold ${listed(cells.spellings.map(quoted), 4)}. Respell them, or name those in ${option('classes')}.`,
    );
  const predictions = givenPredictions(classOf, dataset.rowCount);
  const warnings = [...inputs.warnings, ...cells.warnings, ...guessWarnings(cells, guesses)];
  const rule = emptyRule([...new Set([...declared, ...classes])]);
  return runFor({ rule, predict: () => predictions }, { ...inputs, warnings }, options, cells.columns);
}

/** `predictions` holds each row's class under the old rule and under the new. */
export function comparisonRun<Of>(
  rules: readonly Rule[],
  predictions: readonly (readonly (string | undefined)[])[],
  inputs: RunInputs<Of>,
  options: CompareOptions,
): Run<Of, Comparison> {
  const subject = fileSubject(inputs.dataset, inputs.source.name, rules[1]);
  const renamed = (name: string, side: number): string => inputs.log.renamed(name, inputs.log.placeOf(rules[side]));
  const names = new ClassNames(
    subject.declaredClasses ?? [],
    rules.flatMap((rule, side) => classesOf(rule).map((name) => renamed(name, side))),
  );
  const [old, next] = predictions.map(
    (ofRule, side) => (row: number) => ofRule[row] && names.nameOf(renamed(ofRule[row], side)),
  );
  const rivals = { classes: names.all, old, new: next };
  const parts = { aims: [{ metric: 'accuracy' }], measures: 'gain', ...subject } as const;
  return runOf(inputs, options, false, (register) => ({
    fetchVectors: async () => {},
    given: givenFor(inputs, options, names.all),
    // A blank prediction counts as wrong here, so no row is left out for it.
    agenda: new ComparisonAgenda(
      rivals,
      goalOf(inputs, { ...options, abstain: false }, parts),
      register,
      options.budget,
    ),
  }));
}
