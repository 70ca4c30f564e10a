import { InputError } from '../../base/messages.ts';
import { placeOfNumber } from '../../data/dataset/number-places.ts';
import { inputColumns, isNumberToken, type Token, tokenRule } from '../../rule/rule.ts';
import { TokenMatcher } from '../../rule/tokens/token-matcher.ts';
import { tokenFrom } from '../../rule/tokens/written-token.ts';
import type { FileInterview } from '../person/file-interview.ts';
import type { Listing, MatchView } from '../person/match-views.ts';
import type { RowList, RowView } from './protocol.ts';

const ROWS_LISTED = 40;
const EXAMPLES_LISTED = 6;

function refuseDuringAudit({ interview }: FileInterview): void {
  if (interview.progress().isAuditing) throw new InputError('That is hidden until the audit ends.');
}

/** The table's rows as the page shows them: alone, or listed by their answers, their words or a token. */
export class RowViews {
  /** `reason` gives that of the open question, which decides the columns that may be shown. `answers` are those that the person may see. */
  constructor(
    private readonly fileInterview: FileInterview,
    private readonly reason: () => string,
    readonly answers: () => { index: number; label: string | undefined }[] = () => fileInterview.interview.history(),
  ) {}

  /** The newest first, from `start` on. */
  history(start: number): RowList {
    const answers = this.answers().reverse();
    const rows = answers.slice(start, start + ROWS_LISTED).map(({ index, label }) => this.brief(index, label));
    return { rows, total: answers.length };
  }

  search(query: string): RowList {
    refuseDuringAudit(this.fileInterview);
    const { dataset } = this.fileInterview.plan;
    const positions = (dataset.shown ?? []).map((column) => dataset.columns.indexOf(column));
    // What stands in quotes is one part, whatever spaces lie between its words.
    const parts = Array.from(query.toLowerCase().matchAll(/["“„]([^"“”]+)["”“]?|[^\s"“”„]+/g), ([word, phrase]) =>
      (phrase ?? word).trim().replace(/\s+/g, ' '),
    );
    const found: number[] = [];
    for (let row = 0; row < dataset.rowCount && parts.length > 0; row++) {
      if (dataset.setAside?.[row]) continue;
      const cells = dataset.cellsOf(row);
      const text = positions
        .map((position) => cells[position])
        .join('\0')
        .toLowerCase();
      if (parts.every((part) => (part.includes(' ') ? text.replace(/\s+/g, ' ') : text).includes(part)))
        found.push(row);
    }
    return { rows: this.withLabels(found.slice(0, ROWS_LISTED)), total: found.length };
  }

  /** A question about matches that is open or was answered. Unless `listing` has ticks, they are those of its answer. */
  candidates(index: number, listing: Listing, open: number | undefined): MatchView {
    const { plan } = this.fileInterview;
    const answer = this.answers().find((one) => one.index === index);
    if (plan.matches === undefined || (index !== open && answer === undefined))
      throw new InputError('That question has not been asked.');
    const ticked = listing.ticked ?? (answer?.label ? plan.matches.lists.tickedIn(index, answer.label) : []);
    return plan.matches.view(index, { ...listing, ticked });
  }

  examples(token: Token): RowList {
    refuseDuringAudit(this.fileInterview);
    const { pool, input, rowCount, setAside } = this.fileInterview.plan.dataset;
    const rule = tokenRule(pool.vocabulary.input, 'sum', [
      { name: 'any', start: 0, tokens: [{ ...(isNumberToken(token) ? token : tokenFrom(token, input)), points: 1 }] },
    ]);
    const matcher = new TokenMatcher(rule, pool.vocabulary);
    const found: number[] = [];
    for (let group = 0; group < pool.groupCount && found.length < EXAMPLES_LISTED; group++) {
      matcher.match(pool.termsOf(group), pool.numbersOf(group));
      const [row] = pool.rowsOf(group);
      if (matcher.matched.length > 0 && row < rowCount && !setAside?.[row]) found.push(row);
    }
    return { rows: this.withLabels(found), total: found.length };
  }

  /** A row, or the records of a question about matches, with the label that it was given. */
  brief(index: number, label?: string): RowView {
    const summary = this.fileInterview.plan.matches?.summaryOf(index, label);
    return summary
      ? { index, cells: [{ column: '', value: summary.row, isInput: true }], label: summary.label ?? null }
      : { ...this.view(index), label: label ?? null };
  }

  view(index: number): RowView {
    const { fileInterview } = this;
    const row = fileInterview.plan.rowAt(index);
    const inputs = inputColumns(fileInterview.plan.dataset.input);
    const columns = fileInterview.columnsFor({ reason: this.reason() });
    return {
      index,
      cells: columns.map((column) => ({
        column,
        value: String(row[column] ?? '').trim(),
        isInput: inputs.includes(column),
        place: placeOfNumber(fileInterview.plan.dataset.pool, index, column),
      })),
    };
  }

  private withLabels(rows: readonly number[]): RowView[] {
    const labels = new Map(this.answers().map(({ index, label }) => [index, label ?? null]));
    return rows.map((index) => ({ ...this.view(index), label: labels.get(index) }));
  }
}
