import { InputError, option } from '../../../base/messages.ts';
import { quoted } from '../../../base/wording.ts';
import { Team, type TeamSetup } from '../../../interview/team.ts';
import { classKey } from '../../../rule/class-spelling.ts';
import { sourceOf } from '../../../rule/source.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import { askAtTerminal } from '../../person/terminal/terminal.ts';
import type { Host } from '../host.ts';
import type { AnsweringOptions } from '../schemas.ts';
import type { AnswerSource } from './source.ts';

/** A person's time is dear, and a few rows are enough to show a question that is hard to answer alike twice. */
const RECHECKS = 5;

const USUAL_OVERLAP = 0.1;
const MOST_PEOPLE = 200;

function teamSetupFrom({
  people: given,
  overlap = USUAL_OVERLAP,
  seed = 0,
  askOnce,
  recheck,
}: AnsweringOptions): TeamSetup | undefined {
  if (given === undefined) return undefined;
  const people = given.map((name) => name.trim().normalize());
  const twice = people.find((name, at) => people.findIndex((other) => classKey(other) === classKey(name)) < at);
  const [fault] = [
    people.includes('') && `${option('people')} holds a blank name. Remove it.`,
    (people.length < 2 || people.length > MOST_PEOPLE) &&
      `${option('people')} takes from 2 to ${MOST_PEOPLE} names, with commas between.`,
    twice !== undefined && `${option('people')} names ${quoted(twice)} twice. Give each person a name of their own.`,
    askOnce && `People differ, so one's answer cannot stand for other rows. Leave out ${option('askOnce')}.`,
    recheck && `A team is checked by its ${option('overlap')}. Leave out ${option('recheck')}.`,
  ].filter(Boolean);
  if (fault) throw new InputError(fault);
  return { people, overlap, seed };
}

/** The terminal and the page are one source, so that work begun in one goes on in the other. */
export function personSource(options: AnsweringOptions, standIn: string, host: Host): AnswerSource {
  const { web, port, source } = options;
  const teamSetup = teamSetupFrom(options);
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
      function onListening(url: string, lines: readonly string[]): void {
        if (host.client) host.client.showPage(url);
        else
          host.note(
            `Open ${url} to ${teamSetup ? 'lead the team' : 'label'}. Press Finish there, or Ctrl-C here, to end.`,
          );
        if (lines.length > 0) host.note(lines.join('\n'));
      }
      return host.untilInterrupted((signal) =>
        servePage(fileInterview, { host: options.host, port, signal, onListening }),
      );
    }
    if (!fileInterview.earlierJob && (await fileInterview.interview.next()) === undefined) return;
    needTerminal();
    host.progress('', true);
    await askAtTerminal(fileInterview);
  }
  return {
    isPerson: true,
    rechecks: teamSetup ? 0 : RECHECKS,
    shows: (onShow) => onShow,
    identify: async (open) => open({ source: sourceOf('person', source) }),
    async answer(fileInterview, run) {
      if (teamSetup && !fileInterview.plan.matches && fileInterview.interview.progress().classes.length < 2)
        throw new InputError(`A team's members cannot add classes, so name them first with ${option('classes')}.`);
      fileInterview.team = teamSetup && new Team(run, teamSetup);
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
