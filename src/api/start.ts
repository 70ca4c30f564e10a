// Puts together the parts of an interview that learns, for a dataset from any source. The options have been checked by their schema.

import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import { AttemptRegister } from '../certify/audit/attempt-register.ts';
import { positiveOf } from '../certify/audit/metrics.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { AnswerLog } from '../data/journal/answer-log.ts';
import { classChange } from '../data/journal/job-match.ts';
import type { RunRecord } from '../data/journal/record.ts';
import type { Agenda } from '../interview/agendas/agenda.ts';
import { CERTIFIED_RULE } from '../interview/agendas/certified-rule.ts';
import { CertifyAgenda } from '../interview/agendas/certify.ts';
import { CountAgenda, type CountResult } from '../interview/agendas/count.ts';
import { LABELLED_TABLE, type LabelResult } from '../interview/agendas/labelled-table.ts';
import { learnAgenda } from '../interview/agendas/learn.ts';
import { Certification } from '../interview/certification.ts';
import { spentBy } from '../interview/guess-knowledge.ts';
import { type Given, givenAnswers } from '../interview/knowledge.ts';
import { type Command, Learning, type LearningSetup } from '../interview/learning.ts';
import type { PlannerSetup } from '../interview/planner.ts';
import type { Run } from '../interview/question-loop.ts';
import type { Result } from '../interview/result.ts';
import { checkAskOnce, newClassWarnings } from '../interview/source-checks.ts';
import type { LearnerOptions } from '../learn/learner.ts';
import type { ClaimKind, Target } from '../rule/certificate.ts';
import { parseRule } from '../rule/rule-json.ts';
import { vectorSupplier } from './encoding.ts';
import { hintsFrom } from './hints.ts';
import { chooseMethod } from './methods.ts';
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
export interface RunInputs<Of> extends Pick<Run<Of, unknown>, 'source' | 'warnings' | 'rowAt'> {
  readonly dataset: Dataset;
  readonly log: AnswerLog;
  /** A hash of what the source reads its answers from, if that is known. */
  readonly salt?: string;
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
  dataset: Dataset,
  command: Command,
  options: InterviewOptions & Pick<LearnerOptions, 'beliefsFor'>,
  known: Pick<Given, 'source' | 'sought'>,
): LearningSetup {
  const method = chooseMethod(dataset, command, options);
  return {
    method,
    supplyVectors: vectorSupplier(dataset, options.embed),
    given: {
      ...known,
      answers: givenAnswers(dataset, options.seed ?? 0),
      classes: [
        ...new Set([...trimmed(options.classes), ...describedClasses(options), ...(dataset.declaredClasses ?? [])]),
      ],
      descriptions: options.descriptions,
      examples: options.examples,
      namedAt: -1,
      hints: method.takesHints ? hintsFrom(options, dataset.input) : undefined,
      guessing: method.takesGuesses
        ? { cells: dataset.guesses, mostClasses: method.twoClassesOnly ? 2 : Infinity }
        : undefined,
      keep: options.keep && parseRule(options.keep),
    },
  };
}

/** The learner of `learn`, which asks nothing. */
export function learningFrom(dataset: Dataset, options: LearnOptions & EncoderOptions): Learning {
  return new Learning(dataset, new AnswerLog(dataset), learningSetup(dataset, 'learn', options, { source: undefined }));
}

export function runOf<Of, Outcome>(
  { dataset, log, salt, ...inputs }: RunInputs<Of>,
  options: AuditOptions,
  makesClaim: boolean,
  partsOn: (register: AttemptRegister) => Pick<Run<Of, Outcome>, 'agenda' | 'given' | 'learning' | 'fetchVectors'>,
): Run<Of, Outcome> {
  const { seed = 0, recheck = 0, classes = [], askOnce } = options;
  if (askOnce) checkAskOnce(dataset, log, inputs.source);
  if (classes.length > 1) log.run = { ...log.run, classes: trimmed(classes) };
  const registerOn = (some: AnswerLog): AttemptRegister =>
    new AttemptRegister(dataset, some, { seed, ...(salt && { salt }) });
  const register = registerOn(log);
  return {
    ...inputs,
    ...partsOn(register),
    register,
    warnings: [...inputs.warnings, ...newClassWarnings(log, inputs.source, trimmed(classes))],
    askOnce,
    rechecks: makesClaim ? recheck : 0,
    agendaBefore: (place) => partsOn(registerOn(log.before(place))).agenda,
  };
}

