import { resultTemplate } from '../../api/describe-result.ts';
import { option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import type { Result } from '../../interview/result.ts';
import { checkOutput, checkRuleOutput } from '../../io/files/paths.ts';
import type { RuleSaver } from '../../io/files/rule-saver.ts';
import { outputFormatOf } from '../../io/table/output/open-writer.ts';
import { summariseDiff } from '../../rule/describe-diff.ts';
import type { RuleDiff } from '../../rule/diff.ts';
import { kindOf } from '../../rule/kinds.ts';
import { writeDoubts } from './doubts-file.ts';
import { REISSUED } from './file-run.ts';
import { type Host, type Report, statusOf } from './host.ts';

/** What `learn` and `ask` give. */
export interface SavedResult extends Result {
  readonly out: string;
  readonly journal: string | undefined;
  /** How many rows get another class than from the rule that was replaced. */
  readonly changedRows?: number;
  /** Set if the certificate was earned in an earlier run. */
  readonly isReissued?: true;
}

export const DEFAULT_RULE_PATH = 'rule.json';
export const DOUBTS_IN_RESULT = 100;

const STOPS: Record<string, string> = {
  budget: `The budget is spent; ${option('more', 'N')} asks for more.`,
  'pool-exhausted': 'The pool ran out: no row is left that would teach anything new.',
  'stopping-rule': "The method's stopping rule passed, which is no certificate.",
  'out-of-reach': 'The target looks out of reach.',
  stopped: 'Run the same command to go on.',
};

/** Refuses, before any work is done, outputs that cannot be written or that would overwrite an input or each other. */
export function checkRuleFiles(
  file: string,
  written: { rule: string; journal?: string },
  doubts?: string,
  journal: string | undefined = written.journal,
): void {
  checkRuleOutput(written.rule, { 'input table': file, journal });
  if (written.journal !== undefined) checkOutput('journal', written.journal, { 'input table': file });
  if (doubts === undefined) return;
  outputFormatOf(doubts, 'doubts');
  checkOutput('doubts', doubts, { 'input table': file, journal, rule: written.rule });
}

/** Saves the rule and its doubts, and reports on them. */
export async function savedRuleReport(
  result: Omit<SavedResult, 'out' | 'journal'>,
  { journal, doubts }: { readonly journal: string | undefined; readonly doubts?: string },
  saver: RuleSaver,
  host: Host,
  changes?: RuleDiff,
): Promise<Report<SavedResult>> {
  const { rule, labelsKnown, labelsUsed, skips, stopReason, coverage } = result;
  await saver.save(rule);
  if (doubts !== undefined) await writeDoubts(doubts, rule, result.doubts, host);
  const [out, warnings] = [saver.path, [...new Set([...result.warnings, ...saver.warnings])]];
  const lines = [
    `Learned from ${counted(labelsKnown, 'label')}${result.guesses?.areUsed ? `, ${counted(result.guesses.rows, 'guess', 'guesses')}` : ''} and ${counted(coverage.rows, 'row')}. ${STOPS[stopReason] ?? ''}`.trim(),
    skips &&
      stopReason !== 'labels-read' &&
      `Of the ${counted(labelsUsed, 'row')} asked, ${counted(skips, 'was', 'were')} skipped.`,
    result.isReissued && REISSUED,
    `Saved the ${kindOf(rule).noun} in ${out}.${journal ? ` The answers are in ${journal}.` : ''}`,
    doubts && `Wrote ${counted(result.doubts.length, 'doubted label')} to ${doubts}.`,
    changes && `Against the rule before. ${summariseDiff(changes)}`,
  ];
  return {
    result: {
      ...result,
      doubts: result.doubts.slice(0, DOUBTS_IN_RESULT),
      changedRows: changes?.changedRows,
      warnings,
      out,
      journal,
    },
    prose: `${resultTemplate(result, { path: out, width: host.width })}\n\n${lines.filter(Boolean).join('\n')}`,
    warnings,
    status: statusOf(result.certificate),
  };
}
