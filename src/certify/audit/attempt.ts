import { filtered } from '../../base/math/compact-lists.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { withEqualInputs } from '../../data/dataset/equal-inputs.ts';
import type { AnswerLog, AttemptState, Entry } from '../../data/journal/answer-log.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import { consistencyOf } from '../../data/journal/rechecks.ts';
import type { CloseRecord } from '../../data/journal/record.ts';
import { teamSummary } from '../../data/team/agreement.ts';
import type { Ratings } from '../../data/team/opinions.ts';
import type { RowRequest } from '../../learn/learner.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import { type Source, sourceNamed } from '../../rule/source.ts';
import { aboutOf, type ReadyClaim } from '../claims/claim.ts';
import { majorityShareOf } from '../claims/shares.ts';
import { CandidateSequence } from './candidate-sequence.ts';
import { drawOrder } from './draw-order.ts';
import { unpackWeights } from './frozen-rows.ts';
import type { Frame, Labels } from './metric-test.ts';
import { subjectIn } from './subject.ts';

/** An attempt's tests, brought up to a place in the journal. */
interface Replay {
  readonly sequence: CandidateSequence;
  /** The labels that count: as they stood when the attempt closed, and as they stand for rows that were answered since. */
  readonly counted: Map<number, string | undefined>;
  /** The labels as they now stand, corrections included. */
  readonly now: Map<number, string | undefined>;
  readonly revision: number;
  readTo: number;
}

/** An attempt of the journal, kept up to date with its answers. It calls each class by the name that it had at the freeze. */
export class Attempt {
  readonly source: Source;
  private readonly order: Frame;
  private readonly names: ClassNames;
  /** The rows of a labelled table that its source had answered before the freeze. */
  readonly settled: readonly number[];
  readonly claim: ReadyClaim;
  private replay: Replay | undefined;

  constructor(
    readonly state: AttemptState,
    readonly dataset: Dataset,
    readonly log: AnswerLog,
    claim: ReadyClaim,
  ) {
    const { record, at } = state;
    const { closeCalls, targets, declaredClasses = [] } = record;
    // The tests start again after each correction, and the first candidate's predictions need not.
    const first = claim.candidates[0]();
    this.claim = { ...claim, candidates: claim.candidates.with(0, () => first) };
    this.source = sourceNamed(record.source);
    const weights = record.weights
      ? unpackWeights(dataset.identities, record.weights)
      : closeCalls &&
        new Uint8Array(dataset.rowCount).map((_, row) =>
          first.predictions.marginOf(row) <= closeCalls.margin ? closeCalls.weight : 1,
        );
    const settled = this.answersAmong(claim.holdsAnswers ? log.entries.filter((entry) => entry.at < at) : []);
    const order = drawOrder(record, claim.key, dataset.identities, (row) => weights?.[row] ?? 1);
    this.settled = [...settled.keys()];
    this.order = settled.size > 0 ? { ...order, rows: filtered(order.rows, (row) => !settled.has(row)) } : order;
    this.names = new ClassNames(
      [...claim.classes, ...declaredClasses, ...targets.flatMap((one) => one.class ?? [])],
      [],
      log.scheme,
    );
  }

  get sequence(): CandidateSequence {
    return this.refresh().sequence;
  }

  get labels(): Labels {
    return this.refresh().counted;
  }

  /** What the members of its source had said when it last closed, or else have said so far. */
  get ratings(): Ratings {
    return this.state.ratings.at(-1) ?? this.log.ratingsOf(this.source);
  }

  /** The answers that this attempt asked for. */
  get ownEntries(): Entry[] {
    return this.log.entries.filter(({ record }) => record.attempt === this.state.record.id);
  }

  /**
   * Once an attempt has shown its mistakes, a correction or a merge of classes could be biased in its favour. So it
   * draws no more rows after either.
   */
  get isSpoiled(): boolean {
    const { sequence, counted, now } = this.refresh();
    if (this.renamedAt < Infinity) return true;
    if (this.state.closings.length === 0) return false;
    if (sequence.verdict !== 'missed') return sequence.isChanged(counted, now);
    // The verdict "missed" gave its best label to each row that a team had left open, so settling one cannot overturn it.
    const opinions = this.log.opinionsOf(this.source);
    const wereOpen = [...counted].filter(([row, label]) => label === undefined && opinions.latestOn(row).length > 0);
    return sequence.isChanged(counted, new Map([...now, ...wereOpen]));
  }

  get isWithdrawn(): boolean {
    const { sequence, counted, now } = this.refresh();
    return sequence.isUndermined(counted, now);
  }

  /** The rows whose corrections go against a pass. */
  get underminingRows(): number[] {
    const { sequence, counted, now } = this.refresh();
    const changed = [...now].filter(([row, label]) => counted.has(row) && counted.get(row) !== label);
    return changed.flatMap(([row, label]) =>
      sequence.isUndermined(counted, new Map(counted).set(row, label)) ? row : [],
    );
  }

  /** Whether it has passed, and no correction has gone against it. */
  get isMet(): boolean {
    return this.sequence.verdict === 'met' && !this.isWithdrawn;
  }

  /** Whether it has passed or still may. */
  get isAlive(): boolean {
    return !this.isSpoiled || this.isMet;
  }

  /** Whether every answer that it rests on is final, so that its mistakes may be shown. */
  get isClosed(): boolean {
    const closing = this.state.closings.at(-1);
    if (closing === undefined || this.ownEntries.some((entry) => this.log.isSecret(entry))) return false;
    const final = this.answersAmong(closing);
    return this.sequence.drawn.every((row) => final.has(row));
  }

