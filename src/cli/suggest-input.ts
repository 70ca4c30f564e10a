// With no input flag, the columns are listed with the role that suits each. It never goes ahead on a guess, since an id or
// a leaked answer would get in.

import { type InputOptions, inputFrom } from '../api/options.ts';
import { InputError } from '../common/input-error.ts';
import { textTable } from '../common/text-table.ts';
import { clipped, printable } from '../common/wording.ts';
import { headerKey } from '../dataset/find-column.ts';
import { isMissingNumber, isNumber } from '../rule/cells.ts';
import type { Input } from '../rule/rule.ts';
import { splitWords } from '../rule/tokeniser.ts';
import { openTable } from '../table/open-table.ts';
import type { LoadFlags } from './load.ts';
import { commandLine, listFlag } from './shell.ts';

const ROWS_READ = 1000;
const COLUMNS_LISTED = 60;
const ROLES = ['text', 'categories', 'numbers'] as const;

/** The input that the flags name. If they name none, the error has a command to paste. */
export async function inputOrSuggestion(file: string, flags: InputOptions & LoadFlags): Promise<Input> {
  if ([flags.score, ...ROLES.map((role) => flags[role])].some((named) => named !== undefined)) return inputFrom(flags);
  const answers = [flags.label, flags.answersFrom].filter((name) => name !== undefined);
  const table = await openTable(file, answers, flags);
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
  const added = ROLES.flatMap((role) =>
    listFlag(
      role,
      columns.filter((column) => column.role === role).map(({ name }) => name),
    ),
  );
  const lines = columns
    .slice(0, COLUMNS_LISTED)
    .map(({ name, role, example }) => [printable(name), role, printable(clipped(example, 40))]);
  const command = commandLine([...process.argv.slice(2), ...added]);
  const advice = added.length > 0 ? `\n\nLeave out any that gives the answer away, and run:\n\n  ${command}` : '';
  throw new InputError(
    `Name the input columns, with --score or any of --text, --categories and --numbers. ${table.name} has:\n\n` +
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
