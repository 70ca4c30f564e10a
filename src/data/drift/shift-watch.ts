import { randomStream } from '../../base/math/random.ts';
import { Reservoir } from '../../base/math/reservoir.ts';
import { InputError } from '../../base/messages.ts';
import { encoderOf, inputOf } from '../../rule/kinds.ts';
import type { Rule, TableProfile } from '../../rule/rule.ts';
import { plainBuilder } from '../dataset/dataset.ts';
import { type Survey, surveyOf, surveyWith } from './profile.ts';
import { type ShiftReport, shiftsFrom } from './shift.ts';

/** Any move that matters shows in so many rows, so a longer table costs only its reading. */
const SAMPLED_ROWS = 10_000;

/** In fewer rows than this, even a column that has changed altogether can pass for chance. */
export const FEWEST_ROWS = 30;

export interface CheckResult extends ShiftReport {
  readonly rows: number;
  /** Set if no shift was found, but the rows are too few for one to show. */
  readonly isTooSmall: boolean;
}

/** Holds a table against a rule's profile, as it streams past. */
export class ShiftWatch {
  /** As JSON, since a slice of a chunk would keep the whole chunk in memory. */
  private readonly sample = new Reservoir<string>(SAMPLED_ROWS, randomStream('check'));
  private readonly profile: TableProfile;
  private rows = 0;

  constructor(private readonly rule: Rule) {
    if (rule.tableProfile === undefined) {
      throw new InputError(
        'This rule has no profile of its table to compare with, since it was written by hand or by an earlier version. Learn it again on the table that it was made for.',
      );
    }
    this.profile = rule.tableProfile;
  }

  /** Takes a row's input cells. */
  add(cells: readonly string[]): void {
    this.rows++;
    this.sample.offer(() => JSON.stringify(cells));
  }

  /** `predicted` counts the rule's own predictions for all the rows, which saves a model from making them again. */
  result(ignore: readonly string[] = [], predicted?: Pick<Survey, 'classes' | 'uncovered'>): CheckResult {
    const { rule, rows } = this;
    if (rows === 0) throw new InputError('The table has no rows to check.');
    const builder = plainBuilder(inputOf(rule));
    for (const cells of this.sample.kept) builder.add(JSON.parse(cells));
    // Other kinds of rule are compared by their margins too, and a model with an encoder by no prediction.
    const isCounted = predicted !== undefined && rule.kind === 'model' && !encoderOf(rule);
    const survey = (isCounted ? surveyWith : surveyOf)(rule, builder.build());
    const scaled = (count: number): number => (count * survey.rows) / rows;
    const counts = isCounted && {
      classes: new Map(Array.from(predicted.classes, ([name, count]) => [name, scaled(count)])),
      uncovered: scaled(predicted.uncovered),
    };
    const report = shiftsFrom(this.profile, rule, { ...survey, ...counts }, ignore);
    return { ...report, rows, isTooSmall: !report.shifted && rows < FEWEST_ROWS };
  }
}