  nextDraws(count: number): RowRequest[] {
    const rows = count > 0 && !this.isSpoiled ? this.sequence.wanted(this.labels, count) : [];
    return rows.map((row) => ({ row, reason: 'audit', attempt: this.state.record.id }));
  }

  /** The tests as they stood after the attempt's first so many questions. */
  sequenceAfter(questions: number): CandidateSequence {
    const later = this.answersAmong(this.ownEntries.slice(questions));
    if (later.size === 0) return this.sequence;
    const sequence = new CandidateSequence(this.state.record, this.order, this.claim, this.settled);
    sequence.advance(new Map([...this.labels].filter(([row]) => !later.has(row))));
    return sequence;
  }

  async close(ending: Pick<CloseRecord, 'abandoned' | 'surprise'> = {}): Promise<void> {
    if (this.isClosed && (this.state.isAbandoned || !ending.abandoned)) return;
    await this.log.append({ type: 'close', attempt: this.state.record.id, ...ending });
  }

  certificate(): Certificate {
    const { sequence, labels, dataset, log, source } = this;
    const { record, verdict, drawn } = sequence;
    const { rule, predictions } = sequence.chosen;
    const [rows, answers] = [[...this.settled, ...drawn], this.answersAmong(log.entries)];
    const skips = rows.filter((row) => labels.get(row) === undefined).length;
    const spellings = new Set(rows.flatMap((row) => log.labelOf(answers.get(row) as Entry, this.state.at) ?? []));
    const respelt = [...spellings].filter((spelling) => this.names.nameOf(spelling) !== spelling).sort();
    const [majorityShare, consistency] = [majorityShareOf(this), consistencyOf(log, source, answers)];
    const team = teamSummary(this.ratings);
    const { about, key } = this.claim;
    const kept = record.abstain && filtered(Int32Array.from(Array(dataset.rowCount).keys()), predictions.keeps);
    return {
      ...(verdict && { verdict }),
      confidence: record.confidence,
      ...aboutOf(about),
      ...subjectIn(record),
      claims: sequence.claims(),
      attempt: record.number,
      draws: drawn.length,
      rows: dataset.rowCount,
      ...(sequence.chosen.tests.some(({ isWeighted }) => isWeighted) && { isWeighted: true }),
      ...(skips > 0 && { skips }),
      ...(respelt.length > 0 && { respelt }),
      ...(kept && { coverage: kept.length / dataset.rowCount }),
      ...(majorityShare && { majorityShare }),
      ...(consistency.rows > 0 && { consistency }),
      ...(team && { team }),
      ruleHash: rule ? hashOfRule(rule) : key[0],
    };
  }

  /** The place of the first renaming since the freeze. No answer after it counts. */
  private get renamedAt(): number {
    return this.log.renamings.find(({ at }) => at > this.state.at)?.at ?? Infinity;
  }

  /**
   * Only this attempt's source counts, and only for the very row that it answered. A fresh sample may hold a row just
   * like one of another table, so for a population the answer must also have been given for this table.
   */
  private answersIn(entries: readonly Entry[], until: number): Map<number, Entry> {
    const { scope, tableHash } = this.state.record;
    const since =
      scope === 'file' ? 0 : (this.log.attempts.find(({ record }) => record.tableHash === tableHash)?.at ?? 0);
    return this.answersAmong(entries.filter(({ at }) => at > since && at < until));
  }

  private answersAmong(entries: readonly Entry[]): Map<number, Entry> {
    const answers = this.log.answersOf(this.source, entries);
    return this.state.record.askOnce
      ? withEqualInputs(answers, this.dataset)
      : (this.claim.answersIn?.(answers) ?? answers);
  }

  /** An answer that was given after a renaming is translated back, so that a correction can still be held against a pass. */
  private frozenLabel(entry: Entry): string | undefined {
    const { log, names, state } = this;
    const label = log.labelOf(entry, state.at);
    if (label === undefined || entry.at < this.renamedAt) return label && names.nameOf(label);
    return log.scheme.mapped(
      log.labelOf(entry) as string,
      (current) =>
        names.all.find((name) => classKey(log.renamed(name, state.at)) === classKey(current)) ??
        `not ${names.all.join()}`,
    );
  }

  /** While nothing is revised, an answer can only add a row, so a long audit never reads its history again. */
  private refresh(): Replay {
    const { log, renamedAt } = this;
    if (this.replay?.revision !== log.revision) {
      // A count shows no prediction that could have biased a correction, so it uses the latest answers.
      const closings = this.claim.about === 'shares' ? [] : this.state.closings;
      const final = closings.toReversed().flatMap((closing) => [...this.answersIn(closing, renamedAt)]);
      this.replay = {
        sequence: new CandidateSequence(this.state.record, this.order, this.claim, this.settled),
        counted: new Map(final.map(([row, entry]) => [row, this.frozenLabel(entry)])),
        now: new Map(),
        revision: log.revision,
        readTo: 0,
      };
    }
    const { replay } = this;
    if (replay.readTo === log.records.length) return replay;
    // Where one answer speaks for other rows, what a later one adds depends on all that came before it.
    const unread = log.entries.filter(({ at }) => at >= replay.readTo || this.claim.answersIn);
    for (const [row, entry] of this.answersIn(unread, Infinity)) replay.now.set(row, this.frozenLabel(entry));
    for (const [row, entry] of this.answersIn(unread, renamedAt))
      if (!replay.counted.has(row)) replay.counted.set(row, this.frozenLabel(entry));
    replay.sequence.advance(replay.counted);
    replay.readTo = log.records.length;
    return replay;
  }
}
