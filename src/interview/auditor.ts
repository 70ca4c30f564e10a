import { attemptDelta, nextAttemptNumber } from '../audit/account.ts';
import type { Labels } from '../audit/aim-test.ts';
import { Attempt } from '../audit/attempt.ts';
import type { Bets } from '../audit/betting.ts';
import { drawOrder } from '../audit/draw-order.ts';
import { ClassNames } from '../learner/class-names.ts';
import type { AttemptRecord } from '../learner/journal-record.ts';
import { type Aim, type Certificate, hashOfRule, type Scope, withoutCertificate } from '../rule/certificate.ts';
import { classesOf, type Rule } from '../rule/rule.ts';
import type { Wish } from './agenda.ts';
import type { AnswerLog, AttemptState, Entry } from './answer-log.ts';
import type { Dataset } from './dataset.ts';
import { predictPool } from './pool-predictions.ts';

/** All that two attempts must share for one to go on as the other. The seed is not part of it. */
export interface Terms {
  readonly aims: readonly Aim[];
  readonly confidence: number;
  readonly scope: Scope;
  readonly abstain: boolean;
  readonly source: string;
}

const keyOf = ({ aims, confidence, scope, abstain, source }: Terms): string =>
  JSON.stringify([aims.map((aim) => [aim.metric, aim.class, aim.target]), confidence, scope, abstain, source]);

/** An attempt of the journal, kept up to date with its answers. */
export class LiveAttempt {
  private readonly order: Int32Array;
  private readonly names: ClassNames;
  private view:
    | { attempt: Attempt; counted: Labels; now: Labels; entries: readonly Entry[]; revision: number }
    | undefined;

  constructor(
    readonly state: AttemptState,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {
    const { record } = state;
    this.order = drawOrder(record, dataset.identities.highs.view(), dataset.identities.lows.view());
    this.names = new ClassNames([...classesOf(record.rule), ...record.aims.flatMap((aim) => aim.class ?? [])], []);
  }

  get attempt(): Attempt {
    return this.refresh().attempt;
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
    const { attempt, counted, now } = this.refresh();
    return this.state.closings.length > 0 && attempt.isChanged(counted, now);
  }

  get isWithdrawn(): boolean {
    const { attempt, counted, now } = this.refresh();
    return attempt.isUndermined(counted, now);
  }

  /** Whether every answer that it rests on is final, so that its mistakes may be shown. */
  get isClosed(): boolean {
    const { closings, record } = this.state;
    const settled = closings.at(-1);
    if (settled === undefined) return false;
    const final = this.labelsIn(settled);
    return (
      !this.log.entries.some((entry) => entry.record.attempt === record.id && this.log.isSecret(entry)) &&
      this.attempt.drawn.every((row) => final.has(row))
    );
  }

  wishes(count: number): Wish[] {
    const rows = count > 0 ? this.attempt.wanted(this.labels, count) : [];
    return rows.map((row) => ({ row, reason: 'audit', attempt: this.state.record.id }));
  }

  async close(abandoned: boolean = false): Promise<void> {
    if (this.isClosed && (this.state.isAbandoned || !abandoned)) return;
    await this.log.append({ type: 'close', attempt: this.state.record.id, ...(abandoned && { abandoned }) });
  }

  certificate(): Certificate {
    const { attempt, labels, dataset } = this;
    const { confidence, scope, number, source, abstain, tableHash } = attempt.record;
    const { rule, tests } = attempt.chosen;
    const uniform = Array.from(tests.find(({ aim }) => aim.metric === 'accuracy')?.drawn ?? [], (row) =>
      labels.get(row),
    );
    const commonest = Math.max(
      0,
      ...[...new Set(uniform)].map((name) => uniform.filter((label) => name !== undefined && label === name).length),
    );
    const { verdict } = attempt;
    return {
      ...(verdict && { verdict }),
      confidence,
      scope,
      claims: attempt.claims(),
      attempt: number,
      draws: attempt.drawn.length,
      rows: dataset.rowCount,
      source,
      ...(abstain && { coverage: 1 - predictPool(rule, dataset).coverage.uncovered / dataset.rowCount }),
      ...(commonest > 0 && { majorityShare: Number((commonest / uniform.length).toFixed(4)) }),
      ruleHash: hashOfRule(rule),
      tableHash,
    };
  }

  /** Only this attempt's source counts, and only for the very row that it answered. */
  private labelsIn(entries: readonly Entry[]): Map<number, string | undefined> {
    const labels = new Map<number, string | undefined>();
    for (const { row, record } of entries) {
      if (record.source === this.state.record.source)
        labels.set(row, record.label === null ? undefined : this.names.nameOf(record.label));
    }
    return labels;
  }

  private refresh(): NonNullable<LiveAttempt['view']> {
    const { entries, revision } = this.log;
    if (this.view?.entries === entries) return this.view;
    const now = this.labelsIn(entries);
    const { closings, record } = this.state;
    const counted =
      closings.length === 0
        ? now
        : new Map(
            [now, ...closings.map((settled) => this.labelsIn(settled)).reverse()].flatMap((labels) => [...labels]),
          );
    const attempt =
      this.view?.revision === revision
        ? this.view.attempt
        : new Attempt(record, this.order, (rule) => predictPool(rule, this.dataset));
    attempt.advance(counted);
    this.view = { attempt, counted, now, entries, revision };
    return this.view;
  }
}

/** Finds and opens the attempts of one table. */
export class Auditor {
  private readonly live = new WeakMap<AttemptState, LiveAttempt>();
  private readonly tableHash: string;

