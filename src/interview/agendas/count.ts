import { counted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { asShareOf, type Share, sharesOf } from '../../certify/audit/shares.ts';
import { TOTAL_BETS } from '../../certify/audit/total.ts';
import { answersToLearn, countingWeights } from '../../certify/planning/counting.ts';
import { consistencyOf } from '../../data/journal/rechecks.ts';
import type { RowRequest } from '../../learn/learner.ts';
import { emptyRule, hasColumns } from '../../rule/rule.ts';
import type { Certification } from '../certification.ts';
import type { OneOf } from '../result.ts';
import { Reviews } from '../reviews.ts';
import type { Agenda, AgendaProgress } from './agenda.ts';

export interface CountResult {
  /** The largest first. Each range holds by itself with the chance `confidence`, wherever the count stopped. */
  readonly shares: readonly Share[];
  readonly confidence: number;
  readonly source: string;
  /** The rows of the table, those that were put to the source, and how many of those were drawn at random. */
  readonly rows: number;
  readonly labelsUsed: number;
  readonly draws: number;
  /** Set if the ranges assume that the source always answers equal inputs alike. */
  readonly askOnce?: true;
  readonly stopReason: OneOf<'narrow-enough' | 'budget' | 'pool-exhausted' | 'stopped'>;
  readonly warnings: readonly string[];
}

/** Without either limit nothing else ends a count. */
const USUAL_BUDGET = 400;

/** The ranges are worked out again after every so many draws, and less often as those grow. */
const checkGap = (draws: number): number => 10 * 2 ** Math.floor(Math.log2(1 + draws / 250));

const reachOf = (shares: readonly Share[]): number =>
  Math.max(0, ...shares.map(({ lower, upper }) => (upper - lower) / 2));

/** Learns a model, and then draws rows at random to measure how far its counts are off. */
export class CountAgenda implements Agenda<CountResult> {
  private readonly budget: number | undefined;
  private readonly reviews: Reviews;
  private checked: { readonly key: string; readonly reach: number } | undefined;

  constructor(
    private readonly certification: Certification,
    budget: number | undefined,
    private readonly within: number | undefined,
  ) {
    this.budget = budget ?? (within === undefined ? USUAL_BUDGET : undefined);
    this.reviews = new Reviews(certification);
  }

  async next(count: number): Promise<RowRequest[]> {
    const { certification, budgetLeft } = this;
    const { learning } = certification;
    if (certification.running === undefined) {
      if (budgetLeft === 0) return [];
      const taught = this.toLearn > 0 ? learning.questions(Math.min(count, this.toLearn, budgetLeft)) : [];
      if (taught.length > 0) return taught;
      await this.open();
    }
    const attempt = certification.running as Attempt;
    const requests = attempt.nextDraws(Math.min(count, this.drawsDue(attempt)));
    if (requests.length === 0) await attempt.close();
    return requests;
  }

  async finish(): Promise<void> {
    await this.certification.running?.close();
  }

  progress(): AgendaProgress {
    const { budget, budgetLeft, within, certification } = this;
    const { running, learning } = certification;
    const drawn = running?.ownEntries.length ?? 0;
    const reach = running && drawn >= checkGap(0) ? this.reachAtCheck(running) : undefined;
    const toNarrow = reach && within ? Math.ceil(drawn * ((reach / within) ** 2 - 1)) : Infinity;
    const inPoints = (share: number): string => `${(100 * share).toFixed(1)} points`;
    const likelyMore = Math.min(budgetLeft, learning.dataset.rowCount, Math.max(1, toNarrow));
    const target = {
      cost: `Counting the classes of ${counted(learning.dataset.rowCount, 'row')}.`,
      fewestLabels: 0,
      drawn,
      likelyMore,
      ifStopped: reach
        ? `Stopping now gives ranges that reach about ${inPoints(reach)} to either side.`
        : 'The ranges stay wide until some rows have been drawn at random.',
      outlook: reach
        ? `About ${counted(likelyMore, 'more answer')} would narrow that to ${inPoints(reach * Math.sqrt(drawn / (drawn + likelyMore)))}.`
        : undefined,
    };
    const isAuditing =
      running !== undefined && (!running.isClosed || running.nextDraws(Math.min(1, this.drawsDue(running))).length > 0);
    return { asked: learning.spent, budget, isAuditing, target };
  }

  outcome(): CountResult {
    const { latest, learning, goal, setup } = this.certification;
    const shares = latest ? this.sharesIn(latest) : this.sharesOfAnswers();
    const skips = [...this.certification.answers().values()].filter((label) => label === undefined).length;
    const { rows: asked, agreed } = consistencyOf(learning.log, setup.source);
    const isNarrow = shares.length > 0 && reachOf(shares) <= (this.within ?? -1);
    const isExhausted = latest?.isAlive && latest.nextDraws(1).length === 0;
    const warnings = [
      skips > 0 &&
        `The source skipped ${counted(skips, 'row')}. Those could be of any class, which widens every range.`,
      agreed < asked &&
        `The shares are of the answers that the source gave. Asked again about ${counted(asked, 'row')}, it changed ${asked - agreed}.`,
    ];
    return {
      shares,
      confidence: goal.confidence,
      source: goal.source,
      rows: learning.dataset.rowCount,
      labelsUsed: learning.spent,
      draws: latest?.sequence.drawn.length ?? 0,
      ...(goal.askOnce && { askOnce: true }),
      stopReason: isNarrow
        ? 'narrow-enough'
        : isExhausted
          ? 'pool-exhausted'
          : this.budgetLeft === 0
            ? 'budget'
            : 'stopped',
      warnings: [
        ...learning.dataset.warnings,
        ...learning.knowledge().warnings,
        ...warnings.filter((warning) => warning !== false),
      ],
    };
  }

  private get budgetLeft(): number {
    return Math.max(0, (this.budget ?? Infinity) - this.certification.learning.spent);
  }

  /** Random rows alone would take about 1/within² answers, and a model saves about half of them. */
  private get toLearn(): number {
    const { dataset, evidence, entries } = this.certification.learning;
    const total = Math.min(this.budget ?? Infinity, 1 / (2 * (this.within ?? 0) ** 2), dataset.rowCount);
    return (
      answersToLearn(total, { input: hasColumns(dataset.input), guesses: evidence.guesses !== undefined }) -
      entries.length
    );
  }

  private async open(): Promise<void> {
    const { learning } = this.certification;
    const review =
      hasColumns(learning.dataset.input) || learning.evidence.guesses
        ? this.reviews.at(learning.entries.length)
        : undefined;
    await this.certification.open({
      rule: emptyRule(learning.classNames.all.length > 0 ? learning.classNames.all : ['?']),
      bets: TOTAL_BETS,
      classOf: review?.risks.predictions.classOf ?? (() => undefined),
      weightOf: review && countingWeights(review),
    });
  }

  private drawsDue(attempt: Attempt): number {
    if (this.within === undefined) return this.budgetLeft;
    const drawn = attempt.ownEntries.length;
    const sinceCheck = drawn % checkGap(drawn);
    if (sinceCheck === 0 && drawn > 0 && this.reachAtCheck(attempt) <= this.within) return 0;
    return Math.min(this.budgetLeft, checkGap(drawn) - sinceCheck);
  }

  private reachAtCheck(attempt: Attempt): number {
    const drawn = attempt.ownEntries.length;
    const sinceCheck = drawn % checkGap(drawn);
    const key = String([
      attempt.state.at,
      drawn - sinceCheck,
      sinceCheck === 0 && this.certification.learning.log.records.length,
    ]);
    if (this.checked === undefined || (sinceCheck === 0 && this.checked.key !== key)) {
      const shares = this.sharesIn(attempt);
      this.checked = { key, reach: shares.length > 0 ? reachOf(shares) : 1 / 2 };
    }
    return this.checked.reach;
  }

  private sharesIn(attempt: Attempt): Share[] {
    const { classNames, log, evidence } = this.certification.learning;
    return sharesOf(
      attempt,
      (name) => classNames.nameOf(log.renamed(name, attempt.state.at)),
      evidence.classes,
    ) as Share[];
  }

  /** Chosen rows say nothing of the others. */
  private sharesOfAnswers(): Share[] {
    const labels = [...this.certification.answers().values()].filter((label) => label !== undefined);
    const { rowCount } = this.certification.learning.dataset;
    return Array.from(new Set(labels), (name) => {
      const rows = labels.filter((label) => label === name).length;
      const upper = rowCount - labels.length + rows;
      return { class: name, ...asShareOf({ estimate: (rows + upper) / 2, lower: rows, upper }, rowCount) };
    });
  }
}
