import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Answerer, conduct } from '../../../api/conduct.ts';
import { counted } from '../../../base/wording.ts';
import type { Terms } from '../../../data/journal/answer-log.ts';
import type { OpenedLog } from '../../../data/journal/answer-policy.ts';
import type { Question } from '../../../interview/interview.ts';
import type { Run } from '../../../interview/question-loop.ts';
import type { Skip } from '../../../interview/skip.ts';
import type { LlmUsage } from '../../../io/services/llm.ts';
import type { Row } from '../../../rule/rule.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import type { Host } from '../host.ts';
import type { Loaded, Purpose } from '../load.ts';

/** Where a job's answers come from. */
export interface AnswerSource {
  readonly isPerson?: boolean;
  readonly shows: Purpose['shows'];
  /** How many answered rows it is asked about again, unless the options say. */
  readonly rechecks: number;
  /** Opens the journal under the name that it has there. */
  identify(open: (who: Terms) => OpenedLog, loaded: Loaded, mayAudit: boolean): Promise<OpenedLog>;
  /** Answers until the interview ends or is interrupted. It resolves to any fields that it adds to the job's result. */
  answer(fileInterview: FileInterview, run: Run<Row, unknown>): Promise<{ readonly llm?: LlmUsage } | undefined>;
}

/** So many rechecks show a program that differs from itself on a tenth of the rows, 19 times in 20. */
export const PROGRAM_RECHECKS = 30;

export type Labeller = (row: Row, question: Pick<Question, 'index'>) => Promise<string | Skip | undefined>;

export function answerAll(
  { interview, plan }: FileInterview,
  labeller: Labeller,
  concurrency: number | undefined,
  host: Host,
): Promise<void> {
  const answerer: Labeller = async (row, question) => {
    host.progress(
      () => `Asking about ${plan.log.nameOf(question.index)}, after ${counted(interview.progress().asked, 'question')}`,
    );
    plan.onQuestion?.();
    // A source that never waits would otherwise keep a Ctrl-C from being heard.
    await nextTurn();
    return labeller(row, question);
  };
  return host.untilInterrupted((signal) => conduct(interview, answerer as Answerer<Row>, { concurrency, signal }));
}
