// With no input option, the columns are listed with the role that suits each. It never goes ahead on a guess, since an id or
// a leaked answer would get in.

import { inputFrom, namesInput } from '../../api/inputs.ts';
import type { InputOptions } from '../../api/options.ts';
import { sum } from '../../base/math/dense.ts';
import { InputError, jobCall, option } from '../../base/messages.ts';
import { textTable } from '../../base/text-table.ts';
import { clipped, listed, printable } from '../../base/wording.ts';
import { numbersIn } from '../../data/dataset/column-vectors.ts';
import { headerKey, positionsCalled } from '../../data/dataset/find-column.ts';
import { looksLikeNumber, NumberColumns } from '../../io/table/number-columns.ts';
import { openTable } from '../../io/table/open-table.ts';
import type { Batch, Table } from '../../io/table/table.ts';
import { isMissingNumber, readScore } from '../../rule/cells.ts';
import type { Input } from '../../rule/rule.ts';
import { splitWords } from '../../rule/tokeniser.ts';
import type { JobName, TableOptions } from './schemas.ts';

const ROWS_READ = 1000;
const COLUMNS_LISTED = 60;
const ROLES = ['text', 'categories', 'numbers'] as const;

/** The input that the options name. If they name none, the error has a command to paste. */
export async function inputOrSuggestion(
  job: JobName,
  options: InputOptions & TableOptions & { readonly journal?: string; readonly embed?: string },
): Promise<Input> {
  if (namesInput(options)) return inputFrom(options);
  const answers = [options.label, options.answersFrom, options.guess ?? [], options.guessConfidence]
    .flat()
    .filter((name) => name !== undefined);
  const table = await openTable(options.file, answers, options);
  const batches: Batch[] = [];
  for await (const batch of table.batches) {
    batches.push(batch);
    if (sum(batches.map(({ rows }) => rows.length)) >= ROWS_READ) break;
  }
  const isAnswer = (name: string): boolean =>
    answers.some((answer) => `${headerKey(answer)}.`.startsWith(`${headerKey(name)}.`));
  const columns = [...new Set(table.columns.slice(0, table.ownWidth))].map((name) => {
    const positions = positionsCalled(table.columns, name);
    const cells = batches
      .flatMap(({ rows }) => rows.flatMap((row) => positions.map((at) => row[at].trim())))
      .filter((cell) => !isMissingNumber(cell));
    const role = isAnswer(name) ? 'the labels' : roleOf(name, cells);
    const isInput = (ROLES as readonly string[]).includes(role) || role === 'vectors';
    const fault =
      positions.length > 1 && role !== 'text'
        ? 'its name is repeated'
        : role === 'numbers' && numberFault(table, positions[0], batches, options);
    return { name, example: cells[0] ?? '', role: isInput && fault ? `left out: ${fault}` : role };
  });
  const having = (role: string): string[] => columns.filter((column) => column.role === role).map(({ name }) => name);
  const lines = columns
    .slice(0, COLUMNS_LISTED)
    .map(({ name, role, example }) => [printable(name), role, printable(clipped(example, 40))]);
  // With no labels there is nothing to learn from, so the command that can run is one that asks.
  const hasLabels =
    job !== 'learn' || [options.label, options.guess, options.journal].some((named) => named !== undefined);
  const vectors = options.vectors ?? (options.embed === undefined ? having('vectors')[0] : undefined);
  const roles = Object.fromEntries(ROLES.map((role) => [role, having(role)]));
  const command = jobCall(hasLabels ? job : 'ask', { ...options, ...roles, vectors });
  const advice = ROLES.some((role) => having(role).length > 0)
    ? `\n\nLeave out any that gives the answer away, and run:\n\n  ${command}`
    : '';
  throw new InputError(
    `Name the input columns, with ${option('score')} or any of ${listed(ROLES.map((role) => option(role)))}. ${table.name} has:\n\n` +
      `${textTable(lines, [])}${advice}`,
  );
}

/** A column is offered as numbers only if the reader of numbers takes it as it is. */
function numberFault(
  table: Table,
  position: number,
  batches: readonly Batch[],
  { decimal }: TableOptions,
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
