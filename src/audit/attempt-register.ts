import type { Dataset } from '../dataset/dataset.ts';
import type { AnswerLog, AttemptState } from '../journal/answer-log.ts';
import { classKey } from '../journal/class-names.ts';
import type { AttemptRecord } from '../journal/record.ts';
import type { Aim, Certificate } from '../rule/certificate.ts';
import { hashOfRule, withoutCertificate } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { attemptDelta, nextAttemptNumber } from './account.ts';
import { Attempt } from './attempt.ts';
import { type FullSubject, subjectIn } from './subject.ts';

/** All that two attempts must share for one to go on as the other. The seed is not part of it. */
export interface Terms extends FullSubject {
  readonly aims: readonly Aim[];
  readonly confidence: number;
  readonly abstain: boolean;
}

function keyOf(terms: Terms): string {
  const { aims, confidence, abstain, isTable, declaredClasses } = terms;
  const isAnySpelling = isTable && declaredClasses === undefined;
  return JSON.stringify([
    subjectIn(terms),
    aims.map((aim) => [aim.metric, isAnySpelling ? classKey(aim.class ?? '') : aim.class, aim.target]),
    confidence,
    abstain,
  ]);
}

/** Finds the journal's attempts, and pays for new ones. */
export class AttemptRegister {
  private readonly attempts = new WeakMap<AttemptState, Attempt>();

  constructor(
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {}

  /**
   * Of the attempts on these terms that `matches`: one whose certificate stands, or else the latest. So taking back a
   * correction restores the certificate that it withdrew.
   */
  current(terms: Terms, matches: (record: AttemptRecord) => boolean): Attempt | undefined {
    const states = this.log.attempts.filter(({ record }) => keyOf(record) === keyOf(terms) && matches(record));
    const passed = states.findLast((state) => !state.isAbandoned && this.attemptFor(state).isMet);
    const state = passed ?? states.at(-1);
    return state && this.attemptFor(state);
  }

  /** The certificates that attempts on this table earned, and that corrections have since withdrawn. */
  withdrawn(): Certificate[] {
    if (this.log.revision === 0) return [];
    const tableHash = this.dataset.identities.tableHash();
    return this.log.attempts
      .filter(({ record, closings }) => record.tableHash === tableHash && closings.length > 0)
      .map((state) => this.attemptFor(state))
      .filter((attempt) => attempt.isWithdrawn)
      .map((attempt) => attempt.certificate());
  }

  /** What the next attempt may spend. */
  nextShare(terms: Terms): { number: number; delta: number } {
    const number = nextAttemptNumber(
      this.log.attempts.map(({ record }) => record),
      terms,
    );
    return { number, delta: attemptDelta(number, terms.confidence) };
  }

  /** Freezes and pays first. Only then is the order of the draw made. */
  async open(
    terms: Terms,
    plan: Pick<AttemptRecord, 'by' | 'seed' | 'rule' | 'settings' | 'bets' | 'closeCalls'>,
  ): Promise<Attempt> {
    const { log } = this;
    const id = 1 + (log.attempts.at(-1)?.record.id ?? 0);
    await log.append({
      type: 'attempt',
      id,
      ...this.nextShare(terms),
      ...terms,
      ...plan,
      rule: withoutCertificate(plan.rule),
    });
    return this.attemptFor(log.attempts[log.attempts.length - 1]);
  }

  /** The certificate of a rule of which nothing is known yet. */
  blankCertificate(rule: Rule, terms: Terms): Certificate {
    const { aims, confidence } = terms;
    return {
      ...(aims.some(({ target }) => target !== undefined) && { verdict: 'undecided' }),
      confidence,
      ...subjectIn(terms),
      claims: aims.map((aim) => ({ ...aim, lower: 0, upper: 1 })),
      draws: 0,
      rows: this.dataset.rowCount,
      ruleHash: hashOfRule(rule),
    };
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
