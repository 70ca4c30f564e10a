import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { conduct } from '../interview/conduct.ts';
import type { Interview } from '../interview/interview.ts';
import { labelInCell } from '../learner/class-names.ts';
import { InputError } from '../rule/input-error.ts';
import { counted } from '../rule/wording.ts';
import { askAtTerminal } from '../sources/terminal/terminal.ts';
import type { LoadFlags } from './load.ts';
import { clearProgress, showProgress } from './output.ts';

export type SourceFlags = LoadFlags;

/** Where answers come from. */
export interface Source {
  /** As the journal records it. */
  readonly name: string;
  run(interview: Interview, shownColumns: readonly string[]): Promise<void>;
}

export function chooseSource({ answersFrom, label, classes = [] }: SourceFlags): Source {
  if (answersFrom === undefined) return terminalSource();
  if (answersFrom === label) {
    throw new InputError(
      '--label gives the learner the whole column, so nothing is left to ask. Keep --answers-from alone.',
    );
  }
  return {
    name: `column:${answersFrom}`,
    run: (interview) =>
      conduct(interview, async (row) => {
        showProgress(`Asked ${counted(interview.progress().asked, 'row')}`);
        await yieldToSignals();
        return labelInCell(String(row[answersFrom]), classes);
      }),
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
    run(interview, shownColumns) {
      clearProgress();
      return askAtTerminal(interview, shownColumns);
    },
  };
}
