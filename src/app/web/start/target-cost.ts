import { DEFAULT_CONFIDENCE } from '../../../api/options.ts';
import { counted, wholeNumber } from '../../../base/wording.ts';
import { attemptDelta } from '../../../certify/audit/account.ts';
import { fewestDraws, ShareTest } from '../../../certify/audit/betting.ts';
import { BOLD_BETS } from '../../../certify/planning/bets.ts';
import type { JobRequest } from './protocol.ts';

/** The draws that an audit takes if the share of misses is half of what its target allows. */
function usualDraws(test: ShareTest, rows: number): number {
  while (!test.passed && test.draws < rows)
    test.add(test.misses + 0.5 <= ((test.draws + 1) * (1 - test.target)) / 2 ? 0 : 1);
  return test.draws;
}

/** What a job is likely to cost, as far as that can be said before any answer. */
export function costSentence({ job, options }: JobRequest, rows: number): string {
  const {
    accuracy,
    precision,
    recall,
    within,
    confidence = DEFAULT_CONFIDENCE,
  } = options as Record<string, number | undefined>;
  if (within !== undefined) {
    // These fit counts of five public tables of text, each to within 3, 5 and 10 points.
    const [easy, hard] = [10 / within, 200 + 2 / within ** 2].map((count) =>
      wholeNumber(Math.min(rows, Number(count.toPrecision(2)))),
    );
    return `That takes from about ${easy} answers, if the classes are easy to learn, to about ${hard} if they are hard.`;
  }
  const level = Math.max(accuracy ?? 0, precision ?? 0, recall ?? 0);
  if (level === 0) return 'With no target there is no certificate, and you stop when you like.';
  const design = { delta: attemptDelta(1, confidence), bets: BOLD_BETS, rows };
  const [fewest, usual] = [fewestDraws(level, design), usualDraws(new ShareTest(level, design), rows)];
  const teaching =
    job === 'audit' ? '' : ' Teaching comes before that, and a forecast of the whole follows your first answers.';
  const rare = job !== 'match' && (precision ?? recall) ? ' A rare class takes many times more.' : '';
  return `The check takes about ${counted(fewest, 'answer')} if it finds no mistake, and about ${wholeNumber(usual)} if it finds half as many as the target allows.${rare}${teaching}`;
}
