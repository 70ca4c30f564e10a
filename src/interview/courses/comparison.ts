import { sum } from '../../base/math/dense.ts';
import { memoised } from '../../base/math/memoised.ts';
import { InputError } from '../../base/messages.ts';
import { counted, listed, quoted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRegister, Goal } from '../../certify/audit/attempt-register.ts';
import { type ClassOf, holdsClasses, packClasses } from '../../certify/audit/frozen-rows.ts';
import { type Range, TOTAL_BETS } from '../../certify/audit/total.ts';
import { gainOf } from '../../certify/claims/gain.ts';
import { asShareOf } from '../../certify/claims/shares.ts';
import type { FrozenClaim } from '../../data/journal/record.ts';
import type { Budget, Course, Status, Step, TargetProgress } from '../agenda.ts';
import type { OneOf } from '../result.ts';

export interface Comparison {
  /** Which rule is right on more rows of this table. It is undefined if the answers cannot tell. */
  readonly better: 'old' | 'new' | undefined;
  /** The new rule's accuracy less the old one's. The range holds with the chance `confidence`. */
  readonly gain: Range;
  readonly confidence: number;
  readonly source: string;
  readonly question?: string;
  /** The rows of the table, and those on which the rules differ. */
  readonly rows: number;
  readonly differingRows: number;
  /** The rows that were drawn among those, and on how many each rule was right. */
  readonly draws: number;
  readonly right: { readonly old: number; readonly new: number };
  readonly labelsUsed: number;
  /** Set if it assumes that the source always answers equal inputs alike. */
  readonly askOnce?: true;
  readonly stopReason: OneOf<'decided' | 'budget' | 'pool-exhausted' | 'stopped'>;
  readonly warnings: readonly string[];
}

/** Two rules' predictions, under one spelling for each class. */
export interface Rivals {
  readonly classes: readonly string[];
  readonly old: ClassOf;
  readonly new: ClassOf;
}

export const betterBy = ({ lower, upper }: Range): Comparison['better'] =>
  lower > 0 ? 'new' : upper < 0 ? 'old' : undefined;

/** So many answers that name no class of either rule are no chance. */
const STRANGE_ANSWERS = 5;

/** Against other classes both rules are always wrong, which would read as a tie. */
function refuseOtherClasses({ labels, claim: { classes }, sequence }: Attempt): void {
  const given = sequence.drawn.flatMap((row) => labels.get(row) ?? []);
  const isEnough = given.length >= Math.min(STRANGE_ANSWERS, sequence.chosen.tests[0].setup.frame.rows.length);
  if (!isEnough || [...labels.values()].some((label) => classes.includes(label ?? ''))) return;
  throw new InputError(
    `The classes do not match: the source gives ${listed([...new Set(given)].map(quoted), 4)}, and the rules give ${listed(classes.map(quoted), 4)}. Have the source use the rules' names.`,
  );
}

/** Draws among the rows on which two rules differ, until one of them is shown to be better. */
export class ComparisonCourse implements Course<Comparison> {
  readonly onlyDraws: boolean;
  private readonly differs: Uint8Array;
  private readonly differingRows: number;
  private readonly isFrozenAs = memoised((claim: FrozenClaim) => {
    const [{ identities }, { rivals }] = [this.register.dataset, this];
    return (
      claim.kind === 'gain' &&
      holdsClasses(identities, claim.predictions, rivals.new) &&
      holdsClasses(identities, claim.rivals, rivals.old)
    );
  });

  constructor(
    private readonly rivals: Rivals,
    private readonly goal: Goal,
    private readonly register: AttemptRegister,
  ) {
    this.differs = new Uint8Array(register.dataset.rowCount).map((_, row) =>
      Number(rivals.old(row) !== rivals.new(row)),
    );
    this.differingRows = sum(this.differs);
    this.onlyDraws = this.differingRows > 0;
  }

  get running(): Attempt | undefined {
    const attempt = this.register.current(this.goal, ({ record }) => this.isFrozenAs(record.claim));
    return attempt?.isAlive ? attempt : undefined;
  }

  get spent(): number {
    return this.running?.ownEntries.length ?? 0;
  }

  step(): Step {
    const { running, goal, rivals: both, differs } = this;
    if (running) refuseOtherClasses(running);
    if (running) return { draw: betterBy(gainOf(running)) ? 0 : Infinity };
    if (this.differingRows === 0) return { ask: [], ifNone: 'pool-exhausted' };
    const [predictions, rivals] = [both.new, both.old].map((classOf) =>
      packClasses(this.register.dataset.identities, classOf, both.classes),
    );
    const claim = { kind: 'gain', predictions, rivals } as const;
    return { goal, open: { by: 'diff', claim, bets: TOTAL_BETS, weightOf: (row) => differs[row] } };
  }

  progress({ limit }: Budget): TargetProgress {
    const { spent, differingRows } = this;
    return {
      cost: `The rules differ on ${counted(differingRows, 'row')}, and only those are asked.`,
      fewestLabels: 0,
      drawn: spent,
      mostMore: Math.min(limit, differingRows) - spent,
      ifStopped: 'It ends sooner if one rule is clearly better.',
    };
  }

  outcome({ stopReason }: Status): Comparison {
    const { running: attempt, spent, goal, rivals, differingRows } = this;
    const rows = this.register.dataset.rowCount;
    const gain = attempt ? gainOf(attempt) : { estimate: 0, lower: -differingRows, upper: differingRows };
    const [better, drawn] = [betterBy(gain), attempt?.sequence.drawn ?? []];
    const labels = drawn.map((row) => attempt?.labels.get(row));
    const rightOf = (classOf: ClassOf): number =>
      drawn.filter((row, at) => labels[at] !== undefined && labels[at] === classOf(row)).length;
    const skips = labels.filter((label) => label === undefined).length;
    return {
      better,
      gain: asShareOf(gain, rows),
      confidence: goal.confidence,
      source: goal.source,
      question: goal.question,
      rows,
      differingRows,
      draws: drawn.length,
      right: { old: rightOf(rivals.old), new: rightOf(rivals.new) },
      labelsUsed: spent,
      ...(goal.askOnce && { askOnce: true }),
      stopReason: better ? 'decided' : stopReason,
      warnings:
        skips > 0
          ? [`The source skipped ${counted(skips, 'row')}. Those could favour either rule, which widens the range.`]
          : [],
    };
  }
}
