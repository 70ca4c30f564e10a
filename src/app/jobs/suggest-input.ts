// With no input option, the columns are listed with the role that suits each. It never goes ahead on a guess, since an id or
// a leaked answer would get in.

import { inputFrom, namesInput } from '../../api/inputs.ts';
import type { InputOptions } from '../../api/options.ts';
import { sum } from '../../base/math/dense.ts';
import { InputError, jobCall, option } from '../../base/messages.ts';
import { textTable } from '../../base/text-table.ts';
import { clipped, listed, printable } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { openTable } from '../../io/table/open-table.ts';
import type { Batch } from '../../io/table/table.ts';
import type { Input } from '../../rule/rule.ts';
import { ROLES, ROWS_JUDGED, suggestedRoles } from './column-roles.ts';
import type { JobName, TableOptions } from './schemas.ts';

const COLUMNS_LISTED = 60;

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
    if (sum(batches.map(({ rows }) => rows.length)) >= ROWS_JUDGED) break;
  }
  const isAnswer = (name: string): boolean =>
    answers.some((answer) => `${headerKey(answer)}.`.startsWith(`${headerKey(name)}.`));
  const columns = suggestedRoles(table, batches, options).map((one) =>
    isAnswer(one.name) ? { ...one, role: 'the labels' } : one,
  );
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