  constructor(
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {
    this.tableHash = dataset.identities.tableHash();
  }

  /** The latest attempt on these terms and on exactly these rows, among those that `matches`. */
  latest(terms: Terms, matches: (record: AttemptRecord) => boolean): LiveAttempt | undefined {
    const state = this.log.attempts.findLast(
      ({ record }) => record.tableHash === this.tableHash && keyOf(record) === keyOf(terms) && matches(record),
    );
    return state && this.liveFor(state);
  }

  /** What the next attempt may spend. */
  nextShare({ aims, confidence }: Terms): { number: number; delta: number } {
    const number = nextAttemptNumber(
      this.log.attempts.map(({ record }) => record),
      this.dataset.inputsHash,
      aims,
    );
    return { number, delta: attemptDelta(number, confidence) };
  }

  /** Freezes and pays first. Only then is the order of the draw made. */
  async open(
    terms: Terms,
    plan: Pick<AttemptRecord, 'by' | 'seed' | 'settings'> & { rule: Rule; bets: Bets },
  ): Promise<LiveAttempt> {
    const { log, tableHash } = this;
    const id = 1 + (log.attempts.at(-1)?.record.id ?? 0);
    const rule = withoutCertificate(plan.rule);
    await log.append({
      type: 'attempt',
      id,
      ...this.nextShare(terms),
      ...terms,
      tableHash,
      inputsHash: this.dataset.inputsHash,
      ...plan,
      rule,
    });
    return this.liveFor(log.attempts[log.attempts.length - 1]);
  }

  /** The certificate of a rule of which nothing is known yet. */
  blankCertificate(rule: Rule, { aims, confidence, scope, source }: Terms): Certificate {
    return {
      ...(aims.some(({ target }) => target !== undefined) && { verdict: 'undecided' }),
      confidence,
      scope,
      claims: aims.map((aim) => ({ ...aim, lower: 0, upper: 1 })),
      draws: 0,
      rows: this.dataset.rowCount,
      source,
      ruleHash: hashOfRule(rule),
      tableHash: this.tableHash,
    };
  }

  private liveFor(state: AttemptState): LiveAttempt {
    const attempt = this.live.get(state) ?? new LiveAttempt(state, this.dataset, this.log);
    this.live.set(state, attempt);
    return attempt;
  }
}
