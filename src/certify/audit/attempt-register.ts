import type { Dataset } from '../../data/dataset/dataset.ts';
import { sketchOf } from '../../data/dataset/sketch.ts';
import type { AnswerLog, AttemptState } from '../../data/journal/answer-log.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { encoderOf, hashOfRule, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { attemptDelta, isAboutSameRows, shareAccount } from './account.ts';
import { Attempt } from './attempt.ts';
import { withRenamedClasses } from './metrics.ts';
import { type FullSubject, subjectIn } from './subject.ts';

/** This is what is to be certified. An attempt is resumed only under the same goal. The seed is not part of it. */
export type Goal = FullSubject & Pick<AttemptRecord, 'aims' | 'confidence' | 'abstain' | 'classes' | 'measures'>;

/** What an attempt freezes beside its goal. */
export type Frozen = Pick<AttemptRecord, 'by' | 'rule' | 'settings' | 'bets' | 'rows' | 'plainDraws' | 'constraints'>;

function keyOf(goal: Goal): string {
  const { aims, confidence, abstain, declaredClasses } = goal;
  const spelt = (name: string = ''): string => (declaredClasses ? name : classKey(name));
  const targets = aims.map(({ metric, class: name, target }) => [metric, spelt(name), target]);
  return JSON.stringify([subjectIn(goal), targets, confidence, abstain, goal.measures]);
}

/** Finds the journal's attempts, and pays for new ones. */
export class AttemptRegister {
  private readonly attempts = new WeakMap<AttemptState, Attempt>();
  private readonly sameRows = new WeakMap<AttemptRecord, boolean>();

  /** `draw` keys the random order of each new attempt. */
  constructor(
    readonly dataset: Dataset,
    readonly log: AnswerLog,
    private readonly draw: Pick<AttemptRecord, 'seed' | 'salt'>,
  ) {}

  /**
   * Among the attempts at a goal for which `suits` holds, this gives one whose certificate stands, or else the latest.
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
    if (this.log.revision === 0) return [];
    const tableHash = this.dataset.identities.tableHash();
    return this.log.attempts
      .filter((state) => state.record.tableHash === tableHash && state.closings.length > 0 && this.hasVectorsOf(state))
      .map((state) => this.attemptFor(state))
      .filter((attempt) => attempt.isWithdrawn)
      .map((attempt) => attempt.certificate());
  }

  /** What the next attempt may spend. Every earlier one counts, however it ended. */
  nextShare(goal: Goal): { number: number; delta: number } {
    const paid = this.log.attempts.filter((state) => {
      const { record } = state;
      if (![record, this.renamedGoal(state)].some((earlier) => shareAccount(earlier, goal))) return false;
      // All samples of a population are about the same rows, so a sample that has grown gets no fresh δ.
      if (record.scope === 'population' && goal.scope === 'population') return true;
      if (!this.sameRows.has(record)) this.sameRows.set(record, isAboutSameRows(record, this.dataset, this.log));
      return this.sameRows.get(record);
    });
    return { number: paid.length + 1, delta: attemptDelta(paid.length + 1, goal.confidence) };
  }

  /** The attempt and its share of δ are written to the journal first. Only then is the order of the draw made. */
  async open(goal: Goal, frozen: Frozen): Promise<Attempt> {
    const { log, dataset, draw } = this;
    const id = 1 + (log.attempts.at(-1)?.record.id ?? 0);
    const rule = withoutCertificate(frozen.rule);
    const [sketch, vectorsHash] = [sketchOf(dataset), encoderOf(rule) && dataset.vectors?.hash()];
    await log.append({
      type: 'attempt',
      id,
      ...this.nextShare(goal),
      ...goal,
      ...draw,
      ...frozen,
      rule,
      sketch,
      ...(vectorsHash && { vectorsHash }),
    });
    return this.attemptFor(log.attempts[log.attempts.length - 1]);
  }

  /** The certificate of a rule of which nothing is known yet. */
  blankCertificate(rule: Rule, goal: Goal): Certificate {
    return {
      ...(goal.aims.some(({ target }) => target !== undefined) && { verdict: 'undecided' }),
      confidence: goal.confidence,
      ...subjectIn(goal),
      claims: goal.aims.map((target) => ({ ...target, lower: 0, upper: 1 })),
      draws: 0,
      rows: this.dataset.rowCount,
      ruleHash: hashOfRule(rule),
    };
  }

  /**
   * A run that declares no classes goes on with those of the attempt. A run that declares others makes another claim.
   * So does one whose source now holds other answers, even if only in rows that were never drawn.
   */
  private hasGoal(state: AttemptState, goal: Goal): boolean {
    if (state.record.salt && this.draw.salt && state.record.salt !== this.draw.salt) return false;
    // A rule that was given to audit keeps its own names, whatever the journal has renamed since.
    const earlier = state.record.by === 'audit' ? state.record : this.renamedGoal(state);
    const keysOf = (names: readonly string[]): string => JSON.stringify([...new Set(names.map(classKey))].sort());
    const hasSameClasses = !earlier.classes || !goal.classes || keysOf(earlier.classes) === keysOf(goal.classes);
    return hasSameClasses && keyOf(earlier) === keyOf(goal);
  }

  /** With other vectors a model predicts otherwise, and those predictions were never frozen. */
  private hasVectorsOf({ record: { rule, vectorsHash } }: AttemptState): boolean {
    return encoderOf(rule) === undefined || (vectorsHash !== undefined && vectorsHash === this.dataset.vectors?.hash());
  }

  private renamedGoal({ record, at }: AttemptState): Goal {
    const renamed = (name: string): string => this.log.renamed(name, at);
    return { ...record, aims: withRenamedClasses(record.aims, renamed), classes: record.classes?.map(renamed) };
  }

  private attemptFor(state: AttemptState): Attempt {
    const attempt = this.attempts.get(state) ?? new Attempt(state, this.dataset, this.log);
    this.attempts.set(state, attempt);
    return attempt;
  }
}

/** Whether two certificates come from one attempt, which may since have gone further. */
export function isSameAttempt(one: Certificate, other: Certificate): boolean {
  const keyOfAttempt = ({ tableHash, source, attempt, claims, isTable }: Certificate): string =>
    JSON.stringify([tableHash, source, attempt, isTable, claims.map(({ metric, target }) => [metric, target])]);
  return keyOfAttempt(one) === keyOfAttempt(other);
}
