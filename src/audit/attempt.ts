import type { Dataset } from '../dataset/dataset.ts';
import type { PoolPredictions } from '../dataset/pool-predictions.ts';
import { predictPool } from '../dataset/pool-predictions.ts';
import type { AnswerLog, AttemptState, Entry } from '../journal/answer-log.ts';
import type { ClassNames } from '../journal/class-names.ts';
import type { Certificate } from '../rule/certificate.ts';
import { hashOfRule } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import type { Frame, Labels } from './aim-test.ts';
import { CandidateSequence } from './candidate-sequence.ts';
import { drawOrder } from './draw-order.ts';
import { classNamesFor, subjectIn } from './subject.ts';
import { tablePredictions } from './table-predictions.ts';

/** A row that an attempt wants answered. */
export interface Draw {
  readonly row: number;
  readonly reason: 'audit';
  readonly attempt: number;
}

interface View {
  readonly sequence: CandidateSequence;
  /** The labels as they stood when it closed; those with any that came since; and all as they now stand. */
  readonly final: Labels;
  readonly counted: Map<number, string | undefined>;
  readonly now: Map<number, string | undefined>;
  readonly entries: readonly Entry[];
  readonly readTo: number;
  readonly revision: number;
}

/** An attempt of the journal, kept up to date with its answers. */
export class Attempt {
  private readonly order: Frame;
  private readonly names: ClassNames;
  /** For a labelled table: the rows that its source had answered when it was frozen. */
  private readonly settled: readonly number[];
  private readonly predict: (rule: Rule) => PoolPredictions;
  private view: View | undefined;

