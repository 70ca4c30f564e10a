import { classKey } from '../../rule/class-spelling.ts';
import { type LabelScheme, ONE_CLASS } from '../../rule/label-scheme.ts';
import { hasColumns, type Input, type Rule } from '../../rule/rule.ts';
import type { Source } from '../../rule/source.ts';
import { Opinions, type Ratings } from '../team/opinions.ts';
import { ClassNames } from './class-names.ts';
import type {
  AnswerRecord,
  AttemptRecord,
  CloseRecord,
  EditRecord,
  JournalRecord,
  KeepRecord,
  RecheckRecord,
  RenameRecord,
  RunRecord,
  TokenEdit,
} from './record.ts';

/** A record, with its place in the journal. */
export interface Placed<Record> {
  readonly record: Record;
  readonly at: number;
}

/** An answer that stands, with its row in the pool. */
export interface Entry<Record = AnswerRecord> extends Placed<Record> {
  readonly row: number;
}

export interface AttemptState extends Placed<AttemptRecord> {
  /** The answers that stood each time it closed. What they say is final for this attempt. */
  readonly closings: (readonly Entry[])[];
  /** What the members of its source had said at each of those times. */
  readonly ratings: Ratings[];
  closedAt?: number;
  isAbandoned: boolean;
  surprise?: number;
}

/** A table, with the records of its journal matched to its rows. */
export interface JournalledTable {
  readonly input: Input;
  /** The default is one class for each row. */
  readonly scheme?: LabelScheme;
  /** The rows of the table itself. */
  readonly rowCount: number;
  readonly journal: readonly JournalRecord[];
  readonly rowOfRecord: ReadonlyMap<JournalRecord, number>;
  readonly identities: { readonly columns: readonly string[]; idOf(row: number): string };
  /** Set if a source is asked about something other than single rows. Their indexes then stand where rows would. */
  readonly questions?: { readonly count: number; idOf(index: number): string; nameOf(index: number): string };
  /** The classes as they were declared, now or earlier, if some would otherwise pass for spellings of one. */
  readonly declaredClasses: readonly string[] | undefined;
  readonly encoder?: string;
  /** The column of keys, if rows are identified by one. */
  readonly id?: string;
  inputCellsOf(row: number): readonly string[];
  /** It is undefined unless the table has kept its rows. */
  hashOfCells?(row: number, columns: readonly string[]): string;
}

/** What a message calls the thing that was asked about, in the middle of a sentence. */
export const nameOfQuestion = ({ questions }: JournalledTable, index: number): string =>
  questions?.nameOf(index) ?? `row ${index + 1}`;

/** Who is asked what in a run. Each run writes this down, so that a later one can tell whether its answers still count. */
export interface Terms extends Omit<RunRecord, 'type' | 'columns' | 'id' | 'declaredClasses' | 'encoder'> {
  readonly source?: Source;
}

export type SaveRecord = (record: JournalRecord) => void | Promise<void>;

/**
 * The journal, replayed. It alone says which answer a row has, and what a class is called at each time. A change takes
 * effect only once its record has been saved.
 */
export class AnswerLog {
  readonly attempts: AttemptState[] = [];
  readonly rechecks: Entry<RecheckRecord>[] = [];
  /** Each token that an edit has named, in order. */
  readonly tokenEdits: Placed<TokenEdit>[] = [];
  /** The renamings that have not been taken back. */
  readonly renamings: Placed<RenameRecord>[] = [];
  /** The edits that can be undone, and the doubted answers that were kept, where those have not been taken back. */
  readonly edits: Placed<EditRecord>[] = [];
  readonly keeps: Entry<KeepRecord>[] = [];
  /** The places of the records that edit a rule: pins, renamings and their undoing. A saved rule counts those that it reflects. */
  readonly editPlaces: number[] = [];
  readonly records: { readonly record: JournalRecord; readonly row: number | undefined }[] = [];
  /** It goes up at each change that does more than add an answer. */
  revision = 0;
  private liveEntries: Entry[] = [];
  /** Whether anyone else holds that list, so that it must be copied before a change. */
  private isShared = false;
  /** How many answers stand for each source and row of the table. */
  private readonly rowsBySource = new Map<string, Map<number, number>>();
  private readonly teams = new Map<string, Opinions>();
  private latestRun: RunRecord | undefined;

