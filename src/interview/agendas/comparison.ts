import { counted } from '../../base/wording.ts';
import type { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRegister, Frozen, Goal } from '../../certify/audit/attempt-register.ts';
import { type ClassOf, freezeRows } from '../../certify/audit/frozen-rows.ts';
import { asShareOf, gainOf } from '../../certify/audit/shares.ts';
import { type Range, TOTAL_BETS } from '../../certify/audit/total.ts';
import type { RowRequest } from '../../learn/learner.ts';
import { emptyRule } from '../../rule/rule.ts';
import type { OneOf } from '../result.ts';
import type { Agenda, AgendaProgress } from './agenda.ts';

export interface Comparison {
  /** Which rule is right on more rows of this table. It is undefined if the answers cannot tell. */
  readonly better: 'old' | 'new' | undefined;
  /** The new rule's accuracy less the old one's. The range holds with the chance `confidence`. */
  readonly gain: Range;
  readonly confidence: number;
  readonly source: string;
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

const USUAL_BUDGET = 200;

const betterBy = ({ lower, upper }: Range): Comparison['better'] => (lower > 0 ? 'new' : upper < 0 ? 'old' : undefined);

/** Draws among the rows on which two rules differ, until one of them is shown to be better. */
export class ComparisonAgenda implements Agenda<Comparison> {
  private readonly rows: NonNullable<Frozen['rows']>;
  private readonly differingRows: number;

  constructor(
    private readonly rivals: Rivals,
    private readonly goal: Goal,
    private readonly register: AttemptRegister,
    private readonly budget: number = USUAL_BUDGET,
  ) {
    const { identities, rowCount } = register.dataset;
    const differs = new Uint8Array(rowCount).map((_, row) => Number(rivals.old(row) !== rivals.new(row)));
    this.rows = freezeRows(identities, { classOf: rivals.new, rivalOf: rivals.old, weightOf: (row) => differs[row] });
    this.differingRows = differs.reduce((total, one) => total + one, 0);
  }

  async next(count: number): Promise<RowRequest[]> {
    if (this.differingRows === 0) return [];
    const { rows, goal, rivals } = this;
    const attempt =
      this.attempt ??
      (await this.register.open(goal, { by: 'diff', rule: emptyRule(rivals.classes), bets: TOTAL_BETS, rows }));
    const requests = betterBy(gainOf(attempt)) ? [] : attempt.nextDraws(Math.min(count, this.budget - this.asked));
    if (requests.length === 0) await attempt.close();
    return requests;
  }

  async finish(): Promise<void> {
    await this.attempt?.close();
  }

  progress(): AgendaProgress {
    const { asked, budget, attempt, differingRows } = this;
    const target = {
      cost: `The rules differ on ${counted(differingRows, 'row')}, and only those are asked.`,
      fewestLabels: 0,
      drawn: asked,
      likelyMore: Math.min(budget, differingRows) - asked,
      ifStopped: 'It ends sooner if one rule is clearly better.',
    };
    return { asked, budget, isAuditing: differingRows > 0 && !attempt?.isClosed, target };
  }

  outcome(): Comparison {
    const { attempt, asked, goal, rivals, differingRows } = this;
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
      rows,
      differingRows,
      draws: drawn.length,
      right: { old: rightOf(rivals.old), new: rightOf(rivals.new) },
      labelsUsed: asked,
      ...(goal.askOnce && { askOnce: true }),
      stopReason: better
        ? 'decided'
        : drawn.length === differingRows
          ? 'pool-exhausted'
          : asked >= this.budget
            ? 'budget'
            : 'stopped',
      warnings:
        skips > 0
          ? [`The source skipped ${counted(skips, 'row')}. Those could favour either rule, which widens the range.`]
          : [],
    };
  }

  private get attempt(): Attempt | undefined {
    const { classes, predictions, rivals } = this.rows;
    const attempt = this.register.current(
      this.goal,
      ({ record: { rows } }) =>
        rows?.predictions === predictions && rows?.rivals === rivals && String(rows?.classes) === String(classes),
    );
    return attempt?.isAlive ? attempt : undefined;
  }

  private get asked(): number {
    return this.attempt?.ownEntries.length ?? 0;
  }
}
