export type { Answerer } from './api/conduct.ts';
export { describeResult } from './api/describe-result.ts';
export type { Embed } from './api/encoding.ts';
export {
  ask,
  audit,
  compare,
  count,
  createAudit,
  createInterview,
  createLabelling,
  label,
  learn,
} from './api/from-rows.ts';
export { report, verify } from './api/hand-over.ts';
export { deduplicate, type MatchAnswerer, match } from './api/match-rows.ts';
export type {
  AskOptions,
  AuditOptions,
  CompareOptions,
  CountOptions,
  InterviewOptions,
  LabelOptions,
  LearnOptions,
  MatchOptions,
  ReportOptions,
  VerifyOptions,
} from './api/options.ts';
export { type Explanation, predict } from './api/predict.ts';
export { check, diff } from './api/upkeep.ts';
export type { Verification } from './api/verify/verify.ts';
export { InputError } from './base/messages.ts';
export type { ClassFinding } from './certify/audit/findings.ts';
export type { Share } from './certify/claims/shares.ts';
export type { Contradiction } from './data/dataset/pool-predictions.ts';
export type { CheckResult } from './data/drift/shift-watch.ts';
export type { JournalRecord } from './data/journal/record.ts';
export type { AuditResult, GuessAuditResult } from './interview/courses/audit.ts';
export type { Comparison } from './interview/courses/comparison.ts';
export type { CountResult } from './interview/courses/count.ts';
export type { LabelResult } from './interview/courses/labelled-table.ts';
export type { Interview, Label, Progress, Question } from './interview/interview.ts';
export type { MatchExplanation, MatchedPair, MatchResult } from './interview/matching/match-result.ts';
export type { Doubt, Result } from './interview/result.ts';
export type { Estimate } from './learn/estimate.ts';
export type { Certificate, Claim } from './rule/certificate.ts';
export type { Coverage } from './rule/coverage.ts';
export { describeRule } from './rule/describe.ts';
export { describeCertificate } from './rule/describe-certificate.ts';
export type { RuleDiff } from './rule/diff.ts';
export { type ExportOptions, exportRule } from './rule/export/export-rule.ts';
export { formatMatcher, type Matcher, parseMatcher } from './rule/matcher/matcher.ts';
export type { CutoffRule, Model, Row, Rule, Token, TokenRule } from './rule/rule.ts';
export { formatRule, parseRule } from './rule/rule-json.ts';
