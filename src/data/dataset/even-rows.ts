import type { Dataset } from './dataset.ts';

/** Enough to know a share within a percent. */
const SAMPLED_ROWS = 20_000;

/**
 * Rows of the table, evenly spread over its inputs whatever the order of the file; all of them, unless it is long. None is set
 * aside. `phase` is the share of a step at which they begin.
 */
export function evenRows(
  { pool, rowCount, setAside }: Pick<Dataset, 'pool' | 'rowCount' | 'setAside'>,
  phase: number = 0.5,
): number[] {
  if (setAside) return evenRows({ pool, rowCount }, phase).filter((row) => !setAside[row]);
  if (rowCount <= SAMPLED_ROWS) return Array.from({ length: rowCount }, (_, row) => row);
  const step = pool.rowCount / SAMPLED_ROWS;
  const rows: number[] = [];
  for (let at = step * phase; at < pool.usableCount; at += step) rows.push(pool.rowAt(Math.floor(at)));
  for (let row = 0, unscored = 0; pool.usableCount < pool.rowCount && row < rowCount; row++)
    if (pool.hashOfInput(row) === undefined && ++unscored % step < 1) rows.push(row);
  return rows.filter((row) => row < rowCount);
}
