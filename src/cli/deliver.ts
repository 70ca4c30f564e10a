import { describeResult } from '../api/describe-result.ts';
import { counted, wholeNumber } from '../common/wording.ts';
import type { Result } from '../interview/result.ts';
import type { Certificate } from '../rule/certificate.ts';
import type { changesOn } from './changes.ts';
import { writeDoubts } from './doubts-file.ts';
import { EXIT } from './exit-status.ts';
import { print, printJson, warn } from './output.ts';
import { RuleSaver } from './rule-saver.ts';

export interface OutputFlags {
  readonly out: string;
  readonly journal?: string;
  readonly doubts?: string;
  readonly json?: boolean;
}

const TOKENS_PRINTED = 120;
export const DOUBTS_IN_JSON = 100;

const STOPS: Record<string, string> = {
  budget: 'The budget is spent; --more N asks for more.',
  'pool-exhausted': 'The pool ran out: no row is left that would teach anything new.',
  'stopping-rule': "The method's stopping rule passed, which is no certificate.",
  'out-of-reach': 'The target looks out of reach.',
  stopped: 'Run the same command to go on.',
};

/** Saves the rule and prints the result. */
export async function deliver(
  result: Result,
  flags: OutputFlags,
  journalPath: string | undefined,
  saver: RuleSaver = new RuleSaver(flags.out),
  changes?: ReturnType<typeof changesOn>,
): Promise<void> {
  const { rule, labelsKnown, stopReason, coverage } = result;
  await saver.save(rule);
  if (flags.doubts !== undefined) await writeDoubts(flags.doubts, rule, result.doubts);
  const warnings = [...new Set([...result.warnings, ...saver.warnings])];
  if (flags.json) {
    printJson({
      ...result,
      doubts: result.doubts.slice(0, DOUBTS_IN_JSON),
      changedRows: changes?.changedRows,
      warnings,
      out: flags.out,
      journal: journalPath,
    });
  } else {
    const tokensPerClass = Math.max(8, Math.floor(TOKENS_PRINTED / coverage.classes.length));
    const isCut = rule.kind === 'tokens' && rule.classes.some(({ tokens }) => tokens.length > tokensPerClass);
    const lines = [
      `Learned from ${counted(labelsKnown, 'label')} and ${counted(coverage.rows, 'row')}. ${STOPS[stopReason] ?? ''}`,
      result.skips && stopReason !== 'labels-read'
        ? `Of the ${counted(result.labelsUsed, 'row')} asked, ${wholeNumber(result.skips)} ${result.skips === 1 ? 'was' : 'were'} skipped.`
        : '',
      `Saved the rule in ${flags.out}.${journalPath ? ` The answers are in ${journalPath}.` : ''}`,
      isCut ? `fewlabel show ${flags.out} lists every token.` : '',
      flags.doubts === undefined ? '' : `Wrote ${counted(result.doubts.length, 'doubted label')} to ${flags.doubts}.`,
      changes ? `Against the rule before. ${changes.summary}` : '',
    ].filter(Boolean);
    const width = Math.min(process.stdout.columns || 100, 120);
    print(
      `${describeResult(result, { tokensPerClass, width })}\n\n${lines
        .map((line) => line.trim())
        .join('\n')
        .trim()}`,
    );
  }
  warn(warnings);
  setExitStatus(result.certificate);
}

export function setExitStatus(certificate: Certificate | undefined): void {
  if (certificate?.verdict !== undefined && certificate.verdict !== 'met') process.exitCode = EXIT.notCertified;
}
