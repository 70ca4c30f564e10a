import type { Dataset } from '../dataset/dataset.ts';
import type { AnswerLog, AttemptState } from '../journal/answer-log.ts';
import type { AttemptRecord } from '../journal/record.ts';
import { type Aim, type Certificate, hashOfRule, type Scope, withoutCertificate } from '../rule/certificate.ts';
import type { Rule } from '../rule/rule.ts';
import { attemptDelta, measureKey, nextAttemptNumber } from './account.ts';
import { Attempt } from './attempt.ts';
import type { Bets } from './betting.ts';

/** All that two attempts must share for one to go on as the other. The seed is not part of it. */
export interface Terms {
  readonly aims: readonly Aim[];
  readonly confidence: number;
  readonly scope: Scope;
  readonly abstain: boolean;
  readonly source: string;
}

const keyOf = ({ aims, confidence, scope, abstain, source }: Terms): string =>
  JSON.stringify([aims.map((aim) => [measureKey(aim), aim.target]), confidence, scope, abstain, source]);

/** Finds and opens the attempts of one table. */
export class AttemptRegister {
  private readonly attempts = new WeakMap<AttemptState, Attempt>();
  private readonly tableHash: string;

  constructor(
    private readonly dataset: Dataset,
    private readonly log: AnswerLog,
  ) {
    this.tableHash = dataset.identities.tableHash();
  }

  /** The latest attempt on these terms and on exactly these rows, among those that `matches`. */
  latest(terms: Terms, matches: (record: AttemptRecord) => boolean): Attempt | undefined {
    const state = this.log.attempts.findLast(
      ({ record }) => record.tableHash === this.tableHash && keyOf(record) === keyOf(terms) && matches(record),
    );
    return state && this.attemptFor(state);
  }

  /** What the next attempt may spend. */
  nextShare({ aims, confidence, scope }: Terms): { number: number; delta: number } {
    const number = nextAttemptNumber(
      this.log.attempts.map(({ record }) => record),
      { inputsHash: this.dataset.inputsHash, aims, scope },
    );
    return { number, delta: attemptDelta(number, confidence) };
  }

  /** Freezes and pays first. Only then is the order of the draw made. */
  async open(
    terms: Terms,
    plan: Pick<AttemptRecord, 'by' | 'seed' | 'settings'> & { rule: Rule; bets: Bets },
  ): Promise<Attempt> {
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
    return this.attemptFor(log.attempts[log.attempts.length - 1]);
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

  private attemptFor(state: AttemptState): Attempt {
    const attempt = this.attempts.get(state) ?? new Attempt(state, this.dataset, this.log);
    this.attempts.set(state, attempt);
    return attempt;
  }
}
