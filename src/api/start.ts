// Puts an interview together, for a dataset from any source.

import { fileSubject, populationSubject } from '../audit/subject.ts';
import { InputError } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Agenda } from '../interview/agendas/agenda.ts';
import type { AuditResult } from '../interview/agendas/audit.ts';
import { AuditAgenda } from '../interview/agendas/audit.ts';
import { CertifyAgenda } from '../interview/agendas/certify.ts';
import type { LabelResult } from '../interview/agendas/label.ts';
import { LabelAgenda } from '../interview/agendas/label.ts';
import type { Command, LearnPlan } from '../interview/agendas/learn.ts';
import { LearnAgenda } from '../interview/agendas/learn.ts';
import { AgendaInterview } from '../interview/interview.ts';
import type { Result } from '../interview/result.ts';
import { AnswerLog } from '../journal/answer-log.ts';
import type { LearnerOptions } from '../learner/learner.ts';
import type { Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import { vectorSupplier } from './encoding.ts';
import { hintsFrom } from './hints.ts';
import { chooseMethod } from './methods.ts';
import type { EncoderOptions, LabelOptions } from './options.ts';
import {
  type AuditOptions,
  checkOptions,
  checkWholeNumber,
  type InterviewOptions,
  type LearnOptions,
  type SourceOptions,
} from './options.ts';
import { auditAims, DEFAULT_CONFIDENCE, targetsFrom } from './targets.ts';

function learnPlan(
  dataset: Dataset,
  log: AnswerLog,
  command: Command,
  options: InterviewOptions & Pick<LearnerOptions, 'outlookFor'>,
): LearnPlan {
  return {
    command,
    method: chooseMethod(dataset, command, options),
    supplyVectors: vectorSupplier(dataset, options.embed),
    keep: options.keep && parseRule(options.keep),
    seed: options.seed ?? 0,
    classes: [...new Set([...(options.classes ?? []).map((name) => name.trim()), ...(dataset.declaredClasses ?? [])])],
    hints: hintsFrom(options, dataset.input),
    budget: options.more === undefined ? options.budget : log.spent + options.more,
  };
}

/** The agenda of `learn`, which asks nothing. */
export function learningFrom(dataset: Dataset, options: LearnOptions & EncoderOptions): LearnAgenda {
  checkOptions(options);
  const log = new AnswerLog(dataset);
  return new LearnAgenda(dataset, log, learnPlan(dataset, log, 'learn', options));
}

function start<Of, Outcome>(
  dataset: Dataset,
  rowAt: (index: number) => Of,
  options: SourceOptions,
  plan: (log: AnswerLog) => Agenda<Outcome>,
): AgendaInterview<Of, Outcome> {
  checkOptions(options);
  const log = new AnswerLog(dataset, options.onRecord);
  return new AgendaInterview(plan(log), {
    log,
    source: options.source ?? 'person',
    input: dataset.input,
    rowCount: dataset.rowCount,
    rowAt,
  });
}

export function startInterview<Of>(
  dataset: Dataset,
  rowAt: (index: number) => Of,
  options: InterviewOptions,
): AgendaInterview<Of, Result> {
  const targets = targetsFrom(options);
  const { confidence = DEFAULT_CONFIDENCE, source = 'person', abstain = false } = options;
  if (abstain && (targets.length !== 1 || targets[0].metric !== 'accuracy'))
    throw new InputError(
      `${option('abstain')} finds the rows on which a rule is accurate. Give it with ${option('accuracy')}, and no other target.`,
    );
  return start<Of, Result>(dataset, rowAt, options, (log) => {
    const plan = learnPlan(dataset, log, 'ask', { ...options, outlookFor: abstain ? 'band' : undefined });
    if (targets.length === 0) return new LearnAgenda(dataset, log, plan);
    return new CertifyAgenda(dataset, log, {
      ...plan,
      targets,
      confidence,
      source,
      abstain,
      insists: options.more !== undefined,
    });
  });
}

export function startLabelling<Of>(
  dataset: Dataset,
  rowAt: (index: number) => Of,
  options: LabelOptions,
): AgendaInterview<Of, LabelResult> {
  const targets = targetsFrom(options);
  const { confidence = DEFAULT_CONFIDENCE, source = 'person' } = options;
  if (targets.length === 0)
    throw new InputError(
      `Say how good the labels must be: ${option('accuracy')}, such as 0.95, or ${option('recall')} or ${option('precision')} with ${option('positive')}.`,
    );
  return start(dataset, rowAt, options, (log) => {
    const plan = learnPlan(dataset, log, 'ask', { ...options, outlookFor: 'table' });
    return new LabelAgenda(dataset, log, { ...plan, targets, confidence, source });
  });
}

export function startAudit<Of>(
  rule: Rule,
  dataset: Dataset,
  rowAt: (index: number) => Of,
  options: AuditOptions,
): AgendaInterview<Of, AuditResult> {
  const {
    confidence = DEFAULT_CONFIDENCE,
    abstain = false,
    source = 'person',
    seed = 0,
    classes = [],
    budget,
  } = options;
  checkWholeNumber('budget', budget, 1);
  return start(dataset, rowAt, options, (log) => {
    const subject = options.population
      ? populationSubject(dataset, source, rule, log)
      : fileSubject(dataset, source, rule);
    const terms = { aims: auditAims(rule, subject, options), confidence, abstain, ...subject };
    return new AuditAgenda(rule, dataset, log, { terms, seed, classes, budget });
  });
}
