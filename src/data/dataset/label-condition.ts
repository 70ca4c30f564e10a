import { InputError, option } from '../../base/messages.ts';
import { counted, quoted, wholeNumber } from '../../base/wording.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { findColumn } from './find-column.ts';

const VERDICT = /^(?:(accept|approve)|reject|discard|ignore)(?:e?d)?$/i;

/** Some tools keep a suggested label beside a verdict on it. This leaves out the labels that a condition rules out, or warns of them. */
export class LabelCondition {
  private readonly position: number;
  private readonly value: string;
  private readonly verdicts = new Map<number, { accepted?: string; rejected: number }>();
  private leftOut = 0;

  /** `condition` is written `column=value`. `passedOver` are the columns that have a role of their own. */
  constructor(
    private readonly columns: readonly string[],
    private readonly condition: string | undefined,
    private readonly passedOver: readonly (string | undefined)[],
  ) {
    const [column, value] = partsOf(condition);
    [this.position, this.value] = [column === undefined ? -1 : findColumn(columns, column), classKey(value ?? '')];
  }

  /** Whether a labelled row's label counts. */
  allows(cells: readonly string[]): boolean {
    const fails = this.position >= 0 && classKey(cells[this.position]) !== this.value;
    if (fails) this.leftOut++;
    if (this.position >= 0) return !fails;
    cells.forEach((cell, position) => {
      const [verdict, accepts] = VERDICT.exec(cell) ?? [];
      if (verdict === undefined) return;
      const tally = this.verdicts.get(position) ?? { rejected: 0 };
      this.verdicts.set(position, accepts ? { ...tally, accepted: cell } : { ...tally, rejected: tally.rejected + 1 });
    });
    return true;
  }

  warnings(): string[] {
    const { columns, condition, leftOut, passedOver } = this;
    if (leftOut > 0) return [`Left out ${counted(leftOut, 'label')} where ${quoted(condition ?? '')} does not hold.`];
    return [...this.verdicts].flatMap(([position, { accepted, rejected }]) =>
      accepted === undefined || rejected === 0 || passedOver.includes(columns[position])
        ? []
        : `The column ${quoted(columns[position])} rejects ${wholeNumber(rejected)} of the labels, and they were learned as true. If it is a verdict on the labels, add ${option('labelIf', `${columns[position]}=${accepted}`)}.`,
    );
  }
}

export function partsOf(condition: string | undefined): [column?: string, value?: string] {
  if (condition === undefined) return [];
  const [, column, value] = /^(.+?)=(.*)$/s.exec(condition) ?? [];
  if (column === undefined) throw new InputError(`Write ${option('labelIf')} as COLUMN=VALUE, such as answer=accept.`);
  return [column, value];
}
