// Puts together the parts of an interview about given predictions: a rule's, a table's guesses, or those of two rules.

import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import type { AttemptRegister, Goal } from '../certify/audit/attempt-register.ts';
import type { ClassOf } from '../certify/audit/frozen-rows.ts';
import { fileSubject, populationSubject } from '../certify/audit/subject.ts';
import type { GuessCells } from '../data/dataset/guess-columns.ts';
import { ClassNames } from '../data/journal/class-names.ts';
import type { GuessAuditResult } from '../interview/courses/audit.ts';
import {
  AuditCourse,
  type Audited,
  type AuditResult,
  auditedGuesses,
  auditedRule,
} from '../interview/courses/audit.ts';
import { type Comparison, ComparisonCourse } from '../interview/courses/comparison.ts';
import { classNamesWith, guessWarnings, namedGuesses } from '../interview/guess-knowledge.ts';
import type { Given } from '../interview/knowledge.ts';
import type { Run } from '../interview/question-loop.ts';
import { leadsOf } from '../learn/guesses/leads.ts';
import { classesOf, encoderOf, hasTags } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { checkEncoder, vectorSupplier } from './encoding.ts';
import { type AuditOptions, type CompareOptions, DEFAULT_CONFIDENCE } from './options.ts';
import { type RunInputs, type RunParts, runOf, trimmed, USUAL_BUDGET } from './start.ts';
import { auditTargets, targetsFrom } from './targets.ts';

function givenFor(options: AuditOptions, classes: readonly string[]): Given {
  const all = [...new Set([...trimmed(options.classes), ...classes])];
  return { answers: [], classes: all, descriptions: options.descriptions, namedAt: Infinity };
}

function runFor<Of, Outcome>(
  auditedOn: (register: AttemptRegister) => Audited<Outcome>,
  inputs: RunInputs<Of>,
  options: AuditOptions,
  about: { readonly rule: Rule } | { readonly guess: readonly string[] },
  guessOf?: ClassOf,
): Run<Of, Outcome> {
  const [{ dataset, log }, rule] = [inputs, 'rule' in about ? about.rule : undefined];
  const { confidence = DEFAULT_CONFIDENCE, abstain = false, askOnce, population } = options;
  const subject = population ? populationSubject(dataset, log, rule, guessOf) : fileSubject(dataset, log, rule);
  const hasTarget = targetsFrom(options).length > 0;
  const budget = options.budget ?? (hasTarget ? undefined : USUAL_BUDGET.audit);
  const encoder = rule && encoderOf(rule);
  let supply: ReturnType<typeof vectorSupplier> | undefined;
  async function fetchVectors(): Promise<void> {
    if (encoder?.name !== undefined) supply ??= vectorSupplier(dataset, await checkEncoder(encoder, options.embed));
    await supply?.({ rows: 'all' });
  }
  function partsOn(register: AttemptRegister): RunParts<Of, Outcome> {
    const audited = auditedOn(register);
    const targets = auditTargets(audited.classes, subject, options);
    const goal: Goal = {
      ...subject,
      ...('guess' in about ? { about: 'guesses', ...about } : { about: 'rule' }),
      targets,
      confidence,
      abstain,
      ...(askOnce && { askOnce }),
    };
    const classes = [
      ...audited.classes.toSorted(),
      ...(subject.declaredClasses ?? []),
      ...targets.flatMap((one) => one.class ?? []),
    ];
    return {
      fetchVectors,
      given: givenFor(options, classes),
      course: new AuditCourse(audited, goal, register, budget),
    };
  }
  return runOf(inputs, { ...options, budget, recheck: hasTarget ? options.recheck : 0 }, partsOn, rule);
}

export function auditRun<Of>(rule: Rule, inputs: RunInputs<Of>, options: AuditOptions): Run<Of, AuditResult> {
  if (options.tags && !hasTags(rule))
    throw new InputError(
      `The rule gives each row one class. Leave out ${option('tags')}, or learn it again with that.`,
    );
  return runFor((register) => auditedRule(rule, register), inputs, { ...options, tags: hasTags(rule) }, { rule });
}

/** With several columns, it audits the guess that most of them make. */
export function guessAuditRun<Of>(inputs: RunInputs<Of>, options: AuditOptions): Run<Of, GuessAuditResult> {
  const { dataset } = inputs;
  const [cells, declared] = [dataset.guesses as GuessCells, trimmed(options.classes)];
  const guesses = namedGuesses(cells, classNamesWith(cells, Infinity, declared, [], dataset.scheme));
  const { classes, classOf } = leadsOf(guesses);
  if (classes.length === 0)
    throw new InputError(
      `No guess names a class. The guesses hold ${listed(cells.spellings.map(quoted), 4)}. Respell them, or name those in ${option('classes')}.`,
    );
  const warnings = [...inputs.warnings, ...cells.warnings, ...guessWarnings(cells, guesses)];
  const audited = auditedGuesses(
    classOf,
    [...new Set([...declared, ...classes.flatMap(inputs.log.scheme.partsOf)])],
    dataset,
  );
  return runFor(() => audited, { ...inputs, warnings }, options, { guess: cells.columns }, classOf);
}

/** `predictions` holds each row's class under the old rule and under the new. */
export function comparisonRun<Of>(
  rules: readonly Rule[],
  predictions: readonly (readonly (string | undefined)[])[],
  inputs: RunInputs<Of>,
  options: CompareOptions,
): Run<Of, Comparison> {
  const subject = fileSubject(inputs.dataset, inputs.log, rules[1]);
  const renamed = (name: string, side: number): string => inputs.log.renamed(name, inputs.log.placeOf(rules[side]));
  const names = new ClassNames(
    subject.declaredClasses ?? [],
    rules.flatMap((rule, side) => classesOf(rule).map((name) => renamed(name, side))),
    inputs.log.scheme,
  );
  const [old, next] = predictions.map(
    (ofRule, side) => (row: number) => ofRule[row] && names.nameOf(renamed(ofRule[row], side)),
  );
  const rivals = { classes: names.all, old, new: next };
  const { confidence = DEFAULT_CONFIDENCE, askOnce, budget = USUAL_BUDGET.comparison } = options;
  // A blank prediction counts as wrong here, so no row is left out for it.
  const goal: Goal = {
    ...subject,
    about: 'gain',
    targets: [],
    confidence,
    abstain: false,
    ...(askOnce && { askOnce }),
  };
  return runOf(inputs, { ...options, budget, recheck: askOnce ? options.recheck : 0 }, (register) => ({
    fetchVectors: async () => {},
    given: givenFor(options, names.all),
    course: new ComparisonCourse(rivals, goal, register),
  }));
}
