import type { AnswerRecord, JournalRecord } from '../learner/journal-record.ts';
import type { Dataset } from './dataset.ts';

/** An answer that stands, with its row in the pool. */
export interface Entry {
  readonly row: number;
  readonly record: AnswerRecord;
}

export type SaveRecord = (record: JournalRecord) => void | Promise<void>;

/** The journal, replayed. A change takes effect only once its record has been saved. */
export class AnswerLog {
  private standing: Entry[] = [];
  private hasHeader = false;
  /** The columns that the latest `columns` record names, as JSON. */
  private identifiedBy: string | undefined;

  constructor(
    private readonly dataset: Dataset,
    private readonly save: SaveRecord = () => {},
  ) {
    for (const record of dataset.journal) this.replay(record, dataset.rowOfRecord.get(record));
  }

  /** In the order given. The list is replaced, never changed, so it can key a cache. */
  get entries(): readonly Entry[] {
    return this.standing;
  }

  /** The rows that were put to a source, skips included. A correction costs nothing more. */
  get spent(): number {
    return new Set(this.standing.map(({ row, record }) => `${row} ${record.source}`)).size;
  }

  async add(row: number, answer: Pick<AnswerRecord, 'label' | 'source' | 'reason'>): Promise<void> {
    const cells = this.dataset.inputCellsOf(row);
    await this.append({ type: 'answer', row: this.idOf(row), ...answer, cells }, row);
  }

  async takeBack(row: number): Promise<void> {
    await this.append({ type: 'undo', row: this.idOf(row) }, row);
  }

  private idOf(row: number): string {
    const earlier = row < this.dataset.rowCount ? undefined : this.standing.find((entry) => entry.row === row);
    return earlier?.record.row ?? this.dataset.identities.idOf(row);
  }

  private async append(record: JournalRecord, row?: number): Promise<void> {
    const { input, identities } = this.dataset;
    if (!this.hasHeader) await this.commit({ type: 'header', format: 1, input });
    const { columns } = identities;
    if (this.identifiedBy !== JSON.stringify(columns)) await this.commit({ type: 'columns', columns });
    await this.commit(record, row);
  }

  private async commit(record: JournalRecord, row?: number): Promise<void> {
    await this.save(record);
    this.replay(record, row);
  }

  private replay(record: JournalRecord, row: number | undefined): void {
    if (record.type === 'header') this.hasHeader = true;
    if (record.type === 'columns') this.identifiedBy = JSON.stringify(record.columns);
    if (row === undefined) return;
    if (record.type === 'answer') this.standing = [...this.standing, { row, record }];
    if (record.type === 'undo') {
      const latest = this.standing.findLast((entry) => entry.row === row);
      this.standing = this.standing.filter((entry) => entry !== latest);
    }
  }
}
