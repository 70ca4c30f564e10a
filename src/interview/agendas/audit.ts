import { type AuditOptions, checkWholeNumber } from '../../api/options.ts';
import { DEFAULT_CONFIDENCE, targetsFrom } from '../../api/targets.ts';
import type { LiveAttempt } from '../../audit/attempt.ts';
import { Auditor, type Terms } from '../../audit/attempt-register.ts';
import { BOLD_BETS } from '../../audit/betting.ts';
import { type Cost, costOf } from '../../audit/cost.ts';
import { labelWarnings, mistakesOf } from '../../audit/findings.ts';
import { refuseSeenTable } from '../../audit/fresh-sample.ts';
import { isInFrame } from '../../audit/metrics.ts';
import { ClassNames } from '../../dataset/class-names.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import { predictPool } from '../../dataset/pool-predictions.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import { type Aim, type Certificate, hashOfRule, METRICS, withoutCertificate } from '../../rule/certificate.ts';
import { InputError } from '../../rule/input-error.ts';
import { classesOf, type Rule } from '../../rule/rule.ts';
import { listed, quoted } from '../../rule/wording.ts';
import type { Contradiction } from '../result.ts';
import type { Agenda, TargetProgress, Wish } from './agenda.ts';

export interface AuditResult {
  /** The rule with its new certificate. It has none while the audit is unfinished. */
  readonly rule: Rule;
  readonly certificate: Certificate;
  /** The rows that this audit put to the source, over all its runs. */
  readonly labelsUsed: number;
  /** `target-met`, `target-missed`, `budget`, `pool-exhausted` or `stopped`. */
  readonly stopReason: string;
  /** The drawn rows that count against the rule. They are kept back while the audit is unfinished. */
  readonly mistakes: readonly Contradiction[];
  readonly warnings: readonly string[];
}

/** Without a target nothing else ends an audit. */
const UNTARGETED_BUDGET = 200;

export const WITHDRAWN = 'An answer was corrected against the rule, so the earlier certificate is withdrawn.';

export function refuseBudget(budget: number, { sentence }: Cost, needed: number): never {
  throw new InputError(
    `${sentence} A budget of ${budget} cannot reach it: raise --budget to ${needed} or more, or lower the target.`,
  );
}

/** Audits one given rule. */
export class Auditing implements Agenda<AuditResult> {
  readonly budget: number | undefined;
  private readonly cost: Cost | undefined;
  private readonly auditor: Auditor;
  private readonly terms: Terms;
  private readonly seed: number;
  private readonly declared: readonly string[];
  private readonly notes: string[] = [];
  private live: LiveAttempt | undefined;

  constructor(
    private readonly rule: Rule,
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
    options: AuditOptions,
  ) {
    const { confidence = DEFAULT_CONFIDENCE, abstain = false, population, source = 'person', seed = 0 } = options;
    const positive = options.positive === undefined ? undefined : classOfRule(rule, options.positive);
    const targets = targetsFrom({ ...options, positive });
    const measures = METRICS.flatMap((metric): Aim[] =>
      metric === 'accuracy' ? [{ metric }] : positive === undefined ? [] : [{ metric, class: positive }],
    );
    this.terms = {
      aims: targets.length > 0 ? targets : measures,
      confidence,
      scope: population ? 'population' : 'file',
      abstain,
      source,
    };
    checkWholeNumber('--budget', options.budget, 1);
    this.seed = seed;
    this.declared = options.classes ?? [];
    this.auditor = new Auditor(dataset, log);
    const ruleHash = hashOfRule(rule);
    if (population) refuseSeenTable(rule, dataset, log);
    this.live = this.auditor.latest(
      this.terms,
      (record) => record.settings === undefined && hashOfRule(record.rule) === ruleHash,
    );
    this.dropIfSpoiled();
    this.budget = options.budget ?? (targets.length > 0 ? undefined : UNTARGETED_BUDGET);
    this.cost = targets.length > 0 ? this.checkCost() : undefined;
  }

  get asked(): number {
    return this.live?.asked ?? 0;
  }

  get target(): TargetProgress | undefined {
    const { cost, asked } = this;
    return cost && { cost: cost.sentence, fewestLabels: cost.fewestLabels, drawn: asked };
  }

  get labelsKnown(): number {
    return this.log.entries.filter(({ record }) => record.label !== null && record.source === this.terms.source).length;
  }