  constructor(
    private readonly table: JournalledTable,
    private readonly save: SaveRecord = () => {},
    readonly terms: Terms = {},
  ) {
    for (const record of table.journal) this.replay(record, table.rowOfRecord.get(record));
  }

  /** The log as it stood before a place. It saves nothing. */
  before(place: number): AnswerLog {
    const earlier = new AnswerLog({ ...this.table, journal: [] }, undefined, this.terms);
    for (const { record, row } of this.records.slice(0, place)) earlier.replay(record, row);
    return earlier;
  }

  /** The answers in the order asked. The list is replaced at each change, so it can key a cache. */
  get entries(): readonly Entry[] {
    this.isShared = true;
    return this.liveEntries;
  }

  get input(): Input {
    return this.table.input;
  }

  get scheme(): LabelScheme {
    return this.table.scheme ?? ONE_CLASS;
  }

  /** Whether its answers hold their rows' input cells. They do not in a journal that was begun with no input. */
  get holdsCells(): boolean {
    const first = this.records[0]?.record;
    return hasColumns(first?.type === 'header' ? first.input : this.input);
  }

  /** The sources that have given an answer. */
  get sourceNames(): string[] {
    return [...this.rowsBySource.keys()];
  }

  /** The table's rows that a source has answered or skipped. A correction costs nothing more. */
  spentBy(name: string): number {
    return this.rowsBySource.get(name)?.size ?? 0;
  }

  hasAnswered({ name }: Pick<Source, 'name'>, row: number): boolean {
    return this.rowsBySource.get(name)?.has(row) ?? false;
  }

  /** What a source's members have said. The entries hold only the answers that follow from that for the source as a whole. */
  opinionsOf({ name }: Pick<Source, 'name'>): Opinions {
    if (!this.teams.has(name)) this.teams.set(name, new Opinions((opinion) => this.labelOf(opinion)));
    return this.teams.get(name) as Opinions;
  }

  ratingsOf(source: Pick<Source, 'name'>): Ratings {
    return this.opinionsOf(source).ratings((row) => this.isInTable(row));
  }

  /** A row that has left the table still teaches, and counts for nothing else. */
  isInTable(row: number): boolean {
    return row < (this.table.questions?.count ?? this.table.rowCount);
  }

  nameOf(row: number): string {
    return nameOfQuestion(this.table, row);
  }

  /** One source's latest answer for each row of the table, in the order in which it first answered them. */
  answersOf({ name }: Pick<Source, 'name'>, entries: readonly Entry[] = this.liveEntries): Map<number, Entry> {
    const latest = new Map<number, Entry>();
    for (const entry of entries)
      if (entry.record.source === name && this.isInTable(entry.row)) latest.set(entry.row, entry);
    return latest;
  }

  /** What a class that had this name at the place `since` is called at the place `until`. */
  renamed(name: string, since: number = -1, until: number = Infinity): string {
    return this.renamings.reduce(
      (current, { record: { from, to }, at }) =>
        at > since && at < until ? this.scheme.mapped(current, (one) => (from.includes(one) ? to : one)) : current,
      name,
    );
  }

  /** Whether a class that had this name at a place has since been merged with one of `others`, or with any that was answered. */
  isMerged(name: string, since: number, others: readonly string[]): boolean {
    const first = this.renamings.find(({ at }) => at > since)?.at;
    if (first === undefined) return false;
    const answered = this.liveEntries.flatMap((entry) => (entry.at < first ? (this.labelOf(entry, since) ?? []) : []));
    const names = new ClassNames(this.table.declaredClasses ?? [], [name]);
    const isJoined = (other: string): boolean =>
      names.nameOf(other) !== names.nameOf(name) && this.renamed(other, since) === this.renamed(name, since);
    return [...new Set([...others, ...answered].flatMap(this.scheme.partsOf))].some(isJoined);
  }

