// Puts an interview together, for a dataset from any source.

import type { Dataset } from '../dataset/dataset.ts';
import type { Agenda } from '../interview/agendas/agenda.ts';
import { Auditing, type AuditResult } from '../interview/agendas/audit.ts';
import { Certifying } from '../interview/agendas/certify.ts';
import { Learning } from '../interview/agendas/learn.ts';
import { AgendaInterview } from '../interview/interview.ts';
import type { Result } from '../interview/result.ts';
import { AnswerLog } from '../journal/answer-log.ts';
import type { Rule } from '../rule/rule.ts';
import {
  type AuditOptions,
  checkOptions,
  type InterviewOptions,
  type LearnOptions,
  type SourceOptions,
} from './options.ts';
import { targetsFrom } from './targets.ts';

export function learnFrom(dataset: Dataset, options: LearnOptions): Result {
  checkOptions(options);
  return new Learning(dataset, new AnswerLog(dataset), options, 'learn').outcome();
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
  return start<Of, Result>(dataset, rowAt, options, (log) =>
    targets.length > 0 ? new Certifying(targets, dataset, log, options) : new Learning(dataset, log, options, 'ask'),
  );
}

export function startAudit<Of>(
  rule: Rule,
  dataset: Dataset,
  rowAt: (index: number) => Of,
  options: AuditOptions,
): AgendaInterview<Of, AuditResult> {
  return start(dataset, rowAt, options, (log) => new Auditing(rule, dataset, log, options));
}
