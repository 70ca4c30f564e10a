import { memoised } from '../../base/math/memoised.ts';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { withSpentAttempts } from '../../certify/audit/account.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../../certify/audit/attempt-register.ts';
import {
  type ClassFinding,
  classFindings,
  consistencyWarnings,
  labelWarnings,
  mistakesOf,
} from '../../certify/audit/findings.ts';
import { type ClassOf, holdsClasses, packClasses } from '../../certify/audit/frozen-rows.ts';
import { isInFrame, levelOf } from '../../certify/audit/metrics.ts';
import { seenBy } from '../../certify/audit/tag-scores.ts';
import { measureOf } from '../../certify/claims/claim.ts';
import { type Share, sharesOf } from '../../certify/claims/shares.ts';
import { BOLD_BETS, measuringBets } from '../../certify/planning/bets.ts';
import { drawsToGo } from '../../certify/planning/cost.ts';
import { type Cost, leastCostOf, refuseBudget } from '../../certify/planning/least-cost.ts';
import { rangeOnDraws, shownRange } from '../../certify/planning/range.ts';
import { weightsByMargin } from '../../certify/planning/weights.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { evenRows } from '../../data/dataset/even-rows.ts';
import type { Contradiction, PoolPredictions } from '../../data/dataset/pool-predictions.ts';
import { givenPredictions, predictPool } from '../../data/dataset/pool-predictions.ts';
import type { AttemptState } from '../../data/journal/answer-log.ts';
import type { FrozenClaim } from '../../data/journal/record.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { describeTargets, WITHDRAWN } from '../../rule/describe-certificate.ts';
import { classesOf, encoderOf, hashOfRule, metCertificate, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import type { Course, Status, Step, TargetProgress } from '../agenda.ts';
import { atLastCheck } from '../last-check.ts';
import type { OneOf } from '../result.ts';
import { auditProgress, restartOf, type Stage } from './audit-progress.ts';

export interface GuessAuditResult {
  readonly certificate: Certificate;
  /** The rows that this audit put to the source, over all its runs. */
  readonly labelsUsed: number;
  readonly stopReason: OneOf<'target-met' | 'target-missed' | 'budget' | 'pool-exhausted' | 'stopped'>;
  /** The drawn rows that count against the rule. They are kept back while the audit is unfinished. */
  readonly mistakes: readonly Contradiction[];
  /** Recall and precision for each class. They are kept back too. */
  readonly byClass: readonly ClassFinding[];
  /** Each class's true share of the table, if the draws were from all of it. */
  readonly shares?: readonly Share[];
  readonly warnings: readonly string[];
}

export interface AuditResult extends GuessAuditResult {
  /**
   * The rule with its new certificate. It has none while the audit is unfinished. An audit with no target leaves a `met`
   * certificate in place, unless it finds against it.
   */
  readonly rule: Rule;
}

/** What is audited: a rule, or a table's guesses. */
export interface Audited<Outcome> {
  readonly rule?: Rule;
  readonly classes: readonly string[];
  predict(): PoolPredictions;
  freeze(): FrozenClaim;
  /** Whether an attempt froze this very thing. */
  isFrozenAs(claim: FrozenClaim): boolean;
  /** `isFinished` is false while the mistakes are kept back. */
  outcome(found: GuessAuditResult, isFinished: boolean): Outcome;
}

const SPOILED = 'Answers were corrected after the last attempt closed, so this is a new attempt.';
const KEPT = 'The rule keeps the certificate that it had. This audit had no target, so it does not replace it.';

export function auditedRule(rule: Rule, register: AttemptRegister): Audited<AuditResult> {
  const ruleHash = hashOfRule(rule);
  return {
    rule,
    classes: classesOf(rule),
    predict: () => predictPool(rule, register.dataset),
    freeze: () => ({ kind: 'rule', rule: withoutCertificate(rule) }),
    isFrozenAs: memoised((claim: FrozenClaim) => claim.kind === 'rule' && hashOfRule(claim.rule) === ruleHash),
    outcome(found, isFinished) {
      const isWithdrawn = register.withdrawn().some((other) => other.ruleHash === ruleHash);
      const warnings = [...(isWithdrawn ? [WITHDRAWN] : []), ...found.warnings];
      if (!isFinished) return { ...found, rule: withoutCertificate(rule), warnings };
      const earlier = metCertificate(rule);
      if (found.certificate.verdict === undefined && earlier && !isWithdrawn && !refutes(found.certificate, earlier))
        return { ...found, rule, warnings: [...warnings, KEPT] };
      const certificate = withSpentAttempts(found.certificate, rule.certificate);
      return { ...found, certificate, rule: { ...rule, certificate }, warnings };
    },
  };
}

/** Rows that a key identifies stay the same rows when their guesses change, but the claim is then about other guesses. */
export function auditedGuesses(
  classOf: ClassOf,
  classes: readonly string[],
  dataset: Dataset,
): Audited<GuessAuditResult> {
  const [predictions, packed] = [
    givenPredictions(classOf, dataset.rowCount),
    packClasses(dataset.identities, classOf, classes),
  ];
  return {
    classes,
    predict: () => predictions,
    freeze: () => ({ kind: 'guesses', predictions: packed }),
    isFrozenAs: memoised(
      (claim: FrozenClaim) => claim.kind === 'guesses' && holdsClasses(dataset.identities, claim.predictions, classOf),
    ),
    outcome: (found) => found,
  };
}

/** Audits one given rule, or one set of guesses. */
export class AuditCourse<Outcome> implements Course<Outcome> {
  readonly onlyDraws = true;
  private checkedCost: Cost | undefined;
  private wasSpoiled = false;

  constructor(
    private readonly audited: Audited<Outcome>,
    private readonly goal: Goal,
    private readonly register: AttemptRegister,
    private readonly budget: number | undefined,
  ) {
    this.cost();
    const [{ log }, { rule, classes }] = [register, audited];
    const outdated = classes.find((name) => log.renamed(name, log.placeOf(rule)) !== name);
    if (outdated !== undefined && this.running === undefined)
      throw new InputError(
        `The journal has renamed the class ${quoted(outdated)} since this rule was saved. Learn the rule again, or name another ${option('journal')}.`,
      );
  }

  get running(): Attempt | undefined {
    const { latest } = this;
    return latest?.isAlive ? latest : undefined;
  }

  get spent(): number {
    return this.running?.ownEntries.length ?? 0;
  }

  step(): Step {
    const { goal, latest, audited } = this;
    this.cost();
    if (latest?.isAlive) return { draw: Infinity };
    this.wasSpoiled ||= latest?.isWithdrawn === false;
    // A later attempt has less δ, and so costs more.
    if (latest) this.checkedCost = undefined;
    const drawing = this.hasTarget
      ? { bets: BOLD_BETS, ...this.weighting() }
      : {
          bets: measuringBets(this.register.nextShare(goal).delta, this.budget as number),
          betsFollowOdds: true as const,
        };
    return { goal, open: { by: 'audit', claim: audited.freeze(), ...drawing } };
  }

  progress(): TargetProgress | undefined {
    const [{ running }, cost] = [this, this.cost()];
    const progress =
      running && cost ? progressOf(running) : { drawn: 0, ifStopped: 'Stopping now gives no certificate.' };
    return cost && { cost: cost.sentence, fewestLabels: cost.fewestLabels, ...progress, ...this.restart() };
  }

  outcome({ stopReason }: Status): Outcome {
    const { running: attempt, audited, register, spent: labelsUsed } = this;
    const warnings = this.wasSpoiled ? [SPOILED] : [];
    if (!attempt?.isClosed) {
      const certificate = register.blankCertificate(this.goal, audited.rule);
      return audited.outcome(
        { certificate, labelsUsed, stopReason: 'stopped', mistakes: [], byClass: [], warnings },
        false,
      );
    }
    const certificate = attempt.certificate();
    const { verdict } = certificate;
    const found: GuessAuditResult = {
      certificate,
      labelsUsed,
      stopReason: verdict === 'met' || verdict === 'missed' ? `target-${verdict}` : stopReason,
      mistakes: mistakesOf(attempt, register.dataset),
      byClass: classFindings(attempt),
      shares: sharesOf(attempt),
      warnings: [
        ...warnings,
        ...labelWarnings(attempt),
        ...(verdict === 'met' ? consistencyWarnings(certificate) : []),
      ],
    };
    return audited.outcome(found, true);
  }

  /** Only a changed answer ends an attempt at the same claim and goal, so an earlier one means that this happened. */
  private restart(): Pick<Stage, 'setback'> {
    const { running, register, goal, audited } = this;
    if (running === undefined || running.isClosed) return {};
    const isEarlier = (state: AttemptState): boolean =>
      state.at < running.state.at && register.hasGoal(state, goal) && audited.isFrozenAs(state.record.claim);
    return register.log.attempts.some(isEarlier) ? { setback: restartOf(running) } : {};
  }

  private get hasTarget(): boolean {
    return this.goal.targets.some(({ target }) => target !== undefined);
  }

  /** The first draws are uniform, so a flawless rule pays nothing for the weights that help one near its target. */
  private weighting(): Pick<Frozen, 'weightOf' | 'plainDraws'> {
    const {
      targets: [target, ...others],
      abstain,
      scope,
    } = this.goal;
    if (others.length > 0 || scope !== 'file' || !['accuracy', 'precision'].includes(target.metric)) return {};
    const predictions = this.audited.predict();
    const [{ marginOf }, { isDrawn = () => true }] = [predictions, measureOf(target, predictions, abstain)];
    const margins = Float64Array.from(evenRows(this.register.dataset).filter(isDrawn), marginOf);
    const weightAt = weightsByMargin(margins, levelOf(target));
    if (weightAt === undefined) return {};
    return {
      weightOf: (row) => (isDrawn(row) ? weightAt(marginOf(row)) : 0),
      plainDraws: this.checkCost().fewestLabels,
    };
  }

  private get latest(): Attempt | undefined {
    return this.register.current(this.goal, ({ record }) => this.audited.isFrozenAs(record.claim));
  }

  /** It refuses a budget that is too small as soon as the rule can be run, which for a model may take its vectors. */
  private cost(): Cost | undefined {
    const { rule } = this.audited;
    const canRun = !rule || !encoderOf(rule) || this.register.dataset.vectors?.hash() !== undefined;
    if (this.hasTarget && canRun) this.checkedCost ??= this.checkCost();
    return this.checkedCost;
  }

  private checkCost(): Cost {
    const { goal, register, running: attempt, budget } = this;
    const { dataset, log } = register;
    const { classOf, keeps } = this.audited.predict();
    const countRows = (holds: (row: number) => boolean): number => {
      let count = 0;
      for (let row = 0; row < dataset.rowCount; row++) if ((!goal.abstain || keeps(row)) && holds(row)) count++;
      return count;
    };
    const cost = leastCostOf(goal.targets, {
      confidence: goal.confidence,
      delta: (attempt?.state.record ?? register.nextShare(goal)).delta,
      rowsFor: (target) => (goal.scope === 'file' ? countRows((row) => isInFrame(target, classOf(row))) : Infinity),
      prevalence:
        countRows((row) =>
          goal.targets.some((target) => target.class && seenBy(target, classOf(row)) === target.class),
        ) / countRows(() => true),
    });
    // Answers that are already known may be drawn at no charge, and a withdrawal has to be reported whatever the budget.
    const free = Math.floor((log.answersOf({ name: goal.source }).size * cost.fewestLabels) / dataset.rowCount);
    const isHopeless = budget !== undefined && budget + free < cost.fewestLabels;
    if (isHopeless && attempt === undefined && register.withdrawn().length === 0) refuseBudget(budget, cost);
    return cost;
  }
}

/** An audit is called unlikely to pass only if it would fail with its misses fewer by so many standard errors. */
const DOUBTFUL_OPTIMISM = 2;

const checked = atLastCheck((_, { entries, sequence }) => {
  if (entries.length === 0) return undefined;
  const toGo = (optimism: number): number => drawsToGo(sequence, optimism);
  return { range: rangeOnDraws(entries.length, toGo), isUnlikely: toGo(DOUBTFUL_OPTIMISM) === Infinity };
});

function progressOf(attempt: Attempt): Stage {
  const [check, drawn, { scope, targets }] = [checked(attempt), attempt.ownEntries.length, attempt.state.record];
  const range = check && shownRange(check.range, drawn, scope === 'file' ? attempt.dataset.rowCount : Infinity);
  const stage = auditProgress(attempt, range, drawn);
  if (attempt.isMet || !check?.isUnlikely) return stage;
  return { ...stage, outlook: `On the answers so far, this audit is unlikely to certify ${describeTargets(targets)}.` };
}

/** Whether new bounds rule out a target that was met. */
function refutes({ claims }: Certificate, met: Certificate): boolean {
  return met.claims.some(({ metric, class: name, target = 0 }) => {
    const found = claims.find((claim) => claim.metric === metric && claim.class === name);
    return found !== undefined && (metric === 'false-positive-rate' ? found.lower > target : found.upper < target);
  });
}
