import type { AuditResult } from '../interview/auditing.ts';
import type { Dataset } from '../interview/dataset.ts';
import type { Interview, Question } from '../interview/interview.ts';
import type { Result } from '../interview/result.ts';
import type { Row } from '../rule/rule.ts';

/** An interview about a file, with what a source may be shown of it. */
export class Sitting<Outcome extends Result | AuditResult = Result | AuditResult> {
  constructor(
    readonly interview: Interview<Row, Outcome>,
    readonly dataset: Dataset,
    private readonly shownColumns: readonly string[],
  ) {}

  /** A score would give the prediction away, so an audit hides it. */
  columnsFor({ reason }: Pick<Question, 'reason'>): readonly string[] {
    const { input } = this.dataset;
    return reason === 'audit' && 'score' in input
      ? this.shownColumns.filter((column) => column !== input.score)
      : this.shownColumns;
  }

  /** The rule that is being learned, unless there is none yet or it has to stay hidden. */
  resultSoFar(): Result | undefined {
    const { labelsKnown, isAuditing } = this.interview.progress();
    const outcome: Result | AuditResult | undefined =
      labelsKnown === 0 || isAuditing ? undefined : this.interview.result();
    return outcome && 'coverage' in outcome ? outcome : undefined;
  }
}
