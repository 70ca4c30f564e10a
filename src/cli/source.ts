import { conduct } from '../interview/conduct.ts';
import { labelInCell } from '../learner/class-names.ts';
import { InputError } from '../rule/input-error.ts';
import type { Row } from '../rule/rule.ts';
import { counted } from '../rule/wording.ts';
import type { Sitting } from '../sources/sitting.ts';
import { askAtTerminal } from '../sources/terminal/terminal.ts';
import type { LoadFlags } from './load.ts';
import { clearProgress, showProgress, tell } from './output.ts';

export type SourceFlags = LoadFlags;

/** Where answers come from. */
export interface Source {
  /** As the journal records it. */
  readonly name: string;
  run(sitting: Sitting, mayAudit: boolean): Promise<void>;
}

export function chooseSource({ answersFrom, label, classes = [] }: SourceFlags): Source {
  if (answersFrom === undefined) return terminalSource();
  if (answersFrom === label) {
    throw new InputError(
      '--label gives the learner the whole column, so nothing is left to ask. Keep --answers-from alone.',
    );
  }
  return columnSource(answersFrom, classes);
}

function columnSource(column: string, classes: readonly string[]): Source {
  const labelOf = (row: Row): string | undefined => labelInCell(String(row[column]), classes);
  return {
    name: `column:${column}`,
    async run({ interview, dataset }, mayAudit) {
      // Identical rows trade places when a file is re-sorted. That is no edit, but an audit must still follow the cells.
      const edited = interview
        .history()
        .filter(({ index, row, label }) => labelOf(row) !== label && (mayAudit || !dataset.identities.hasTwin(index)));
      for (const { index, row } of edited) await interview.label(index, labelOf(row));
      if (edited.length > 0)
        tell(`Corrected ${counted(edited.length, 'answer')} that the column now gives differently.`);
      await conduct(interview, (row) => {
        showProgress(`Asked ${counted(interview.progress().asked, 'row')}`);
        return labelOf(row);
      });
    },
  };
}

function terminalSource(): Source {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new InputError(
      'There is no terminal to ask at. Run this in one, or name another source: --answers-from COL.',
    );
  }
  return {
    name: 'person',
    async run(sitting, mayAudit) {
      checkSomethingIsShown(sitting, mayAudit);
      showProgress('Choosing the first question…', true);
      if ((await sitting.interview.next()) === undefined) return;
      clearProgress();
      await askAtTerminal(sitting);
    },
  };
}

function checkSomethingIsShown(sitting: Sitting, mayAudit: boolean): void {
  if (!mayAudit || sitting.columnsFor({ reason: 'audit' }).length > 0) return;
  throw new InputError(
    'An audit hides the score, which leaves nothing to judge a row by. Add other columns to the table or to --show.',
  );
}
