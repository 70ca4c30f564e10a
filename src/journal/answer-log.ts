import type { Input } from '../rule/rule.ts';
import { formatFor, tokenKey } from '../rule/rule.ts';
import type {
  AnswerRecord,
  AttemptRecord,
  CloseRecord,
  ColumnsRecord,
  HintRecord,
  JournalRecord,
  RenameRecord,
} from './record.ts';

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
  /** Every class that an answer or a hint has named, in order of first mention. A renamed one keeps its place. */
  readonly mentioned: string[] = [];
  /** The renamings in force, in order, each with the answers and hints that it changed. */
  private readonly renamings: {
    readonly record: RenameRecord;
    readonly answers: Map<number, Entry>;
    readonly hints: Map<string, HintRecord>;
    readonly mentioned: readonly string[];
  }[] = [];
  private standing: Entry[] = [];
  /** Whether anyone else holds that list, so that it must be copied before a change. */
  private isShared = false;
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
    this.isShared = true;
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

  /** What a class that the table or the options name is now called. */
  renamed(label: string): string {
    return this.renamings.reduce((name, { record }) => (record.from.includes(name) ? record.to : name), label);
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
    if (record.type === 'rename') this.rename(record);
    if (record.type === 'undo-rename') this.undoRenaming();
    if (record.type === 'close') this.close(record, at);
    if (record.type === 'answer' && row !== undefined) this.insert({ row, record, at });
    if (record.type === 'undo' && row !== undefined) this.remove(row, record.source);
  }

  private noteHint(record: HintRecord): void {
    this.hints.set(tokenKey(record.token), record);
    // What was cached for the old list of answers no longer holds.
    this.ownList();
    this.mention(record.label);
  }

  private ownList(): Entry[] {
    if (this.isShared) this.standing = [...this.standing];
    this.isShared = false;
    return this.standing;
  }

  private mention(label: string | null): void {
    if (label !== null && !this.mentioned.includes(label)) this.mentioned.push(label);
  }

  /** To an audit, this is a correction of each answer that it changes. */
  private rename(record: RenameRecord): void {
    const { from, to } = record;
    const isRenamed = (label: string | null): boolean => label !== null && from.includes(label);
    const answers = new Map(
      this.standing.filter((entry) => isRenamed(entry.record.label)).map((entry) => [entry.at, entry]),
    );
    const hints = new Map([...this.hints].filter(([, hint]) => isRenamed(hint.label)));
    this.renamings.push({ record, answers, hints, mentioned: [...this.mentioned] });
    this.standing = this.standing.map((entry) =>
      answers.has(entry.at) ? { ...entry, record: { ...entry.record, label: to } } : entry,
    );
    for (const [key, hint] of hints) this.hints.set(key, { ...hint, label: to });
    const place = this.mentioned.findIndex(isRenamed);
    if (place >= 0 && !this.mentioned.includes(to)) this.mentioned[place] = to;
    this.revision++;
  }

  private undoRenaming(): void {
    const { answers, hints = [], mentioned = [] } = this.renamings.pop() ?? {};
    this.standing = this.standing.map((entry) => answers?.get(entry.at) ?? entry);
    for (const [key, hint] of hints) this.hints.set(key, hint);
    this.mentioned.splice(0, mentioned.length, ...mentioned);
    this.revision++;
  }

  /** The mistakes that one attempt shows may be another's too, so closing one makes the answers of all final. */
  private close({ attempt: id, abandoned = false, surprise }: CloseRecord, at: number): void {
    for (const attempt of this.attempts) {
      const isOwn = attempt.record.id === id;
      const hasSecrets = this.standing.some(
        (entry) => entry.record.attempt === attempt.record.id && this.isSecret(entry),
      );
      if (!isOwn && !hasSecrets && attempt.closedAt !== undefined) continue;
      attempt.closings.push(this.entries);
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
    this.ownList().splice(place, 0, entry);
    this.mention(entry.record.label);
    this.count(entry.row, source, 1);
  }

  private remove(row: number, source: string): void {
    const place = this.standing.findLastIndex((entry) => entry.row === row && entry.record.source === source);
    if (place < 0) return;
    this.ownList().splice(place, 1);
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
