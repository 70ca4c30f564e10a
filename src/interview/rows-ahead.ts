import type { AnswerLog } from '../data/journal/answer-log.ts';
import type { RowRequest } from '../learn/learner.ts';

/** Questions that are already decided. Deciding again would give the same ones, and take longer with each answer. */
export class RowsAhead {
  private readonly revision: number;
  private readTo: number;
  private done = 0;

  constructor(
    private readonly log: AnswerLog,
    private readonly requests: readonly RowRequest[],
  ) {
    [this.revision, this.readTo] = [log.revision, log.records.length];
  }

  /** There are none once the journal holds anything but labels for those that came before. */
  next(count: number): RowRequest[] {
    const { log, requests } = this;
    const records = log.records.slice(this.readTo).filter(({ record }) => record.type !== 'recheck');
    const due = new Set(requests.slice(this.done, this.done + records.length).map(({ row }) => row));
    const isAsPlanned = records.every(
      ({ record, row }) => record.type === 'answer' && record.label !== null && due.has(row as number),
    );
    this.done = isAsPlanned && log.revision === this.revision ? this.done + records.length : requests.length;
    this.readTo = log.records.length;
    return requests.slice(this.done, this.done + count);
  }
}
