// With no input option, the columns are listed with the role that suits each. It never goes ahead on a guess, since an id or
// a leaked answer would get in.

import { inputFrom, namesInput } from '../api/inputs.ts';
import type { InputOptions } from '../api/options.ts';
import { InputError, jobCall, option } from '../common/messages.ts';
import { textTable } from '../common/text-table.ts';
import { clipped, listed, printable } from '../common/wording.ts';
import { headerKey } from '../dataset/find-column.ts';
import { isMissingNumber, isNumber } from '../rule/cells.ts';
import type { Input } from '../rule/rule.ts';
import { splitWords } from '../rule/tokeniser.ts';
import { openTable } from '../table/open-table.ts';
import type { JobName, TableOptions } from './schemas.ts';

const ROWS_READ = 1000;
const COLUMNS_LISTED = 60;
const ROLES = ['text', 'categories', 'numbers'] as const;

/** The input that the options name. If they name none, the error has a command to paste. */
export async function inputOrSuggestion(job: JobName, options: InputOptions & TableOptions): Promise<Input> {
  if (namesInput(options)) return inputFrom(options);
  const answers = [options.label, options.answersFrom, options.guess ?? [], options.guessConfidence]
    .flat()
    .filter((name) => name !== undefined);
  const table = await openTable(options.file, answers, options);
  let rows: string[][] = [];
  for await (const batch of table.batches) {
    rows = rows.concat(batch.rows.slice(0, ROWS_READ));
    if (rows.length >= ROWS_READ) break;
  }
  const columns = table.columns.map((name, at) => {
    const cells = rows.map((row) => row[at].trim()).filter((cell) => !isMissingNumber(cell));
    const isAnswer = answers.some((answer) => headerKey(answer) === headerKey(name));
    return { name, example: cells[0] ?? '', role: isAnswer ? 'the labels' : roleOf(name, cells) };
  });
  const roles = ROLES.map((role) => [role, columns.filter((column) => column.role === role).map(({ name }) => name)]);
  const lines = columns
    .slice(0, COLUMNS_LISTED)
    .map(({ name, role, example }) => [printable(name), role, printable(clipped(example, 40))]);
  const command = jobCall(job, { ...options, ...Object.fromEntries(roles) });
  const advice = roles.some(([, names]) => names.length > 0)
    ? `\n\nLeave out any that gives the answer away, and run:\n\n  ${command}`
    : '';
  throw new InputError(
    `Name the input columns, with ${option('score')} or any of ${listed(ROLES.map((role) => option(role)))}. ${table.name} has:\n\n` +
      `${textTable(lines, [])}${advice}`,
  );
}

function roleOf(name: string, cells: readonly string[]): string {
  const distinct = new Set(cells).size;
  if (name.trim() === '' || distinct < 2) return 'left out: blank, constant or unnamed';
  const isUnique = distinct === cells.length;
  // A decimal comma is settled later, by the reader of numbers.
  if (cells.every((cell) => isNumber(cell.replaceAll(',', '')))) {
    const isCounter = cells.every((cell, row) => Number(cell) === Number(cells[0]) + row);
    return isCounter || (isUnique && /(?:^|[\W_])id$/i.test(name)) ? 'left out: an id' : 'numbers';
  }
  const phrases = cells.filter((cell) => splitWords(cell).length > 1).length;
  if (2 * phrases > cells.length && distinct > Math.sqrt(cells.length)) return 'text';
  return isUnique ? 'left out: an id' : 'categories';
}
