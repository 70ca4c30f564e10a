import type { AnswerLog } from '../journal/answer-log.ts';
import type { Agenda } from './agendas/agenda.ts';

/** The classes in the order of their keys, which follows from the journal. One that is gone leaves a gap, so no key changes its meaning. */
export function classesByKey(
  { classNames, fixedClasses, evidence }: Agenda<unknown>,
  log: AnswerLog,
): (string | null)[] {
  const fixed = evidence ? fixedClasses.map((name) => log.renamed(name)) : fixedClasses;
  const { all } = classNames;
  const isOwnPlace = (name: string, at: number): boolean =>
    fixedClasses[at] === name || (!fixedClasses.includes(name) && fixed.indexOf(name) === at);
  const keys = fixed.map((name, at) => (isOwnPlace(name, at) ? classNames.nameOf(name) : null));
  const later = new Set([
    ...log.mentioned.filter((name) => !fixedClasses.includes(name)).map((name) => classNames.nameOf(name)),
    ...all,
  ]);
  for (const name of later) if (!keys.includes(name)) keys.push(all.includes(name) ? name : null);
  return keys.slice(0, 1 + keys.findLastIndex((name) => name !== null));
}
