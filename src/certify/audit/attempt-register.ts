import { memoised } from '../../base/math/memoised.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { sketchOf } from '../../data/dataset/sketch.ts';
import type { AnswerLog, AttemptState, Entry } from '../../data/journal/answer-log.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Certificate, SpentAttempts, Target } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { encoderOf, hashOfRule } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { isStale } from '../../rule/source.ts';
import { type About, aboutOf } from '../claims/claim.ts';
import { readyClaim } from '../claims/kinds.ts';
import { accountsOf, attemptDelta, isAboutSameRows } from './account.ts';
import { Attempt } from './attempt.ts';
import { packWeights } from './frozen-rows.ts';
import { withRenamedClasses } from './metrics.ts';
import { type FullSubject, subjectIn } from './subject.ts';

/** What is to be certified. An attempt is resumed only under the same goal, of which the seed is no part. */
export interface Goal extends FullSubject, Pick<AttemptRecord, 'targets' | 'confidence' | 'abstain'> {
  readonly about: About;
}

/** What an attempt freezes beside its goal. */
export interface Frozen
  extends Pick<AttemptRecord, 'by' | 'claim' | 'bets' | 'betsFollowOdds' | 'plainDraws' | 'constraints'> {
  weightOf?(row: number): number;
}

/** A team's answer can change with no correction, such as when a member is set aside. */
export interface Withdrawal {
  readonly rows: readonly number[];
  readonly corrections: readonly Entry[];
}

function keyOf(goal: Goal): string {
  const { about, confidence, abstain, declaredClasses } = goal;
  const spelt = (name: string = ''): string => (declaredClasses ? name : classKey(name));
  const targets = goal.targets.map(({ metric, class: name, target }) => [metric, spelt(name), target]);
  return JSON.stringify([subjectIn(goal), about, targets, confidence, abstain]);
}

/** Finds the journal's attempts, and pays for new ones. */
export class AttemptRegister {
  readonly claimOf = memoised((record: AttemptRecord) =>
    readyClaim(record.claim, { ...record, dataset: this.dataset }),
  );
  private readonly attemptFor = memoised(
    (state: AttemptState) => new Attempt(state, this.dataset, this.log, this.claimOf(state.record)),
  );
  private readonly sameRows = new WeakMap<AttemptRecord, boolean>();

  /** `draw` keys the random order of each new attempt. `spent` are the attempts that the audited rule's own file tells of. */
  constructor(
    readonly dataset: Dataset,
    readonly log: AnswerLog,
    private readonly draw: Pick<AttemptRecord, 'seed' | 'salt'>,
    private readonly spent: readonly SpentAttempts[] = [],
  ) {}

  /**
   * Among the attempts at a goal for which `suits` holds: one whose certificate stands, or else the latest.
   * So undoing a correction restores the certificate that it withdrew.
   */
  current(goal: Goal, suits: (state: AttemptState) => boolean): Attempt | undefined {
    const states = this.log.attempts.filter(
      (state) => this.hasVectorsOf(state) && this.hasGoal(state, goal) && suits(state),
    );
    const passed = states.findLast((state) => !state.isAbandoned && this.attemptFor(state).isMet);
    const state = passed ?? states.at(-1);
    return state && this.attemptFor(state);
  }

  /** The certificates that attempts on this table earned, and that corrections have since withdrawn. */
  withdrawn(): Certificate[] {
    return this.withdrawnAttempts().map((attempt) => attempt.certificate());
  }

  /**
   * What did so: the rows whose answers have changed, and the corrections that changed them, oldest first. Where one answer
   * speaks for other rows, any correction may be to blame.
   */
  withdrawal(): Withdrawal {
    const { log } = this;
    const [rows, corrections] = [new Set<number>(), new Set<Entry>()];
    for (const { state, source, underminingRows, claim } of this.withdrawnAttempts()) {
      const later = [
        ...log.entries.filter((entry) => entry.record.by === undefined && !state.closings[0].includes(entry)),
        ...log.opinionsOf(source).givenAfter(state.closedAt as number),
      ];
      const isToBlame = ({ row, record }: Entry): boolean =>
        ['correction', 'decision'].includes(record.reason) &&
        Boolean(underminingRows.includes(row) || claim.answersIn || state.record.askOnce);
      for (const row of underminingRows) rows.add(row);
      for (const entry of later.filter(isToBlame)) corrections.add(entry);
    }
    return { rows: [...rows], corrections: [...corrections].sort((left, right) => left.at - right.at) };
  }

