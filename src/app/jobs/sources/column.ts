import { counted } from '../../../base/wording.ts';
import { filledCell } from '../../../data/dataset/label-cells.ts';
import { LabelColumn } from '../../../data/dataset/label-column.ts';
import type { Row } from '../../../rule/rule.ts';
import { sourceNamed, sourceOf } from '../../../rule/source.ts';
import type { Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import { type AnswerSource, answerAll, PROGRAM_RECHECKS } from './source.ts';

/** A column is read again in full at each run, so it needs rechecks only where one cell stands for others. */
export function columnSource(column: string, options: AnsweringOptions, host: Host): AnswerSource {
  const cells = new LabelColumn(column, options);
  const labelOf = (row: Row): string | undefined => cells.read(filledCell(String(row[column]), options));
  return {
    rechecks: options.askOnce ? PROGRAM_RECHECKS : 0,
    shows: () => [],
    identify: async (open) =>
      open({ source: options.source === undefined ? sourceOf('column', column) : sourceNamed(options.source) }),
    async answer(fileInterview, { source, register: { log } }) {
      const { interview, plan } = fileInterview;
      // Identical rows can trade numbers when a file grows. That is no edit, but an audit must still follow the cells.
      const edited = Array.from(log.answersOf(source), ([row, { record }]) => ({
        row,
        was: record.label ?? undefined,
        label: labelOf(plan.rowAt(row)),
      })).filter(({ row, was, label }) => label !== was && (plan.mayAudit || !plan.dataset.identities.hasTwin(row)));
      for (const { row, label } of edited) await interview.label(row, label);
      if (edited.length > 0)
        host.note(`Corrected ${counted(edited.length, 'answer')} that the column now gives differently.`);
      await answerAll(fileInterview, async (row) => labelOf(row), options.concurrency, host);
      host.warn(cells.answerWarnings());
      return undefined;
    },
  };
}
