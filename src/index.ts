export type { Answerer } from './api/conduct.ts';
export { describeResult } from './api/describe-result.ts';
export type { Embed } from './api/encoding.ts';
export {
  type AskOptions,
  ask,
  audit,
  createAudit,
  createInterview,
  createLabelling,
  label,
  learn,
} from './api/from-rows.ts';
export type { AuditOptions, InterviewOptions, LabelOptions, LearnOptions } from './api/options.ts';
export { check, diff } from './api/upkeep.ts';
export type { ClassFinding } from './audit/findings.ts';
export { InputError } from './common/input-error.ts';
export type { Contradiction } from './dataset/pool-predictions.ts';
export type { CheckResult } from './drift/shift-watch.ts';
export { type ExportOptions, exportRule } from './export/export-rule.ts';
export type { AuditResult } from './interview/agendas/audit.ts';
export type { LabelResult } from './interview/agendas/label.ts';
export type { Interview, Label, Progress, Question } from './interview/interview.ts';
export type { Doubt, Result } from './interview/result.ts';
export type { JournalRecord } from './journal/record.ts';
export type { Certificate, Claim } from './rule/certificate.ts';
export type { Coverage } from './rule/coverage.ts';
export { describeRule } from './rule/describe.ts';
export { describeCertificate } from './rule/describe-certificate.ts';
export type { RuleDiff } from './rule/diff.ts';
export { type Explanation, predict } from './rule/predict.ts';
export type { CutoffRule, Row, Rule, Token, TokenRule } from './rule/rule.ts';
export { formatRule, parseRule } from './rule/rule-json.ts';
