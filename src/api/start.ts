// Puts together the parts of an interview that learns, for a dataset from any source. The options have been checked by their schema.

import { BagHasher, Hasher } from '../base/math/hash.ts';
import { InputError, option } from '../base/messages.ts';
import { counted, quoted } from '../base/wording.ts';
import { spentIn } from '../certify/audit/account.ts';
import { AttemptRegister } from '../certify/audit/attempt-register.ts';
import { positiveOf } from '../certify/audit/metrics.ts';
import { refuseBudget } from '../certify/planning/least-cost.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import type { AnswerLog, Terms } from '../data/journal/answer-log.ts';
import { lastSaid, openLog } from '../data/journal/answer-policy.ts';
import { Agenda, type Course } from '../interview/agenda.ts';
import { checkAskOnce } from '../interview/ask-once.ts';
import { Certification } from '../interview/certification.ts';
import { CERTIFIED_RULE } from '../interview/courses/certified-rule.ts';
import { CountCourse, type CountResult } from '../interview/courses/count.ts';
import { LABELLED_TABLE, type LabelResult } from '../interview/courses/labelled-table.ts';
import { learningCourse } from '../interview/courses/learn.ts';
import { givenAnswers } from '../interview/knowledge.ts';
import { type Command, Learning, type LearningSetup } from '../interview/learning.ts';
import { Planner, type Product, plannedCourse } from '../interview/planner.ts';
import type { Run } from '../interview/question-loop.ts';
import type { Result } from '../interview/result.ts';
import { withRowsSetAside } from '../interview/set-aside.ts';
import type { LearnerOptions } from '../learn/learner.ts';
import type { ClaimKind } from '../rule/certificate.ts';
import type { Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import type { Source } from '../rule/source.ts';
import { vectorSupplier } from './encoding.ts';
import { hintsFrom } from './hints.ts';
import { methodFor } from './methods.ts';
import {
  type AuditOptions,
  type CountOptions,
  DEFAULT_CONFIDENCE,
  type EncoderOptions,
  type InterviewOptions,
  type LabelOptions,
  type LearnOptions,
} from './options.ts';
import { targetsFrom } from './targets.ts';

/** What every interview is given, whatever it is for. */
export interface RunInputs<Of> extends Pick<Run<Of, unknown>, 'warnings' | 'rowAt'> {
  readonly dataset: Dataset;
  /** Its terms name the source. */
  readonly log: AnswerLog;
  /** Set if the options' hints are the words of groups that a person named. */
  readonly impliesHints?: boolean;
}

/** Without these nothing else would end a run that has no target. */
export const USUAL_BUDGET = { audit: 200, comparison: 200, count: 400, match: 50 };

/** What the options say of who is asked what. The hints stand until a later run gives others. */
export function termsOf({ journal, shown, input }: Dataset, options: InterviewOptions): Terms {
  const { classes = [], question, hints, ignore } = options;
  const given =
    hints || ignore ? hintsFrom(options, input).map(({ token, label = null }) => ({ token, label })) : undefined;
  return {
    question,
    shown,
    classes: classes.length > (options.tags ? 0 : 1) ? trimmed(classes) : undefined,
    hints: given ?? lastSaid(journal, 'hints'),
  };
}

export const trimmed = (names: readonly string[] = []): string[] => names.map((name) => name.trim());

/** A class is declared by being described, too. */
function describedClasses({ classes, descriptions = {}, examples = {} }: LearnOptions): string[] {
  const names = trimmed([...Object.keys(descriptions), ...Object.keys(examples)]);
  const stray = classes && names.find((name) => !trimmed(classes).includes(name));
  if (stray === undefined) return names;
  throw new InputError(`${quoted(stray)} is described, but ${option('classes')} does not name it. Check its spelling.`);
}

function learningSetup(
  { dataset, log, impliesHints }: Pick<RunInputs<unknown>, 'dataset' | 'log' | 'impliesHints'>,
  command: Command,
  options: InterviewOptions & Pick<LearnerOptions, 'beliefsFor' | 'onStage'>,
  sought?: string,
): LearningSetup {
  const method = methodFor(dataset, command, options);
  return {
    method,
    supplyVectors: vectorSupplier(dataset, options.embed),
    given: {
      sought,
      answers: givenAnswers(dataset, options.seed ?? 0),
      classes: [
        ...new Set([...trimmed(options.classes), ...describedClasses(options), ...(dataset.declaredClasses ?? [])]),
      ],
      descriptions: options.descriptions,
      examples: options.examples,
      namedAt: -1,
      hints: method.takesHints
        ? (log.terms.hints ?? []).map(({ token, label }) => ({
            token,
            label: label ?? undefined,
            ...(impliesHints && { isImplied: true }),
          }))
        : undefined,
      guessing: method.takesGuesses
        ? { table: dataset, cells: dataset.guesses, mostClasses: method.twoClassesOnly ? 2 : Infinity }
        : undefined,
      keep: options.keep && parseRule(options.keep),
    },
  };
}

/** The learner of `learn`, which asks nothing. */
export function learningFrom(
  dataset: Dataset,
  options: LearnOptions & EncoderOptions & Pick<LearnerOptions, 'onStage'>,
): Learning {
  const { log } = openLog(dataset, termsOf(dataset, options));
  return new Learning(dataset, log, learningSetup({ dataset, log }, 'learn', options));
}

/** A hash of the cells that the source reads, unless the rows' identities cover them all. */
export function saltOf({ identities, rowCount, hashOfCells }: Dataset, log: AnswerLog): string | undefined {
  if (identities.hasAnswers) return identities.answersHash();
  if (log.unidentified.length === 0) return undefined;
  const [bag, hasher] = [new BagHasher(), new Hasher()];
  for (let row = 0; row < rowCount; row++) {
    const { high, low } = hasher
      .reset()
      .word(identities.highs.items[row])
      .text(hashOfCells?.(row, log.terms.shown ?? []) ?? '');
    bag.add(high, low);
  }
  return bag.hex;
}

export interface RunParts<Of, Outcome>
  extends Pick<Run<Of, Outcome>, 'given' | 'learning' | 'fetchVectors' | 'spareQuestions'> {
  readonly course: Course<Outcome>;
}

export function runOf<Of, Outcome>(
  { dataset, log, ...inputs }: RunInputs<Of>,
  options: AuditOptions & Pick<InterviewOptions, 'more'>,
  partsOn: (register: AttemptRegister) => RunParts<Of, Outcome>,
  audited?: Rule,
): Run<Of, Outcome> {
  const [{ seed = 0, recheck = 0, askOnce, budget, more }, source] = [options, log.terms.source as Source];
  if (askOnce) checkAskOnce(dataset, log, source);
  const draw = { seed, salt: saltOf(dataset, log) };
  const registerOn = (some: AnswerLog): AttemptRegister =>
    new AttemptRegister(dataset, some, draw, spentIn(audited?.certificate));
  const register = registerOn(log);
  const { course, ...parts } = partsOn(register);
  const agenda = new Agenda(course, register, { budget, more });
  return {
    ...inputs,
    ...parts,
    source,
    register,
    agenda,
    askOnce,
    rechecks: recheck,
    agendaBefore(place) {
      const earlier = registerOn(log.before(place));
      return new Agenda(partsOn(earlier).course, earlier, { budget: agenda.progress().budget });
    },
  };
}

/** A run that learns, and with a claim audits too. */
function learningRun<Of, Outcome>(
  inputs: RunInputs<Of>,
  options: InterviewOptions,
  kind: ClaimKind | undefined,
  courseOf: (certification: Certification) => Course<Outcome>,
): Run<Of, Outcome> {
  const { dataset, log } = inputs;
  const { confidence = DEFAULT_CONFIDENCE, maxTokens, form = 'rule', askOnce } = options;
  const targets = targetsFrom(options);
  // A person who starts again without naming the classes is offered the same ones, under the same keys.
  const classes = options.classes ?? (log.terms.source?.kind === 'person' ? log.terms.classes : undefined);
  const beliefsFor = kind === 'shares' ? 'table' : kind;
  const setup = learningSetup(inputs, 'ask', { ...options, classes, beliefsFor }, positiveOf(targets));
  return runOf(inputs, { ...options, recheck: kind && options.recheck }, (register) => {
    const learning = new Learning(dataset, register.log, setup);
    const certification = new Certification(learning, register, {
      kind: kind ?? 'rule',
      targets,
      confidence,
      maxTokens,
      form,
      askOnce,
    });
    return {
      learning,
      fetchVectors: () => learning.fetchVectors(),
      spareQuestions: (count) => learning.spareQuestions(count, options.seed ?? 0),
      given: setup.given,
      course: courseOf(certification),
    };
  });
}

function planned<Outcome>(
  product: Product<Outcome>,
  { seed = 0, more }: InterviewOptions,
): (certification: Certification) => Course<Outcome> {
  return (certification) => plannedCourse(new Planner(certification, { seed, insists: more !== undefined }), product);
}

export function askRun<Of>(given: RunInputs<Of>, options: InterviewOptions): Run<Of, Result> {
  const targets = targetsFrom(options);
  if (options.population && targets.length === 0)
    throw new InputError(
      `${option('population')} certifies a target for new rows. Give one, such as ${option('accuracy', 0.95)}.`,
    );
  const inputs = options.population ? { ...given, dataset: withRowsSetAside(given.dataset, given.log) } : given;
  if (options.abstain && options.tags)
    throw new InputError(`A rule for tags has no band of close calls. Leave out ${option('abstain')}.`);
  const isAccuracy = targets.length === 1 && targets[0].metric === 'accuracy';
  if (options.abstain && !isAccuracy)
    throw new InputError(
      `${option('abstain')} finds the rows on which a rule is accurate. Give it with ${option('accuracy')}, and no other target.`,
    );
  if (targets.length === 0) return learningRun(inputs, options, undefined, ({ learning }) => learningCourse(learning));
  const kind = options.abstain ? 'band' : isAccuracy ? 'rule' : 'operating-point';
  return learningRun(inputs, options, kind, (certification) => {
    const [cost, { budget = Infinity }] = [certification.leastCost(), options];
    if (budget < cost.fewestLabels && certification.latest === undefined) refuseBudget(budget, cost);
    const spare = inputs.dataset.setAside?.filter((part) => part === 1).length ?? Infinity;
    if (spare < cost.fewestLabels)
      throw new InputError(
        `${cost.sentence} Only ${counted(spare, 'row')} of this table can be set aside for that. Use a larger table, or leave out ${option('population')}.`,
      );
    return planned(CERTIFIED_RULE, options)(certification);
  });
}

export function labelRun<Of>(
  inputs: RunInputs<Of>,
  options: LabelOptions & Pick<LearnerOptions, 'onStage'>,
): Run<Of, LabelResult> {
  if (targetsFrom(options).length === 0)
    throw new InputError(
      `Say how good the labels must be: ${option('accuracy')}, such as 0.95, or ${option('recall')} or ${option('precision')} with ${option('positive')}.`,
    );
  return learningRun(inputs, options, 'table', planned(LABELLED_TABLE, options));
}

export function countRun<Of>(inputs: RunInputs<Of>, options: CountOptions): Run<Of, CountResult> {
  const { budget, more, within } = options;
  const usual = (budget ?? more ?? within) === undefined && { budget: USUAL_BUDGET.count };
  return learningRun(
    inputs,
    { ...options, ...usual },
    'shares',
    (certification) => new CountCourse(certification, within),
  );
}
