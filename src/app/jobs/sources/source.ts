import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Answerer, conduct } from '../../../api/conduct.ts';
import { option } from '../../../base/messages.ts';
import { counted, quoted } from '../../../base/wording.ts';
import type { Terms } from '../../../data/journal/answer-log.ts';
import type { OpenedLog } from '../../../data/journal/answer-policy.ts';
import type { Question } from '../../../interview/interview.ts';
import type { Run } from '../../../interview/question-loop.ts';
import type { Skip } from '../../../interview/skip.ts';
import type { LlmUsage } from '../../../io/services/llm.ts';
import { classKey } from '../../../rule/class-spelling.ts';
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

/** Even among hundreds of classes, one is likely to come twice in so many answers. */
const SUSPECT_RUN = 30;

/** Gives a function that hears each answer, and warns once a run of them has shown only new classes. */
function watchForFreeText({ interview, plan }: FileInterview, host: Host): (index: number, label: string) => void {
  const [known, heard] = [new Set(interview.progress().classes.map(classKey)), new Set<number>()];
  let run = 0;
  return (index, label) => {
    // A recheck repeats an answer, whatever the source.
    if (heard.size === heard.add(index).size) return;
    const before = known.size;
    for (const name of plan.log.scheme.partsOf(label)) known.add(classKey(name));
    run = known.size > before ? run + 1 : 0;
    if (run === SUSPECT_RUN)
      host.warn([
        `${SUSPECT_RUN} answers in a row have each been a new class, such as ${quoted(label)}. If the source gives keys or free text, stop and mend it. If those are classes, name them in ${option('classes')}.`,
      ]);
  };
}

export function answerAll(
  fileInterview: FileInterview,
  labeller: Labeller,
  concurrency: number | undefined,
  host: Host,
): Promise<void> {
  const { interview, plan } = fileInterview;
  const hear = plan.matches ? undefined : watchForFreeText(fileInterview, host);
  const answerer: Labeller = async (row, question) => {
    host.progress(
      () => `Asking about ${plan.log.nameOf(question.index)}, after ${counted(interview.progress().asked, 'question')}`,
    );
    plan.onQuestion?.();
    // A source that never waits would otherwise keep a Ctrl-C from being heard.
    await nextTurn();
    const label = await labeller(row, question);
    if (typeof label === 'string') hear?.(question.index, label);
    return label;
  };
  return host.untilInterrupted((signal) => conduct(interview, answerer as Answerer<Row>, { concurrency, signal }));
}