  private withdrawnAttempts(): Attempt[] {
    if (this.log.revision === 0) return [];
    const tableHash = this.dataset.identities.tableHash();
    return this.log.attempts
      .filter((state) => state.record.tableHash === tableHash && state.closings.length > 0 && this.hasVectorsOf(state))
      .filter(({ record }) => !isStale(record.source))
      .map((state) => this.attemptFor(state))
      .filter((attempt) => attempt.isWithdrawn);
  }

  /** What the next attempt may spend. Every earlier one counts, however it ended. */
  nextShare(goal: Goal): { number: number; delta: number } {
    const accounts = accountsOf(goal.about, goal.targets);
    const isShared = (about: About, targets: readonly Target[]): boolean =>
      accountsOf(about, targets).some((account) => accounts.includes(account));
    const paid = this.log.attempts.filter((state) => {
      const { record } = state;
      if (!isShared(this.claimOf(record).about, [...record.targets, ...this.renamedTargets(state)])) return false;
      // All samples of a population are about the same rows, so a sample that has grown gets no fresh δ.
      if (record.scope === 'population' && goal.scope === 'population') return true;
      if (!this.sameRows.has(record)) this.sameRows.set(record, isAboutSameRows(record, this.dataset, this.log));
      return this.sameRows.get(record);
    });
    const elsewhere = this.spent.filter((one) => one.inputsHash === goal.inputsHash && isShared('rule', [one]));
    const number =
      1 +
      Math.max(paid.length, ...paid.map(({ record }) => record.number), ...elsewhere.map(({ attempts }) => attempts));
    return { number, delta: attemptDelta(number, goal.confidence) };
  }

  /** The attempt and its share of δ are written to the journal first. Only then is the order of the draw made. */
  async open(goal: Goal, { weightOf, ...frozen }: Frozen): Promise<void> {
    const { log, dataset, draw } = this;
    const { about: _, ...frozenGoal } = goal;
    await log.append({
      type: 'attempt',
      id: 1 + (log.attempts.at(-1)?.record.id ?? 0),
      ...this.nextShare(goal),
      ...frozenGoal,
      ...draw,
      ...frozen,
      classes: log.terms.classes?.map((name) => log.renamed(name)),
      weights: weightOf && packWeights(dataset.identities, weightOf),
      sketch: sketchOf(dataset),
      vectorsHash: 'rule' in frozen.claim && encoderOf(frozen.claim.rule) ? dataset.vectors?.hash() : undefined,
    });
  }

  /** The certificate of a claim of which nothing is known yet. */
  blankCertificate(goal: Goal, rule?: Rule): Certificate {
    const { about } = goal;
    return {
      ...(goal.targets.some(({ target }) => target !== undefined) && { verdict: 'undecided' }),
      confidence: goal.confidence,
      ...aboutOf(about),
      ...subjectIn(goal),
      claims: goal.targets.map((target) => ({ ...target, lower: 0, upper: 1 })),
      draws: 0,
      rows: this.dataset.rowCount,
      ruleHash: rule ? hashOfRule(rule) : '',
    };
  }

  /** A source that now reads other cells makes another claim, even if they are only in rows that were never drawn. */
  hasGoal(state: AttemptState, goal: Goal): boolean {
    const { record } = state;
    if (record.salt && this.draw.salt && record.salt !== this.draw.salt) return false;
    // A rule that was given to audit keeps its own names, whatever the journal has renamed since.
    const targets = record.by === 'audit' ? record.targets : this.renamedTargets(state);
    return keyOf({ ...record, about: this.claimOf(record).about, targets }) === keyOf(goal);
  }

  /** With other vectors a model predicts otherwise, and those predictions were never frozen. */
  private hasVectorsOf({ record }: AttemptState): boolean {
    const [{ rule }, { vectorsHash }] = [this.claimOf(record), record];
    return !rule || !encoderOf(rule) || (vectorsHash !== undefined && vectorsHash === this.dataset.vectors?.hash());
  }

  private renamedTargets({ record, at }: AttemptState): Target[] {
    return withRenamedClasses(record.targets, (name) => this.log.renamed(name, at));
  }
}

/** Whether two certificates come from one attempt, which may since have gone further. */
export function isSameAttempt(one: Certificate, other: Certificate): boolean {
  const keyOfAttempt = ({ tableHash, source, attempt, claims, about }: Certificate): string =>
    JSON.stringify([tableHash, source, attempt, about, claims.map(({ metric, target }) => [metric, target])]);
  return keyOfAttempt(one) === keyOfAttempt(other);
}
