import { ClassNames } from '../dataset/class-names.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { predictPool } from '../dataset/pool-predictions.ts';
import type { AnswerLog, AttemptState, Entry } from '../journal/answer-log.ts';
import { type Certificate, hashOfRule } from '../rule/certificate.ts';
import { classesOf } from '../rule/rule.ts';
import type { Labels } from './aim-test.ts';
import { CandidateSequence } from './candidate-sequence.ts';
import { drawOrder } from './draw-order.ts';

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
  private readonly order: Int32Array;
  private readonly names: ClassNames;
  private view: View | undefined;

  constructor(
    readonly state: AttemptState,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {
    const { record } = state;
    this.order = drawOrder(record, dataset.identities);
    this.names = new ClassNames([...classesOf(record.rule), ...record.aims.flatMap((aim) => aim.class ?? [])], []);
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

  nextDraws(count: number): Draw[] {
    const rows = count > 0 ? this.sequence.wanted(this.labels, count) : [];
    return rows.map((row) => ({ row, reason: 'audit', attempt: this.state.record.id }));
  }

  async close(abandoned: boolean = false): Promise<void> {
    if (this.isClosed && (this.state.isAbandoned || !abandoned)) return;
    await this.log.append({ type: 'close', attempt: this.state.record.id, ...(abandoned && { abandoned }) });
  }

  certificate(): Certificate {
    const { sequence, labels, dataset } = this;
    const { confidence, scope, number, source, abstain, tableHash } = sequence.record;
    const { rule, tests } = sequence.chosen;
    const uniform = Array.from(tests.find(({ aim }) => aim.metric === 'accuracy')?.drawn ?? [], (row) =>
      labels.get(row),
    );
    const commonest = Math.max(
      0,
      ...[...new Set(uniform)].map((name) => uniform.filter((label) => name !== undefined && label === name).length),
    );
    const { verdict } = sequence;
    return {
      ...(verdict && { verdict }),
      confidence,
      scope,
      claims: sequence.claims(),
      attempt: number,
      draws: sequence.drawn.length,
      rows: dataset.rowCount,
      source,
      ...(abstain && { coverage: 1 - predictPool(rule, dataset).coverage.uncovered / dataset.rowCount }),
      ...(commonest > 0 && { majorityShare: Number((commonest / uniform.length).toFixed(4)) }),
      ruleHash: hashOfRule(rule),
      tableHash,
    };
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
    const sequence = new CandidateSequence(record, this.order, (rule) => predictPool(rule, this.dataset));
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
