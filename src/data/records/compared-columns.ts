// Which columns two records are compared on.

import { MOST_MATCHED } from '../../base/limits.ts';
import { InputError, locating, option } from '../../base/messages.ts';
import { listed, quoted } from '../../base/wording.ts';
import type { ColumnPair } from '../../rule/matcher/matcher.ts';
import { findColumn, headerKey, positionsCalled } from '../dataset/find-column.ts';
import type { RecordSet, RecordTable } from './record-set.ts';

/** The rows are in the order of their hashes, so the first of them are a fair sample. */
const ROWS_INSPECTED = 20_000;

const ALWAYS_KEY = /^(?:|id|index|row|unnamed: \d+)$/;
const NAMED_AS_KEY = /(?:^|[ _.-])(?:id|key|uuid|guid|index)$|[a-z]I[dD]$|^(?:ID|Id)$|[ _.-]I[dD]$/;

export const isPlainKey = ({ key }: RecordTable, column: string): boolean =>
  column === key || ALWAYS_KEY.test(headerKey(column));

/** `title=name` is the left table's "title" and the right one's "name", unless a column has that whole name. */
export function namesOnEachSide(written: string, leftColumns: readonly string[]): ColumnPair {
  const at = positionsCalled(leftColumns, written).length > 0 ? -1 : written.indexOf('=');
  return at < 0 ? { left: written, right: written } : { left: written.slice(0, at), right: written.slice(at + 1) };
}

export const columnIn = ({ name, columns }: RecordTable, wanted: string): string =>
  locating(
    () => name,
    () => columns[findColumn(columns, wanted)],
  );

/** The named columns, as the tables spell them. */
export function namedColumns({ tables: [left, right] }: RecordSet, names: readonly ColumnPair[]): ColumnPair[] {
  const paired = right === undefined && names.find((pair) => pair.left !== pair.right);
  if (paired)
    throw new InputError(
      `${quoted(`${paired.left}=${paired.right}`)} pairs a column of one table with one of another, and there is only one table. Name each column alone in ${option('on')}.`,
    );
  const pairs = names.map((pair) => ({ left: columnIn(left, pair.left), right: columnIn(right ?? left, pair.right) }));
  return withinLimit([...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()]);
}

function withinLimit(columns: ColumnPair[]): ColumnPair[] {
  if (columns.length === 0) throw new InputError(`${option('on')} names no column. Name one, or leave it out.`);
  if (columns.length <= MOST_MATCHED.columns) return columns;
  throw new InputError(
    `Matching compares at most ${MOST_MATCHED.columns} columns, and there are ${columns.length}. Name those that tell records apart with ${option('on')}.`,
  );
}

/** Whether the cells count the rows, with or without a prefix. */
function isCounter(cells: readonly string[], rows: number): boolean {
  const numbers = cells.map((cell) => Number(/^\D*(\d+)$/.exec(cell)?.[1]));
  const prefixes = new Set(cells.map((cell) => cell.replace(/\d+$/, '')));
  return prefixes.size === 1 && Math.max(...numbers) - Math.min(...numbers) < 2 * rows;
}

/** A key names a row and says nothing of what it describes. One that both tables use, such as an ISBN, says a great deal. */
function isKey(name: string, sides: readonly { cells: readonly string[]; rows: number }[]): boolean {
  if (ALWAYS_KEY.test(headerKey(name))) return true;
  const sets = sides.map(({ cells }) => new Set(cells));
  if (sides.some(({ cells }, side) => sets[side].size < cells.length || sets[side].has(''))) return false;
  if (sides.every(({ cells, rows }) => rows > 2 && isCounter(cells, rows))) return true;
  return NAMED_AS_KEY.test(name) && !(sets[1] && sides[0].cells.some((cell) => sets[1].has(cell)));
}

export interface ColumnChoice {
  readonly columns: readonly ColumnPair[];
  /** Says what was chosen and what was left out. */
  readonly sentence: string;
}

export const describeColumns = (columns: readonly ColumnPair[]): string =>
  listed(columns.map(({ left, right }) => quoted(headerKey(left) === headerKey(right) ? left : `${left}=${right}`)));

/** The columns that the tables share, less the keys and those that never vary. */
export function usualColumns(records: RecordSet): ColumnChoice {
  const { tables } = records;
  const [left, right = left] = tables;
  const samples = tables.map((_, side) => {
    const [start, end] = records.rangeOf(side);
    const rows = Array.from({ length: Math.min(ROWS_INSPECTED, end - start) }, (_, at) => records.cellsOf(start + at));
    return { rows, count: end - start };
  });
  const isOwn = ({ key, added = [] }: RecordTable, column: string): boolean =>
    column !== key && !added.includes(column);
  const shared = left.columns.flatMap((column) => {
    const other = right.columns[positionsCalled(right.columns, column)[0]];
    return other !== undefined && isOwn(left, column) && isOwn(right, other) ? { left: column, right: other } : [];
  });
  const roles = shared.map((pair) => {
    const sides = samples.map(({ rows, count }, side) => {
      const position = tables[side].columns.indexOf(side === 0 ? pair.left : pair.right);
      return { cells: rows.map((cells) => cells[position].trim()), rows: count };
    });
    const values = new Set(sides.flatMap(({ cells }) => cells));
    return values.size === 1 ? 'constant' : isKey(pair.left, sides) ? 'key' : 'compared';
  });
  const having = (role: string): ColumnPair[] => shared.filter((_, at) => roles[at] === role);
  // A table of nothing but copies has only constant columns.
  const columns = having('compared').length > 0 ? having('compared') : having('constant');
  if (columns.length === 0) throw nothingToCompare(tables);
  const unshared = tables.flatMap((table, side) =>
    table.columns.filter((name) => isOwn(table, name) && !shared.some((pair) => Object.values(pair)[side] === name)),
  );
  const leftOut = [
    ...having('key').map((pair) => `${quoted(pair.left)} (a key)`),
    ...having('constant').flatMap((pair) => (columns.includes(pair) ? [] : `${quoted(pair.left)} (always the same)`)),
    ...unshared.map((name) => `${quoted(name)} (in one table only)`),
  ];
  const rest = leftOut.length > 0 ? ` Left out ${listed(leftOut, 8)}. To choose, give ${option('on')}.` : '';
  return { columns: withinLimit(columns), sentence: `Comparing ${describeColumns(columns)}.${rest}` };
}

function nothingToCompare([left, right]: readonly RecordTable[]): InputError {
  const described = ({ name, columns }: RecordTable): string => `${name} has ${listed(columns.map(quoted))}`;
  if (right === undefined)
    return new InputError(
      `There is nothing to compare but keys: ${described(left)}. Name the columns to compare with ${option('on')}.`,
    );
  const [one, other] = [left, right].map(
    (table) => table.columns.find((name) => !isPlainKey(table, name)) ?? table.columns[0],
  );
  return new InputError(
    `The tables share no column to compare: ${described(left)}, and ${described(right)}. Pair them, as with ${option('on', [`${one}=${other}`])}.`,
  );
}
