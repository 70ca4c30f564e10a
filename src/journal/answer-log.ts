import type { Input } from '../rule/rule.ts';
import { formatFor, tokenKey } from '../rule/rule.ts';
import type { AnswerRecord, AttemptRecord, CloseRecord, ColumnsRecord, HintRecord, JournalRecord } from './record.ts';

/** An answer that stands, with its row in the pool. */
export interface Entry {
  readonly row: number;
  readonly record: AnswerRecord;
  /** The place of its record in the journal. */
  readonly at: number;
}

export interface AttemptState {
  readonly record: AttemptRecord;
  readonly at: number;
  /** The answers that stood each time it closed. What they say is final for this attempt. */
  readonly closings: (readonly Entry[])[];
  closedAt?: number;
  isAbandoned: boolean;
  surprise?: number;
}

/** A table, with the records of its journal matched to its rows. */
export interface JournalledTable {
  readonly input: Input;
  /** The rows of the table itself. */
  readonly rowCount: number;
  readonly journal: readonly JournalRecord[];
  readonly rowOfRecord: ReadonlyMap<JournalRecord, number>;
  readonly identities: { readonly columns: readonly string[]; idOf(row: number): string };
  /** The classes as they were declared, now or earlier, if some would otherwise pass for spellings of one. */
  readonly declaredClasses: readonly string[] | undefined;
  readonly encoder?: string;
  inputCellsOf(row: number): readonly string[];
}

export type SaveRecord = (record: JournalRecord) => void | Promise<void>;

/** The journal, replayed. A change takes effect only once its record has been saved. */
export class AnswerLog {
  readonly attempts: AttemptState[] = [];
  /** The latest record for each token, by its key. */
  readonly hints = new Map<string, HintRecord>();
  /** Goes up when an answer is taken back or corrected, as against added. */
  revision = 0;
  /** The records so far. */
  length = 0;
  private standing: Entry[] = [];
  /** How many answers stand for each row and source. */
  private readonly counts = new Map<string, number>();
  private latestColumns: ColumnsRecord | undefined;

  constructor(
    private readonly table: JournalledTable,
    private readonly save: SaveRecord = () => {},
  ) {
    for (const record of table.journal) this.replay(record, table.rowOfRecord.get(record));
  }

  /** In the order asked. The list is replaced, never changed, so it can key a cache. */
  get entries(): readonly Entry[] {
    return this.standing;
  }

  /** The rows that were put to a source, skips included. A correction costs nothing more. */
  get spent(): number {
    return this.counts.size;
  }

  /** Whether an answer belongs to an attempt that has not closed since, and so must not be judged in view of the source. */
  isSecret({ record, at }: Entry): boolean {
    if (record.attempt === undefined) return false;
    return at > (this.attempts.find((attempt) => attempt.record.id === record.attempt)?.closedAt ?? 0);
  }

  async add(row: number, answer: Omit<AnswerRecord, 'type' | 'row' | 'cells'>): Promise<void> {
    await this.append({ type: 'answer', row: this.idOf(row), ...answer, cells: this.table.inputCellsOf(row) }, row);
  }

  async takeBack({ row, record }: Entry): Promise<void> {
    await this.append({ type: 'undo', row: this.idOf(row), source: record.source }, row);
  }

  async append(record: JournalRecord, row?: number): Promise<void> {
    const { input, identities, declaredClasses, encoder } = this.table;
    if (this.length === 0)
      await this.commit({ type: 'header', format: encoder === undefined ? formatFor(input) : 2, input });
    const { columns } = identities;
    const keyOf = (some?: Omit<ColumnsRecord, 'type'>): string =>
      JSON.stringify([some?.columns, some?.declaredClasses, some?.encoder]);
    if (keyOf(this.latestColumns) !== keyOf({ columns, declaredClasses, encoder }))
      await this.commit({
        type: 'columns',
        columns,
        ...(declaredClasses && { declaredClasses }),
        ...(encoder && { encoder }),
      });
    await this.commit(record, row);
  }

  private idOf(row: number): string {
    const earlier = row < this.table.rowCount ? undefined : this.standing.find((entry) => entry.row === row);
    return earlier?.record.row ?? this.table.identities.idOf(row);
  }

  private async commit(record: JournalRecord, row?: number): Promise<void> {
    await this.save(record);
    this.replay(record, row);
  }

  private replay(record: JournalRecord, row: number | undefined): void {
    const at = this.length++;
    if (record.type === 'columns') this.latestColumns = record;
    if (record.type === 'attempt') this.attempts.push({ record, at, closings: [], isAbandoned: false });
    if (record.type === 'hint') this.noteHint(record);
    if (record.type === 'close') this.close(record, at);
    if (record.type === 'answer' && row !== undefined) this.insert({ row, record, at });
    if (record.type === 'undo' && row !== undefined) this.remove(row, record.source);
  }

  private noteHint(record: HintRecord): void {
    this.hints.set(tokenKey(record.token), record);
    // What was cached for the old list of answers no longer holds.
    this.standing = [...this.standing];
  }

  /** The mistakes that one attempt shows may be another's too, so closing one makes the answers of all final. */
  private close({ attempt: id, abandoned = false, surprise }: CloseRecord, at: number): void {
    for (const attempt of this.attempts) {
      const isOwn = attempt.record.id === id;
      const hasSecrets = this.standing.some(
        (entry) => entry.record.attempt === attempt.record.id && this.isSecret(entry),
      );
      if (!isOwn && !hasSecrets && attempt.closedAt !== undefined) continue;
      attempt.closings.push(this.standing);
      attempt.closedAt = at;
      attempt.isAbandoned ||= isOwn && abandoned;
      if (isOwn) attempt.surprise ??= surprise;
    }
  }

  /** The answers of a batch arrive in any order, and are kept in the order in which they were asked. */
  private insert(entry: Entry): void {
    const { batch, source } = entry.record;
    const isAskedLater = ({ record }: Entry): boolean =>
      batch !== undefined && record.batch?.after === batch.after && record.batch.slot > batch.slot;
    let place = this.standing.length;
    while (place > 0 && isAskedLater(this.standing[place - 1])) place--;
    this.standing = this.standing.toSpliced(place, 0, entry);
    this.count(entry.row, source, 1);
  }

  private remove(row: number, source: string): void {
    const place = this.standing.findLastIndex((entry) => entry.row === row && entry.record.source === source);
    if (place < 0) return;
    this.standing = this.standing.toSpliced(place, 1);
    this.count(row, source, -1);
  }

  private count(row: number, source: string, change: number): void {
    const key = `${row} ${source}`;
    const before = this.counts.get(key) ?? 0;
    if (before > 0) this.revision++;
    if (before + change > 0) this.counts.set(key, before + change);
    else this.counts.delete(key);
  }
}
