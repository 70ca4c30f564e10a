import { InputError, option } from '../base/messages.ts';
import { clipped, printable, wholeNumber } from '../base/wording.ts';
import type { Dataset, Pool } from '../data/dataset/dataset.ts';
import type { Evidence } from '../learn/learner.ts';
import { BrokenAssumption } from '../papers/paper-method.ts';
import { describeToken } from '../rule/tokens/describe.ts';
import { BREAK } from '../rule/vocabulary.ts';

const ROWS_SHOWN = 12;

/** From the pool, since the cells of unlabeled rows are not always kept. */
function inputAt(pool: Pool, row: number): string {
  const group = pool.groupOf(row);
  const terms = Array.from(pool.termsOf(group)).filter((term) => term !== BREAK);
  return (
    [...terms.map((term) => describeToken(pool.vocabulary.token(term))), ...pool.numbersOf(group)].join(' ') ||
    '(blank)'
  );
}

/** Runs a learner, and turns a broken assumption into a message with the rows that prove it. */
export function explainingAssumptions<Value>(
  method: string,
  dataset: Dataset,
  { answers }: Evidence,
  work: () => Value,
): Value {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof BrokenAssumption)) throw error;
    const lines = error.rows.slice(0, ROWS_SHOWN).map((row) => {
      const place = row < dataset.rowCount ? `row ${row + 1}` : 'journal';
      const label = answers.find((answer) => answer.row === row)?.label ?? 'unlabeled';
      return printable(`  ${place} (${label}): ${clipped(inputAt(dataset.pool, row), 100)}`);
    });
    if (error.rows.length > lines.length) lines.push(`  and ${wholeNumber(error.rows.length - lines.length)} more`);
    const advice = `Leave out ${option('method')} to use the default, which is made for real tables and wrong labels. No answer is lost.`;
    throw new InputError(
      [`This table does not suit the method ${method}: ${error.message}.`, ...lines, advice].join('\n'),
    );
  }
}