  constructor(
    readonly state: AttemptState,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {
    const { record } = state;
    const { rule, closeCalls, aims, declaredClasses = [] } = record;
    const frozen = record.isTable ? tablePredictions(rule, aims, dataset) : predictPool(rule, dataset);
    this.predict = (candidate) => (candidate === rule ? frozen : predictPool(candidate, dataset));
    const marginOf = closeCalls && frozen.marginOf;
    const weightOf = (row: number): number => (marginOf && marginOf(row) <= closeCalls.margin ? closeCalls.weight : 1);
    const isSettled = ({ row, at, record: { source } }: Entry): boolean =>
      at < state.at && source === record.source && row < dataset.rowCount;
    const settled = new Set(record.isTable ? log.entries.filter(isSettled).map(({ row }) => row) : []);
    const rows = drawOrder(record, dataset.identities, weightOf);
    this.settled = [...settled];
    this.order = { rows: settled.size > 0 ? rows.filter((row) => !settled.has(row)) : rows, weightOf };
    this.names = classNamesFor(rule, {
      declaredClasses: [...declaredClasses, ...aims.flatMap((aim) => aim.class ?? [])],
    });
  }

  get sequence(): CandidateSequence {
    return this.refresh().sequence;
  }

  /** The labels that count: as they stood when the attempt closed, and as they stand for rows answered since. */
  get labels(): Labels {
    return this.refresh().counted;
  }

  get asked(): number {
    return this.log.entries.filter(({ record }) => record.attempt === this.state.record.id).length;
  }

  /** A correction never helps an attempt that has closed, so it can go no further after one. */
  get isSpoiled(): boolean {
    const { sequence, counted, now } = this.refresh();
    return this.state.closings.length > 0 && sequence.isChanged(counted, now);
  }

  get isWithdrawn(): boolean {
    const { sequence, counted, now } = this.refresh();
    return sequence.isUndermined(counted, now);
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
    const { closings, record } = this.state;
    const settled = closings.at(-1);
    if (settled === undefined) return false;
    const final = this.labelsIn(settled);
    return (
      !this.log.entries.some((entry) => entry.record.attempt === record.id && this.log.isSecret(entry)) &&
      this.sequence.drawn.every((row) => final.has(row))
    );
  }

  /** How the claim spells a label. */
  nameOf(label: string): string {
    return this.names.nameOf(label);
  }

  nextDraws(count: number): Draw[] {
    return count > 0 ? this.draws(this.sequence.wanted(this.labels, count)) : [];
  }

  /** What `nextDraws` gave when the answers were these. */
  drawsAfter(entries: readonly Entry[], count: number): Draw[] {
    const sequence = new CandidateSequence(this.state.record, this.order, this.predict, this.settled);
    const labels = this.labelsIn(entries);
    sequence.advance(labels);
    return this.draws(sequence.wanted(labels, count));
  }

  private draws(rows: readonly number[]): Draw[] {
    return rows.map((row) => ({ row, reason: 'audit', attempt: this.state.record.id }));
  }

  async close(abandoned: boolean = false, surprise?: number): Promise<void> {
    if (this.isClosed && (this.state.isAbandoned || !abandoned)) return;
    await this.log.append({
      type: 'close',
      attempt: this.state.record.id,
      ...(abandoned && { abandoned }),
      ...(surprise && { surprise }),
    });
  }

  certificate(): Certificate {
    const { sequence, labels, dataset } = this;
    const { record, verdict, drawn } = sequence;
    const { rule, predictions } = sequence.chosen;
    const skips = [...this.settled, ...drawn].filter((row) => labels.get(row) === undefined).length;
    const respelt = this.respelt(new Set([...this.settled, ...drawn]));
    const majorityShare = record.isTable ? 0 : this.majorityShare();
    return {
      ...(verdict && { verdict }),
      confidence: record.confidence,
      ...subjectIn(record),
      claims: sequence.claims(),
      attempt: record.number,
      draws: drawn.length,
      rows: dataset.rowCount,
      ...(skips > 0 && { skips }),
      ...(respelt.length > 0 && { respelt }),
      ...(record.abstain && { coverage: this.order.rows.filter(predictions.keeps).length / dataset.rowCount }),
      ...(majorityShare > 0 && { majorityShare }),
      ruleHash: hashOfRule(rule),
    };
  }

  private respelt(drawn: ReadonlySet<number>): string[] {
    const { source } = this.state.record;
    const spellings = this.log.entries.flatMap(({ row, record }) =>
      drawn.has(row) && record.source === source ? (record.label ?? []) : [],
    );
    return [...new Set(spellings)].filter((spelling) => this.names.nameOf(spelling) !== spelling).sort();
  }

  /** 0 unless accuracy is measured. */
  private majorityShare(): number {
    const { sequence, labels, order } = this;
    const counts = new Map<string | undefined, number>();
    let total = 0;
    for (const row of sequence.chosen.tests.find(({ aim }) => aim.metric === 'accuracy')?.drawn ?? []) {
      counts.set(labels.get(row), (counts.get(labels.get(row)) ?? 0) + 1 / order.weightOf(row));
      total += 1 / order.weightOf(row);
    }
    counts.delete(undefined);
    return Number((Math.max(0, ...counts.values()) / Math.max(total, Number.MIN_VALUE)).toFixed(4));
  }

  /**
   * Only this attempt's source counts, and only for the very row that it answered. A fresh sample may hold a row just
   * like one of another table, so for a population the answer must also have been given for this table.
   */
  private labelsIn(entries: readonly Entry[]): Map<number, string | undefined> {
    const { source, scope, tableHash } = this.state.record;
    const since =
      scope === 'file' ? 0 : (this.log.attempts.find(({ record }) => record.tableHash === tableHash)?.at ?? 0);
    const labels = new Map<number, string | undefined>();
    for (const { row, record, at } of entries) {
      if (record.source === source && at > since)
        labels.set(row, record.label === null ? undefined : this.names.nameOf(record.label));
    }
    return labels;
  }

  private refresh(): View {
    const { entries, revision } = this.log;
    if (this.view?.entries === entries) return this.view;
    const view = this.view?.revision === revision ? this.view : this.freshView();
    // While nothing is revised, an answer can only add a row, so a long audit never reads its history again.
    for (const [row, label] of this.labelsIn(entries.filter(({ at }) => at >= view.readTo))) {
      view.now.set(row, label);
      if (!view.final.has(row)) view.counted.set(row, label);
    }
    view.sequence.advance(view.counted);
    this.view = { ...view, entries, readTo: this.log.length };
    return this.view;
  }

  private freshView(): View {
    const { closings, record } = this.state;
    const final = new Map(closings.toReversed().flatMap((settled) => [...this.labelsIn(settled)]));
    const sequence = new CandidateSequence(record, this.order, this.predict, this.settled);
    return {
      sequence,
      final,
      counted: new Map(final),
      now: new Map(),
      entries: [],
      readTo: 0,
      revision: this.log.revision,
    };
  }
}