  /** Whether a class that had this name at a place has since been merged into another. */
  isAbsorbed(name: string, since: number): boolean {
    return this.renamings.some(
      ({ record, at }) => at > since && record.isMerge && record.from.includes(this.renamed(name, since, at)),
    );
  }

  /** The class of an answer, hint or pin, by the name that it has at a place. It is undefined for a skip. */
  labelOf({ record, at }: Placed<{ readonly label: string | null }>, until?: number): string | undefined {
    return record.label === null ? undefined : this.renamed(record.label, at, until);
  }

  /** The place up to which a saved rule reflects this journal's pins and renamings. */
  placeOf(rule: Rule | undefined): number {
    return this.editPlaces[(rule?.journalEdits ?? 0) - 1] ?? -1;
  }

  /** Whether an answer belongs to an attempt that has not closed since, and so must not be judged in view of the source. */
  isSecret({ record, at }: Entry): boolean {
    if (record.attempt === undefined) return false;
    return at > (this.attempts.find((attempt) => attempt.record.id === record.attempt)?.closedAt ?? 0);
  }

  /** Whether an attempt has been frozen or closed since an answer. */
  isFinal(answer: Placed<unknown>): boolean {
    return this.attempts.some(({ at, closedAt = at }) => answer.at < closedAt);
  }

  async add(row: number, answer: Omit<AnswerRecord, 'type' | 'row' | 'cells'>): Promise<void> {
    const cells = this.holdsCells ? this.table.inputCellsOf(row) : [];
    await this.append({ type: 'answer', ...this.about(row), ...answer, cells }, row);
  }

  async addRecheck(row: number, label: string | null, { name: source }: Source): Promise<void> {
    await this.append({ type: 'recheck', ...this.about(row), label, source }, row);
  }

  async addKeep(row: number, label: string | null): Promise<void> {
    await this.append({ type: 'keep', row: this.table.identities.idOf(row), label }, row);
  }

  /** Whether a person has looked again at a row that has this label, and kept it. */
  isKept(row: number | undefined, label: string): boolean {
    return this.keeps.some((keep) => keep.row === row && classKey(this.labelOf(keep) ?? '') === classKey(label));
  }

  async takeBack({ row, record }: Entry<AnswerRecord | RecheckRecord>): Promise<void> {
    await this.append(
      { type: 'undo', ...this.about(row), source: record.source, ...('by' in record && { by: record.by }) },
      row,
    );
  }

  async append(record: JournalRecord, row?: number): Promise<void> {
    const { input, identities, declaredClasses, encoder, id } = this.table;
    const { source: _, ...terms } = this.terms;
    if (this.records.length === 0)
      await this.commit({ type: 'header', format: this.scheme.journalFormat, input, ...this.scheme.mark });
    const run: RunRecord = {
      type: 'columns',
      columns: identities.columns,
      id,
      declaredClasses,
      encoder,
      ...terms,
    };
    const keyOf = (some?: object): string =>
      JSON.stringify(Object.fromEntries(Object.entries({ ...some, time: undefined }).sort()));
    if (keyOf(this.latestRun) !== keyOf(run)) await this.commit(run);
    await this.commit(record, row);
  }

  /** The shown columns whose cells a row's identity says nothing of. */
  get unidentified(): string[] {
    return this.terms.shown?.filter((column) => !this.table.identities.columns.includes(column)) ?? [];
  }

  private about(row: number): Pick<AnswerRecord, 'row' | 'shown'> {
    const { identities, questions = identities, hashOfCells } = this.table;
    const shown = this.unidentified.length > 0 ? hashOfCells?.(row, this.terms.shown ?? []) : undefined;
    return { row: questions.idOf(row), ...(shown && { shown }) };
  }

  private async commit(record: JournalRecord, row?: number): Promise<void> {
    await this.save(record);
    this.replay(record, row);
  }

