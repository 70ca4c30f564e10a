// The rows of a result, for the page to filter and turn through.

import { filtered } from '../../base/math/compact-lists.ts';
import { UnionFind } from '../../base/math/union-find.ts';
import { percent, wholeNumber } from '../../base/wording.ts';
import { predictPool } from '../../data/dataset/pool-predictions.ts';
import type { MatchDataset } from '../../data/records/match-dataset.ts';
import type { MatchResult } from '../../interview/matching/match-result.ts';
import { leadsOf } from '../../learn/guesses/leads.ts';
import { countsByClass } from '../../rule/label-scheme.ts';
import type { AnyOutcome, FileInterview } from '../person/file-interview.ts';
import type { ResultQuery, ResultRows } from './protocol.ts';

const ROWS_SHOWN = 25;

/** What one kind of result says of each row. */
interface Verdicts {
  /** What the column of classes is called. */
  readonly heading: string;
  /** The rows to list, in their usual order. The default is all. */
  readonly rows?: Int32Array;
  classOf(row: number): string | undefined;
  /** What is shown for a row, if that is not the class that it is filtered by. */
  shownAs?(row: number): string;
  /** Where the user finds a row, if its index does not say. */
  placeOf?(row: number): string;
  /** The lower it is, the more the row is in doubt. */
  sureness?(row: number): number;
  remarkOn?(row: number): string | undefined;
}

function verdictsOf(outcome: AnyOutcome, { plan, interview }: FileInterview): Verdicts {
  const { dataset } = plan;
  if ('matcher' in outcome) return matchVerdicts(outcome, dataset as MatchDataset);
  if ('predictions' in outcome) {
    const { predictions, probabilities, labelledBy } = outcome;
    const isAnswered = (row: number): boolean => labelledBy[row] === 'source';
    return {
      heading: 'Label',
      classOf: (row) => (predictions[row] === undefined ? undefined : plan.log.scheme.mapped(predictions[row], String)),
      sureness: (row) => (isAnswered(row) ? 2 : (probabilities[row] ?? 0)),
      remarkOn: (row) =>
        isAnswered(row)
          ? 'answered'
          : probabilities[row] === undefined
            ? undefined
            : `${percent(probabilities[row])} sure`,
    };
  }
  const answers = new Map(interview.history().map(({ index, label }) => [index, label]));
  const beside = (classOf: Verdicts['classOf']) => (row: number) =>
    answers.get(row) && (answers.get(row) === classOf(row) ? 'answered so' : `answered ${answers.get(row)}`);
  if ('rule' in outcome) {
    const { classOf, marginOf } = predictPool(outcome.rule, dataset);
    return { heading: 'Prediction', classOf, sureness: marginOf, remarkOn: beside(classOf) };
  }
  if ('mistakes' in outcome && dataset.guesses) {
    const { classOf } = leadsOf({ ...dataset.guesses, names: dataset.guesses.spellings });
    const wrong = new Set(outcome.mistakes.map(({ index }) => index));
    const sureness = (row: number): number =>
      wrong.has(row) ? -1 : answers.has(row) ? 2 : dataset.guesses?.ranks?.[row] || 0;
    return { heading: 'In the column', classOf, sureness, remarkOn: beside(classOf) };
  }
  return { heading: 'Answer', rows: Int32Array.from(answers.keys()).sort(), classOf: (row) => answers.get(row) };
}

/** The records that have a match, each beside the others of its group. A group is all that a chain of pairs joins. */
function matchVerdicts({ clusters, pairs = [], explain }: MatchResult, { records }: MatchDataset): Verdicts {
  // The pairs are joined by their places, those of the right table following those of the left.
  const [, leftCount] = records.rangeOf(0);
  const joined = new UnionFind(records.rowCount);
  for (const { left, right } of pairs) joined.join(left, leftCount + right);
  const [roots, members] = [joined.roots(), new Map<number, number[]>()];
  const keyOf = (row: number): number =>
    clusters?.[records.placeOf(row)] ?? roots[records.sideOf(row) * leftCount + records.placeOf(row)];
  for (let at = 0; at < records.rowCount; at++) {
    const row = at < leftCount ? records.rowAt(0, at) : records.rowAt(1, at - leftCount);
    if (!members.get(keyOf(row))?.push(row)) members.set(keyOf(row), [row]);
  }
  const weakest = new Map<number, number>();
  for (const { left, probability } of pairs)
    weakest.set(roots[left], Math.min(probability, weakest.get(roots[left]) ?? 1));
  const membersWith = (row: number): number[] => members.get(keyOf(row)) as number[];
  const placeAt = (row: number, at: number): number => records.placeOf(membersWith(row).at(at) as number);
  return {
    heading: 'Group',
    rows: Int32Array.from([...members.values()].filter((rows) => rows.length > 1).flat()),
    classOf: (row) => `groups of ${membersWith(row).length}`,
    shownAs: (row) => String(clusters ? keyOf(row) : placeAt(row, 0) + 1),
    placeOf: (row) =>
      `${clusters ? '' : ['left ', 'right '][records.sideOf(row)]}${wholeNumber(records.placeOf(row) + 1)}`,
    // One figure stands for the group, so that its records stay together.
    sureness: (row) => weakest.get(keyOf(row)) ?? explain(placeAt(row, 0), placeAt(row, -1)).probability,
  };
}

export class ResultTable {
  private readonly verdicts: Verdicts;
  private readonly rows: Int32Array;
  private byDoubt: Int32Array | undefined;
  /** The rows of each class, the largest first. */
  readonly classes: readonly (readonly [name: string, rows: number])[];

  constructor(
    outcome: AnyOutcome,
    private readonly fileInterview: FileInterview,
  ) {
    this.verdicts = verdictsOf(outcome, fileInterview);
    this.rows = this.verdicts.rows ?? new Int32Array(fileInterview.plan.dataset.rowCount).map((_, row) => row);
    const counts = new Map<string, number>();
    for (const row of this.rows) {
      const name = this.verdicts.classOf(row) ?? '';
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    this.classes = [...countsByClass(fileInterview.plan.log.scheme, counts)].sort((left, right) => right[1] - left[1]);
  }

  page({ only, order, start }: ResultQuery): ResultRows {
    const { heading, classOf, shownAs = classOf, placeOf, remarkOn, sureness } = this.verdicts;
    const { dataset, rowAt, log } = this.fileInterview.plan;
    const all = order === 'doubt' && sureness ? this.inOrderOf(sureness) : this.rows;
    const chosen =
      only === undefined ? all : filtered(all, (row) => log.scheme.partsOf(classOf(row) ?? '').includes(only));
    const columns = dataset.shown ?? [];
    return {
      heading,
      columns,
      hasDoubts: sureness !== undefined,
      total: chosen.length,
      size: ROWS_SHOWN,
      rows: Array.from(chosen.subarray(start, start + ROWS_SHOWN), (index) => {
        const row = rowAt(index);
        return {
          index,
          place: placeOf?.(index) ?? wholeNumber(index + 1),
          cells: columns.map((column) => String(row[column] ?? '')),
          label: shownAs(index),
          remark: remarkOn?.(index),
        };
      }),
    };
  }

  private inOrderOf(sureness: (row: number) => number): Int32Array {
    if (this.byDoubt) return this.byDoubt;
    const keys = Float64Array.from(this.rows, sureness);
    const places = new Int32Array(keys.length)
      .map((_, at) => at)
      .sort((left, right) => keys[left] - keys[right] || left - right);
    this.byDoubt = places.map((at) => this.rows[at]);
    return this.byDoubt;
  }
}