  get classNames(): ClassNames {
    const declared = [
      ...this.declared,
      ...classesOf(this.rule).sort(),
      ...this.terms.aims.flatMap((aim) => aim.class ?? []),
    ];
    return new ClassNames(
      declared,
      this.log.entries.map(({ record }) => record.label ?? undefined),
    );
  }

  get isAuditing(): boolean {
    return !this.live?.isClosed || this.live.wishes(Math.min(1, this.budgetLeft)).length > 0;
  }

  private get budgetLeft(): number {
    return (this.budget ?? Infinity) - this.asked;
  }

  async wishes(count: number): Promise<Wish[]> {
    this.dropIfSpoiled();
    this.live ??= await this.auditor.open(this.terms, {
      by: 'audit',
      seed: this.seed,
      rule: this.rule,
      bets: BOLD_BETS,
    });
    const wishes = this.live.attempt.verdict === 'met' ? [] : this.live.wishes(Math.min(count, this.budgetLeft));
    if (wishes.length === 0) await this.live.close();
    return wishes;
  }

  checkLabel(): void {}

  mayUndo(entry: Entry): boolean {
    return entry.record.attempt === this.live?.state.record.id && this.log.isSecret(entry);
  }

  outcome(): AuditResult {
    this.dropIfSpoiled();
    const { live, rule, asked: labelsUsed, notes } = this;
    if (!live?.isClosed) {
      const certificate = this.auditor.blankCertificate(rule, this.terms);
      return {
        rule: withoutCertificate(rule),
        certificate,
        labelsUsed,
        stopReason: 'stopped',
        mistakes: [],
        warnings: notes,
      };
    }
    const certificate = live.certificate();
    const { verdict } = certificate;
    const unfinished = live.wishes(1).length === 0 ? 'pool-exhausted' : this.budgetLeft > 0 ? 'stopped' : 'budget';
    return {
      rule: { ...rule, certificate },
      certificate,
      labelsUsed,
      stopReason: verdict === 'met' || verdict === 'missed' ? `target-${verdict}` : unfinished,
      mistakes: mistakesOf(live, this.dataset),
      warnings: [...notes, ...labelWarnings(live, rule)],
    };
  }

  private dropIfSpoiled(): void {
    const { live } = this;
    if (!live?.isSpoiled || (live.attempt.verdict === 'met' && !live.isWithdrawn)) return;
    this.notes.push(
      live.isWithdrawn ? WITHDRAWN : 'Answers were corrected after the last attempt closed, so this is a new attempt.',
    );
    this.live = undefined;
  }

  private checkCost(): Cost {
    const { terms, dataset, live, budget } = this;
    const { classOf, covers } = predictPool(this.rule, dataset);
    const countRows = (holds: (row: number) => boolean): number => {
      let count = 0;
      for (let row = 0; row < dataset.rowCount; row++) if ((!terms.abstain || covers(row)) && holds(row)) count++;
      return count;
    };
    const positive = terms.aims.find((aim) => aim.class !== undefined)?.class;
    const cost = costOf(terms.aims, {
      confidence: terms.confidence,
      delta: (live?.state.record ?? this.auditor.nextShare(terms)).delta,
      rowsFor: (aim) => (terms.scope === 'file' ? countRows((row) => isInFrame(aim, classOf(row))) : Infinity),
      prevalence: countRows((row) => classOf(row) === positive) / countRows(() => true),
    });
    // Answers that are already known may all be drawn, at no charge.
    const known = this.log.entries.filter(
      ({ row, record }) => row < dataset.rowCount && record.source === terms.source,
    ).length;
    const free = known - this.asked;
    const isHopeless =
      budget !== undefined && budget + Math.floor((free * cost.fewestLabels) / dataset.rowCount) < cost.fewestLabels;
    // A withdrawal has to be reported, whatever the budget.
    if (isHopeless && live === undefined && !this.notes.includes(WITHDRAWN))
      refuseBudget(budget, cost, cost.fewestLabels);
    return cost;
  }
}

/** A constant rule lacks the other class, so any name may be meant. */
function classOfRule(rule: Rule, name: string): string {
  const classes = classesOf(rule);
  const spelt = new ClassNames(classes, []).nameOf(name.trim());
  if (classes.includes(spelt) || classes.length === 1) return spelt;
  throw new InputError(
    `--positive names ${quoted(name)}, but the rule's classes are ${listed(classes.map(quoted))}. Name one of them.`,
  );
}