/** A run that learns, and with a target audits too. */
function learningRun<Of, Outcome>(
  inputs: RunInputs<Of>,
  options: InterviewOptions,
  kind: ClaimKind,
  agendaOf: (certification: Certification, setup: PlannerSetup) => Agenda<Outcome>,
): Run<Of, Outcome> {
  const { dataset, log, source } = inputs;
  const { seed = 0, confidence = DEFAULT_CONFIDENCE, maxTokens, more, classes, form = 'rule', askOnce } = options;
  if (options.budget !== undefined && more !== undefined)
    throw new InputError(`Give ${option('budget')} or ${option('more')}, not both.`);
  const targets: Target[] = kind === 'shares' ? [{ metric: 'accuracy' }] : targetsFrom(options);
  if (targets.length > 0 && log.answersOf(source).size > 0 && classChange(dataset.journal, classes) === 'unrelated')
    throw new InputError(
      `The journal's answers are about other classes than ${listed(trimmed(classes).map(quoted))}, so they are to another question. Start another journal with ${option('journal')}.`,
    );
  const budget = more === undefined ? options.budget : spentBy(log, source) + more;
  // A person who starts again without naming the classes is offered the same ones, under the same keys.
  const offered = dataset.journal.findLast(
    (record): record is RunRecord => record.type === 'columns' && record.classes !== undefined,
  );
  const setup = learningSetup(
    dataset,
    'ask',
    {
      ...options,
      classes: classes ?? (source.kind === 'person' ? offered?.classes : undefined),
      beliefsFor: kind === 'shares' ? 'table' : targets.length > 0 ? kind : undefined,
    },
    { source, sought: positiveOf(targets) },
  );
  return runOf(inputs, options, targets.length > 0, (register) => {
    const learning = new Learning(dataset, register.log, setup);
    const certification = new Certification(learning, register, {
      kind,
      targets,
      confidence,
      source,
      maxTokens,
      form,
      askOnce,
    });
    return {
      learning,
      fetchVectors: () => learning.fetchVectors(),
      given: setup.given,
      agenda: agendaOf(certification, { seed, budget, insists: more !== undefined }),
    };
  });
}

export function askRun<Of>(inputs: RunInputs<Of>, options: InterviewOptions): Run<Of, Result> {
  const targets = targetsFrom(options);
  const isAccuracy = targets.length === 1 && targets[0].metric === 'accuracy';
  if (options.abstain && !isAccuracy)
    throw new InputError(
      `${option('abstain')} finds the rows on which a rule is accurate. Give it with ${option('accuracy')}, and no other target.`,
    );
  const kind = options.abstain ? 'band' : isAccuracy ? 'rule' : 'operating-point';
  return learningRun(inputs, options, kind, (certification, setup) =>
    targets.length === 0
      ? learnAgenda(certification.learning, setup.budget)
      : new CertifyAgenda(certification, CERTIFIED_RULE, setup),
  );
}

export function labelRun<Of>(inputs: RunInputs<Of>, options: LabelOptions): Run<Of, LabelResult> {
  if (targetsFrom(options).length === 0)
    throw new InputError(
      `Say how good the labels must be: ${option('accuracy')}, such as 0.95, or ${option('recall')} or ${option('precision')} with ${option('positive')}.`,
    );
  return learningRun(
    inputs,
    options,
    'table',
    (certification, setup) => new CertifyAgenda(certification, LABELLED_TABLE, setup),
  );
}

export function countRun<Of>(inputs: RunInputs<Of>, options: CountOptions): Run<Of, CountResult> {
  return learningRun(
    inputs,
    options,
    'shares',
    (certification, { budget }) => new CountAgenda(certification, budget, options.within),
  );
}
