import { InputError, option } from '../../../base/messages.ts';
import { sourceOf } from '../../../rule/source.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import { askAtTerminal } from '../../person/terminal/terminal.ts';
import type { Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import type { AnswerSource } from './source.ts';

/** A person's time is dear, and a few rows are enough to show a question that is hard to answer alike twice. */
const RECHECKS = 5;

/** The terminal and the page are one source, so that work begun in one goes on in the other. */
export function personSource(options: AnsweringOptions, standIn: string, host: Host): AnswerSource {
  const { web, port, source } = options;
  function needTerminal(): void {
    if (web || (process.stdin.isTTY && process.stderr.isTTY)) return;
    const others = [option('web'), standIn, option('answersCmd', 'CMD')];
    throw new InputError(
      `There is no terminal to ask at. Run this in one, or name another source: ${others.join(', ')} or ${option('llm', 'MODEL')}.`,
    );
  }
  // A journal that was named may hold all the answers, and repeating a finished job needs nobody.
  if (!('journal' in options)) needTerminal();
  async function askPerson(fileInterview: FileInterview): Promise<void> {
    host.progress('Choosing the first question…', true);
    if (web && host.servePage) return host.servePage(fileInterview);
    if (web) {
      const { servePage } = await import('../../web/serve-page.ts');
      const onListening = (url: string): void =>
        host.client
          ? host.client.showPage(url)
          : host.note(`Open ${url} to label. Press Finish there, or Ctrl-C here, to end.`);
      return host.untilInterrupted((signal) => servePage(fileInterview, { port, signal, onListening }));
    }
    if (!fileInterview.earlierJob && (await fileInterview.interview.next()) === undefined) return;
    needTerminal();
    host.progress('', true);
    await askAtTerminal(fileInterview);
  }
  return {
    isPerson: true,
    rechecks: RECHECKS,
    shows: (onShow) => onShow,
    identify: async (open) => open({ source: sourceOf('person', source) }),
    async answer(fileInterview) {
      if (fileInterview.plan.mayAudit && fileInterview.columnsFor({ reason: 'audit' }).length === 0)
        throw new InputError(
          `An audit hides ${fileInterview.plan.dataset.guesses ? 'the guesses' : 'the score'}, which leaves nothing to judge a row by. Add other columns to the table or to ${option('show')}.`,
        );
      await askPerson(fileInterview).finally(() => fileInterview.close());
      if (fileInterview.earlierJob)
        throw new InputError(
          `Nothing was asked, and ${fileInterview.plan.journalPath} is as it was. ${fileInterview.plan.otherJobRemedy}`,
        );
      return undefined;
    },
  };
}
