import { InputError } from '../../common/input-error.ts';
import type { FileInterview } from '../../sources/file-interview.ts';
import { askAtTerminal } from '../../sources/terminal/terminal.ts';
import { clearProgress, showProgress, tell } from '../output.ts';
import { untilInterrupted } from '../signals.ts';
import type { Source, SourceFlags } from './source.ts';

/** The terminal and the page are one source, so that work begun in one goes on in the other. */
export function personSource({ web, port }: SourceFlags): Source {
  if (!web && !(process.stdin.isTTY && process.stderr.isTTY)) {
    throw new InputError(
      'There is no terminal to ask at. Run this in one, or name another source: --web, --answers-from COL, --answers-cmd CMD or --llm MODEL.',
    );
  }
  async function askPerson(fileInterview: FileInterview): Promise<void> {
    showProgress('Choosing the first question…', true);
    if (web) {
      const { servePage } = await import('../../web/server.ts');
      const onListening = (url: string): void =>
        tell(`Open ${url} to label. Press Finish there, or Ctrl-C here, to end.`);
      return untilInterrupted((signal) => servePage(fileInterview, { port, signal, onListening }));
    }
    if ((await fileInterview.interview.next()) === undefined) return;
    clearProgress();
    await askAtTerminal(fileInterview);
  }
  return {
    name: 'person',
    async run(fileInterview) {
      if (fileInterview.plan.mayAudit && fileInterview.columnsFor({ reason: 'audit' }).length === 0) {
        throw new InputError(
          'An audit hides the score, which leaves nothing to judge a row by. Add other columns to the table or to --show.',
        );
      }
      await askPerson(fileInterview).finally(() => fileInterview.close());
      return undefined;
    },
  };
}
