import { counted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import { TOTAL_BETS } from '../../certify/audit/total.ts';
import { type Share, sharesOf } from '../../certify/claims/shares.ts';
import { answersToLearn, countingWeights } from '../../certify/planning/counting.ts';
import type { Entry } from '../../data/journal/answer-log.ts';
import { consistencyOf } from '../../data/journal/rechecks.ts';
import { teamSummary } from '../../data/team/agreement.ts';
import type { TeamSummary } from '../../rule/certificate.ts';
import { hasColumns } from '../../rule/rule.ts';
import type { Budget, Course, Status, Step, TargetProgress } from '../agenda.ts';
import type { Certification } from '../certification.ts';
import type { OneOf } from '../result.ts';
import { Reviews } from '../reviews.ts';

export interface CountResult {
  /** The largest first. Each range holds by itself with the chance `confidence`, wherever the count stopped. There are none before the first draw. */
  readonly shares: readonly Share[];
  readonly confidence: number;
  readonly source: string;
  readonly team?: TeamSummary;
  readonly question?: string;
  /** The rows of the table, those that were put to the source, and how many of those were drawn at random. */
  readonly rows: number;
  readonly labelsUsed: number;
  readonly draws: number;
  /** Set if the ranges assume that the source always answers equal inputs alike. */
  readonly askOnce?: true;
  readonly stopReason: OneOf<'narrow-enough' | 'budget' | 'pool-exhausted' | 'stopped'>;
  readonly warnings: readonly string[];
}

/** The ranges are worked out again after every so many draws, and less often as those grow. */
const checkGap = (draws: number): number => 10 * 2 ** Math.floor(Math.log2(1 + draws / 250));

const reachOf = (shares: readonly Share[]): number =>
  Math.max(0, ...shares.map(({ lower, upper }) => (upper - lower) / 2));

/** Learns a model, and then draws rows at random to measure how far its counts are off. */
export class CountCourse implements Course<CountResult> {
  private readonly reviews: Reviews;
  private checked: { readonly key: string; readonly reach: number; readonly shares: Share[] } | undefined;

  constructor(
    private readonly certification: Certification,
    private readonly within: number | undefined,
  ) {
    this.reviews = new Reviews(certification);
  }

  get running(): Attempt | undefined {
    return this.certification.running;
  }

  /** The draws of an attempt that has ended narrow no range, so they use none of the budget. */
  get spent(): number {
    const { learning, source, running } = this.certification;
    const isStaleDraw = ({ record }: Entry): boolean =>
      record.source === source.name && record.attempt !== undefined && record.attempt !== running?.state.record.id;
    return (
      learning.spent -
      learning.log.entries.filter((entry) => isStaleDraw(entry) && learning.log.isInTable(entry.row)).length
    );
  }

  step(count: number, { limit }: Budget): Step {
    const { running, learning } = this.certification;
    if (running) return { draw: this.drawsDue(running) };
    const toLearn = Math.min(count, this.toLearn(limit));
    const ask = toLearn > 0 ? learning.questions(toLearn) : [];
    return ask.length > 0 || count === 0 ? { ask } : this.opening();
  }

  progress({ left: budgetLeft }: Budget): TargetProgress {
    const { running, learning } = this.certification;
    const drawn = running?.ownEntries.length ?? 0;
    const reach = running && drawn >= checkGap(0) ? this.reachAtCheck(running) : undefined;
    const inPoints = (share: number): string => `${(100 * share).toFixed(1)} points`;
    return {
      cost: `Counting the ${learning.log.scheme.words.many} of ${counted(learning.dataset.rowCount, 'row')}.`,
      fewestLabels: 0,
      drawn,
      mostMore: budgetLeft < Infinity ? Math.min(budgetLeft, learning.dataset.rowCount - this.spent) : undefined,
      ifStopped: reach
        ? `Stopping now gives ranges that reach about ${inPoints(reach)} to either side.`
        : 'The ranges stay wide until some rows have been drawn at random.',
      outlook: 'More answers narrow the ranges.',
      shares: running && ((reach !== undefined && this.checked?.shares) || []),
    };
  }

  outcome({ stopReason }: Status): CountResult {
    const { latest, learning, goal, source } = this.certification;
    const shares =
      latest && (latest.sequence.drawn.length > 0 || latest.settled.length === learning.dataset.rowCount)
        ? this.sharesIn(latest)
        : [];
    const skips = [...this.certification.answers().values()].filter((label) => label === undefined).length;
    const { rows: asked, agreed } = consistencyOf(learning.log, source);
    const isNarrow = shares.length > 0 && reachOf(shares) <= (this.within ?? -1);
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
      team: teamSummary(learning.log.ratingsOf(source)),
      question: goal.question,
      rows: learning.dataset.rowCount,
      labelsUsed: this.spent,
      draws: latest?.sequence.drawn.length ?? 0,
      ...(goal.askOnce && { askOnce: true }),
      stopReason: isNarrow ? 'narrow-enough' : stopReason,
      warnings: [
        ...learning.dataset.warnings,
        ...learning.knowledge().warnings,
        ...warnings.filter((warning) => warning !== false),
      ],
    };
  }

  /** Random rows alone would take about 1/within² answers, and a model saves about half of them. */
  private toLearn(budget: number): number {
    const { dataset, evidence, entries } = this.certification.learning;
    const total = Math.min(budget, 1 / (2 * (this.within ?? 0) ** 2), dataset.rowCount);
    return (
      answersToLearn(total, { input: hasColumns(dataset.input), guesses: evidence.guesses !== undefined }) -
      entries.length
    );
  }

  private opening(): Step {
    const { certification } = this;
    const { learning } = certification;
    const review =
      hasColumns(learning.dataset.input) || learning.evidence.guesses
        ? this.reviews.at(learning.entries.length)
        : undefined;
    const predictions = certification.packed(
      review?.risks.predictions.classOf ?? (() => undefined),
      learning.classNames.all,
    );
    return certification.opening({
      claim: { kind: 'shares', predictions },
      bets: TOTAL_BETS,
      weightOf: review && countingWeights(review),
    });
  }

  private drawsDue(attempt: Attempt): number {
    if (this.within === undefined) return Infinity;
    const drawn = attempt.ownEntries.length;
    const sinceCheck = drawn % checkGap(drawn);
    if (sinceCheck === 0 && drawn > 0 && this.reachAtCheck(attempt) <= this.within) return 0;
    return checkGap(drawn) - sinceCheck;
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
      this.checked = { key, shares, reach: shares.length > 0 ? reachOf(shares) : 1 / 2 };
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
}
