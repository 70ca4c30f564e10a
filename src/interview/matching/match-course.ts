import { Hasher } from '../../base/math/hash.ts';
import { packIntegers } from '../../base/math/packed-integers.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRegister, Goal } from '../../certify/audit/attempt-register.ts';
import type { Labels } from '../../certify/audit/metric-test.ts';
import { correctedBy, frozenMatching, hashOfMatches, reviewLabels } from '../../certify/claims/matches.ts';
import { STEADY_BETS } from '../../certify/planning/bets.ts';
import { type CostRange, shownRange } from '../../certify/planning/range.ts';
import type { AttemptState, Entry } from '../../data/journal/answer-log.ts';
import { reviewIn } from '../../data/records/match-answers.ts';
import { linksOf, type Matching } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import type { MatchScope } from '../../rule/certificate.ts';
import { describeTargets } from '../../rule/describe-certificate.ts';
import type { Source } from '../../rule/source.ts';
import type { Budget, Course, Status, Step, TargetProgress } from '../agenda.ts';
import { forecastFrom, likelyCost } from '../courses/audit-progress.ts';
import type { CandidateLists } from './candidate-lists.ts';
import type { MatchLearning } from './match-learning.ts';
import { MatchPlanner, type Plan } from './match-planner.ts';
import { type MatchResult, matchResult, type Saving } from './match-result.ts';

/** With a target, so many questions about pairs come first. They are quicker to answer than reviews. */
const PAIRS_FIRST = 15;

/** A forecast that moved with each answer would tell whether that answer agreed with the prediction. */
const FORECAST_EVERY = 10;

/** The ends of a forecast take the misses to be so many times those expected, and allow for the luck of the draw. */
const FORECAST = { least: { gloom: 0.4, luck: 0.7 }, most: { gloom: 2.5, luck: 1.3 } };

export interface MatchJob extends Saving {
  /** Its targets are empty if nothing is to be certified. */
  readonly goal: Goal;
  readonly scope: MatchScope;
  /** The lists depend on the course, so they are made after it. */
  lists(): CandidateLists;
}

/** Asks about pairs to learn. With a target it then reads doubtful records, freezes the matches and audits them. */
export class MatchCourse implements Course<MatchResult> {
  private readonly planner: MatchPlanner;
  private readonly records: RecordSet;
  readonly source: Source;
  private forecast: { readonly key: string; readonly range: CostRange | undefined } | undefined;

  constructor(
    readonly learning: MatchLearning,
    readonly register: AttemptRegister,
    readonly job: MatchJob,
  ) {
    const { dataset } = learning.setup;
    this.records = dataset.records;
    this.source = learning.log.terms.source as Source;
    this.planner = new MatchPlanner(learning, job.goal.targets, (entry) => this.isOwnReview(entry));
  }

  get spent(): number {
    return this.learning.log.spentBy(this.source.name);
  }

  get running(): Attempt | undefined {
    const { goal } = this.job;
    const latest = goal.targets.length > 0 ? this.register.current(goal, (state) => this.isUpToDate(state)) : undefined;
    return latest?.isAlive ? latest : undefined;
  }

  /** The source's reviews, for each record that they speak for. */
  reviewed(entries?: readonly Entry[]): Labels {
    return reviewLabels(this.records, this.learning.log.answersOf(this.source, entries));
  }

  /** The matches as they would now be written. */
  written(): Matching {
    const claim = this.running?.state.record.claim;
    if (claim?.kind !== 'matches') return this.learning.fit().matching;
    return correctedBy(this.records, frozenMatching(claim)(this.records), this.reviewed(), claim.apart);
  }

  /** The matches that a review's list must hold. Before the freeze, those of the round's fit save fitting at each read. */
  listed(): Matching {
    if (this.running || this.job.goal.targets.length === 0) return this.written();
    const { round } = this.planner.roundAt(this.learning.log.entries);
    return correctedBy(this.records, round.fit.matching, this.reviewed(), round.fit.evidence.apart);
  }

  step(count: number, budget: Budget): Step {
    const { running, learning, job } = this;
    if (job.goal.targets.length > 0) this.checkOneToOne();
    if (running) return this.auditStep(running, count);
    const wanted = job.goal.targets.length === 0 ? count : Math.min(count, this.pairsLacking);
    const pairs = learning.questions(wanted);
    if (pairs.length > 0 || count === 0 || job.goal.targets.length === 0)
      return { ask: pairs, ifNone: 'pool-exhausted' };
    const [{ rows, reads, draws }, { left }] = [this.planBeforeFreeze(), this.planner.roundAt(learning.log.entries)];
    const reviewed = this.reviewed();
    const unread = rows.filter((row) => !reviewed.has(row)).slice(0, left);
    // A budget that is too small still buys bounds, so it keeps enough for some draws.
    if (reads > 0 && unread.length > 0 && budget.left > Math.min(draws, budget.limit / 2)) return reading(unread);
    const { matching, evidence } = learning.fit();
    const links = packIntegers(linksOf(this.records, matching));
    const { reviewScope } = learning.setup.dataset;
    const frozen = { kind: 'matches', links, apart: evidence.apart, scope: job.scope, reviewScope } as const;
    const claim = { ...frozen, hash: hashOfMatches(frozen) };
    return {
      goal: job.goal,
      open: { by: 'match', claim, bets: STEADY_BETS, constraints: this.constraintsAt(Infinity) },
    };
  }

