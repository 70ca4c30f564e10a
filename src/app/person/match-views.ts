import { clipped, counted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import type { MatchDataset } from '../../data/records/match-dataset.ts';
import type { CandidateLists } from '../../interview/matching/candidate-lists.ts';
import type { ColumnPair } from '../../rule/matcher/matcher.ts';

export interface RecordView {
  readonly row: number;
  /** Its key or its number, with its table if there are two. */
  readonly name: string;
  /** How many records it stands for, since identical ones are listed once. */
  readonly copies: number;
  readonly cells: readonly string[];
}

/** A record, with the candidates among which to tick its matches. */
export interface MatchView {
  readonly index: number;
  readonly isPair: boolean;
  /** The first `compared` of them are those in which differences are marked. */
  readonly columns: readonly string[];
  readonly compared: number;
  readonly record: RecordView;
  readonly candidates: readonly RecordView[];
  readonly ticked: readonly number[];
}

/** How a person has changed a review's list: by ticks, by asking for a longer one, or by a search. */
export interface Listing {
  readonly ticked?: readonly number[];
  readonly atLeast?: number;
  readonly query?: string;
}

/** Questions about matches as the terminal and the page show them. */
export class MatchViews {
  private readonly columns: readonly ColumnPair[];

  constructor(
    readonly lists: CandidateLists,
    private readonly dataset: MatchDataset,
  ) {
    const { compared, shown, records } = dataset;
    const apart = [...compared.flatMap(({ left, right }) => [left, right]), ...records.tables.map(({ key }) => key)];
    const others = shown.filter((name) => !apart.includes(name));
    this.columns = [...compared, ...others.map((name) => ({ left: name, right: name }))];
  }

  view(index: number, { ticked = [], atLeast, query = '' }: Listing = {}): MatchView {
    const { lists, columns, dataset } = this;
    const rows = query.trim() === '' ? lists.candidatesOf(index, ticked, atLeast) : lists.search(index, query);
    return {
      index,
      isPair: lists.isPair(index),
      columns: columns.map(({ left, right }) => (headerKey(left) === headerKey(right) ? left : `${left} / ${right}`)),
      compared: dataset.compared.length,
      record: this.recordView(lists.recordOf(index), 1),
      candidates: rows.map((row) => this.recordView(row, lists.copiesOf(index, row).length)),
      ticked,
    };
  }

  /** An answer in one line, and its gist in a word or two. */
  summaryOf(index: number, label: string | undefined): { row: string; label: string | undefined } {
    const { lists, dataset } = this;
    const textOf = (row: number): string =>
      clipped(this.recordView(row, 1).cells.slice(0, dataset.compared.length).filter(Boolean).join(' · '), 100);
    const isPair = lists.isPair(index);
    const rows = [lists.recordOf(index), ...(isPair ? lists.candidatesOf(index) : [])];
    const matches = label === undefined || isPair ? undefined : label.split(' ').length - 1;
    return {
      row: rows.map(textOf).join('  ↔  '),
      label: matches === undefined ? label : matches === 0 ? 'no match' : counted(matches, 'match', 'matches'),
    };
  }

  private recordView(row: number, copies: number): RecordView {
    const { records } = this.dataset;
    const [side, cells] = [records.sideOf(row), records.cellsOf(row)];
    const { columns, key } = records.tables[side];
    const table = records.leftCount === undefined ? '' : ['left ', 'right '][side];
    return {
      row,
      name: `${table}${key === undefined ? 'row ' : ''}${records.keyOf(row)}`,
      copies,
      cells: this.columns.map(({ left, right }) => cells[columns.indexOf(side === 0 ? left : right)] ?? ''),
    };
  }
}