  private replay(record: JournalRecord, row: number | undefined): void {
    const at = this.records.push({ record, row }) - 1;
    if (record.type === 'columns') this.latestRun = record;
    if (record.type === 'attempt') this.attempts.push({ record, at, closings: [], ratings: [], isAbandoned: false });
    if (record.type === 'close') this.close(record, at);
    if (record.type === 'answer' && row !== undefined && record.by === undefined) this.insert({ row, record, at });
    if (record.type === 'recheck' && row !== undefined) this.rechecks.push({ row, record, at });
    if (record.type === 'undo' && row !== undefined && record.by === undefined) this.remove(row, record.source);
    if (record.type === 'edit') {
      this.tokenEdits.push(...record.after.map((edit) => ({ record: edit, at })));
      if (record.before) this.edits.push({ record, at });
      if (record.isUndo) this.edits.pop();
    }
    if (record.type === 'keep' && row !== undefined) {
      const earlier = this.keeps.findLastIndex((keep) => keep.row === row);
      if (record.label !== null) this.keeps.push({ row, record, at });
      else if (earlier >= 0) this.keeps.splice(earlier, 1);
    }
    if (record.type === 'rename') this.renamings.push({ record, at });
    if (record.type === 'undo-rename') this.renamings.pop();
    for (const [source, opinions] of 'source' in record
      ? [[record.source, this.opinionsOf({ name: record.source })] as const]
      : this.teams)
      for (const changed of opinions.replay(record, row, at)) this.follow(source, changed, at);
    if (!['edit', 'rename', 'undo-rename'].includes(record.type)) return;
    if (record.type !== 'edit' || record.after.some(({ pin }) => pin !== undefined)) this.editPlaces.push(at);
    this.revision++;
    this.ownList();
  }

  /** Brings a source's answer for a row into line with its members'. A change comes last, as a correction does. */
  private follow(source: string, row: number, at: number): void {
    const verdict = this.opinionsOf({ name: source }).verdictOn(row);
    const isKnown = this.hasAnswered({ name: source }, row) || !this.isInTable(row);
    const own = isKnown ? this.liveEntries.filter((entry) => entry.row === row && entry.record.source === source) : [];
    const keyOf = (label: string | null | undefined): string => classKey(label ?? '');
    if (verdict === undefined) for (const _ of own) this.remove(row, source);
    else if (own.length === 0) this.insert({ row, at, record: verdict });
    else if (keyOf(this.labelOf(own[own.length - 1])) !== keyOf(verdict.label))
      this.insert({ row, at, record: { ...verdict, reason: 'correction', attempt: undefined } });
  }

  private ownList(): Entry[] {
    if (this.isShared) this.liveEntries = [...this.liveEntries];
    this.isShared = false;
    return this.liveEntries;
  }

  /** The mistakes that one attempt shows may be another's too, so closing one makes the answers of all final. */
  private close({ attempt: id, abandoned = false, surprise }: CloseRecord, at: number): void {
    for (const attempt of this.attempts) {
      const isOwn = attempt.record.id === id;
      const hasSecrets = this.liveEntries.some(
        (entry) => entry.record.attempt === attempt.record.id && this.isSecret(entry),
      );
      if (!isOwn && !hasSecrets && attempt.closedAt !== undefined) continue;
      attempt.closings.push(this.entries);
      attempt.ratings.push(this.ratingsOf({ name: attempt.record.source }));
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
    let place = this.liveEntries.length;
    while (place > 0 && isAskedLater(this.liveEntries[place - 1])) place--;
    this.ownList().splice(place, 0, entry);
    this.count(entry.row, source, 1);
  }

  private remove(row: number, source: string): void {
    const isNamed = (entry: Entry<AnswerRecord | RecheckRecord>): boolean =>
      entry.row === row && entry.record.source === source;
    const [place, recheck] = [this.liveEntries.findLastIndex(isNamed), this.rechecks.findLastIndex(isNamed)];
    if (place < 0) return;
    if (recheck >= 0 && this.rechecks[recheck].at > this.liveEntries[place].at) {
      this.rechecks.splice(recheck, 1);
      return;
    }
    this.ownList().splice(place, 1);
    this.count(row, source, -1);
  }

  private count(row: number, source: string, change: number): void {
    const counts = this.rowsBySource.get(source) ?? new Map<number, number>();
    const before = counts.get(row) ?? 0;
    this.rowsBySource.set(source, counts);
    if (before > 0) this.revision++;
    if (before + change > 0 && this.isInTable(row)) counts.set(row, before + change);
    else counts.delete(row);
  }
}