  progress(): TargetProgress | undefined {
    const { running, spent, job } = this;
    if (job.goal.targets.length === 0) return undefined;
    const certifying = `Certifying ${describeTargets(job.goal.targets)}`;
    const drawn = running?.ownEntries.length ?? 0;
    if (running?.isMet)
      return { cost: `${certifying}.`, fewestLabels: 0, drawn, likelyMore: 0, ifStopped: 'Stopping now certifies it.' };
    const range = this.costRange();
    const pairs = running ? 0 : this.pairsLacking;
    const cost = range
      ? likelyCost(certifying, range)
      : pairs > 0
        ? `${certifying} begins with ${counted(pairs, 'question')} about pairs. The cost is forecast after those.`
        : `${certifying}. The answers so far do not tell how many it will take.`;
    const ifStopped = 'Stopping now writes the matches with no certificate. The run can go on later.';
    return { cost, outlook: cost, fewestLabels: 0, drawn, ifStopped, ...forecastFrom(range, spent) };
  }

  outcome(status: Status): MatchResult {
    return matchResult(this, status);
  }

  /** The answers in all that a certificate is likely to take. */
  costRange(): CostRange | undefined {
    const { running, spent, records, learning } = this;
    if (!running && this.reviewed().size === 0 && this.pairsLacking > 0) return undefined;
    const key = String([running?.state.at, Math.floor(spent / FORECAST_EVERY)]);
    if (this.forecast?.key !== key) {
      const [least, likely, most] = [FORECAST.least, { gloom: 1, luck: 1 }, FORECAST.most].map(({ gloom, luck }) => {
        const { reads, draws } = running ? this.planner.duringAttempt(running, gloom) : this.planBeforeFreeze(gloom);
        return spent + luck * (reads + draws) + (luck > 1 ? 2 * FORECAST_EVERY : 0);
      });
      this.forecast = { key, range: { least, likely, most } };
    }
    const [start, end] = records.rangeOf(records.reviewedSide);
    const { pairs } = learning.evidenceOf(learning.log.entries);
    return this.forecast.range && shownRange(this.forecast.range, spent, pairs.length + end - start);
  }

  private get pairsLacking(): number {
    const { learning, job } = this;
    const { pairs, reviews } = learning.evidenceOf(learning.log.entries);
    return job.matcher || reviews.length > 0 ? 0 : Math.max(0, PAIRS_FIRST - pairs.length);
  }

  private planBeforeFreeze(gloom?: number): Plan {
    const { round } = this.planner.roundAt(this.learning.log.entries);
    const { delta } = this.register.nextShare(this.job.goal);
    return this.planner.beforeFreeze(round, this.reviewed(round.entries), delta, gloom);
  }

  /** The draws come first, since they also show how much reading there is to do. */
  private auditStep(attempt: Attempt, count: number): Step {
    if (attempt.isMet || count === 0) return { ask: [] };
    const { rows, draws } = this.planner.duringAttempt(attempt);
    const isDrawn = draws === 0 || attempt.nextDraws(1).length === 0;
    return rows.length > 0 && isDrawn ? reading(rows) : { draw: count };
  }

  private isOwnReview({ row, record }: Entry): boolean {
    return row < this.records.rowCount && record.source === this.source.name;
  }

  /** What matches that were frozen at a place rest on. The count of the answers falls if one of them is taken back. */
  private constraintsAt(place: number): string {
    const [{ log, setup }, { scope, matcher }] = [this.learning, this.job];
    const answers = log.entries.filter(({ at }) => at < place).length;
    return new Hasher().text(JSON.stringify([setup.dataset.compared, scope, matcher?.weights, answers])).hex;
  }

  /** A certificate would rest on the declaration, so it cannot go on once the source has contradicted that. */
  private checkOneToOne(): void {
    const [{ log }, taken] = [this.learning, new Set<number>()];
    for (const [row, label] of this.job.scope.oneToOne ? this.reviewed() : []) {
      const { matches } = reviewIn(this.records, row, label ?? '');
      if (matches.length > 1 || matches.some((match) => taken.size === taken.add(match).size))
        throw new InputError(
          `The answer for ${log.nameOf(row)} gives a record a second match. Correct it, or leave out ${option('oneToOne')}. The answers so far are saved.`,
        );
    }
  }

  /** Only this source's new reviews may correct frozen matches. Any other answer since would change the matches themselves. */
  private isUpToDate({ record, at }: AttemptState): boolean {
    const { entries } = this.learning.log;
    const before = new Set(entries.flatMap((entry) => (entry.at < at && this.isOwnReview(entry) ? entry.row : [])));
    const isCorrecting = (entry: Entry): boolean =>
      entry.at < at || (this.isOwnReview(entry) && !before.has(entry.row));
    return record.constraints === this.constraintsAt(at) && entries.every(isCorrecting);
  }
}

const reading = (rows: readonly number[]): Step => ({ ask: rows.map((row) => ({ row, reason: 'doubt' })) });
