// The role that suits each column of a table, judged by its first rows.

import { printable } from '../../base/wording.ts';
import { numbersIn } from '../../data/dataset/column-vectors.ts';
import { positionsCalled } from '../../data/dataset/find-column.ts';
import { looksLikeNumber, NumberColumns } from '../../io/table/number-columns.ts';
import type { Batch, Table } from '../../io/table/table.ts';
import { isMissingNumber, readScore } from '../../rule/cells.ts';
import { splitWords } from '../../rule/tokeniser.ts';
import type { TableOptions } from './schemas.ts';

export const ROWS_JUDGED = 1000;
export const ROLES = ['text', 'categories', 'numbers'] as const;

export interface ColumnRole {
  readonly name: string;
  readonly example: string;
  /** One of the roles, `vectors`, or why it is left out. */
  readonly role: string;
}

export function suggestedRoles(
  table: Table,
  batches: readonly Batch[],
  options: Pick<TableOptions, 'decimal'>,
): ColumnRole[] {
  return [...new Set(table.columns.slice(0, table.ownWidth))].map((name) => {
    const positions = positionsCalled(table.columns, name);
    const cells = batches
      .flatMap(({ rows }) => rows.flatMap((row) => positions.map((at) => row[at].trim())))
      .filter((cell) => !isMissingNumber(cell));
    const role = roleOf(name, cells);
    const isInput = (ROLES as readonly string[]).includes(role) || role === 'vectors';
    const fault =
      positions.length > 1 && role !== 'text'
        ? 'its name is repeated'
        : role === 'numbers' && numberFault(table, positions[0], batches, options);
    return { name, example: cells[0] ?? '', role: isInput && fault ? `left out: ${fault}` : role };
  });
}

/** A column is offered as numbers only if the reader of numbers takes it as it is. */
function numberFault(
  table: Table,
  position: number,
  batches: readonly Batch[],
  { decimal }: Pick<TableOptions, 'decimal'>,
): string | false {
  const numbers = new NumberColumns(table, [position], decimal);
  try {
    for (const batch of batches) {
      numbers.study(batch);
      for (const row of batch.rows.keys()) readScore(numbers.plain(batch, row, 0), '');
    }
    return false;
  } catch {
    return 'numbers with an unclear decimal mark';
  }
}

function roleOf(name: string, cells: readonly string[]): string {
  const distinct = new Set(cells).size;
  if (name.trim() === '' || distinct < 2) return 'left out: blank, constant or unnamed';
  // A command is one line, so it cannot spell such a name.
  if (printable(name) !== name || name.endsWith('\\')) return 'left out: rename it to use it';
  const isUnique = distinct === cells.length;
  if (cells.every(looksLikeNumber)) {
    const isCounter = cells.every((cell, row) => Number(cell) === Number(cells[0]) + row);
    return isCounter || (isUnique && /(?:^|[\W_])id$/i.test(name)) ? 'left out: an id' : 'numbers';
  }
  const widths = new Set(cells.map((cell) => numbersIn(cell)?.length ?? 0));
  if (widths.size === 1 && [...widths][0] > 3) return 'vectors';
  if (cells.every((cell) => /^\d{4}-\d\d-\d\d/.test(cell))) return 'left out: a date';
  if (isUnique && cells.every((cell) => /^[\w-]*\d[\w-]*$/.test(cell))) return 'left out: an id';
  const phrases = cells.filter((cell) => splitWords(cell).length > 1).length;
  if (2 * phrases > cells.length && distinct > Math.sqrt(cells.length)) return 'text';
  return isUnique ? 'left out: an id' : 'categories';
}
