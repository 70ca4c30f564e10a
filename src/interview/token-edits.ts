// The hints, bans and pins that stand after a journal's edits.

import type { AnswerLog } from '../data/journal/answer-log.ts';
import { columnRoles, type Rule, type TermToken, tokenKey } from '../rule/rule.ts';
import { canRead, type Hint, type Pin, pinsOf } from '../rule/tokens/edits.ts';

/** What an edit says of a token replaces what the options do. */
export function hintsAfter(log: AnswerLog, given: readonly Hint[]): Hint[] {
  const hints = new Map(
    given.map((hint) => [tokenKey(hint.token), { ...hint, label: hint.label && log.renamed(hint.label) }]),
  );
  for (const {
    record: { token, hint },
    at,
  } of log.tokenEdits) {
    if (hint === null) hints.delete(tokenKey(token));
    if (hint) hints.set(tokenKey(token), { token: token as TermToken, label: log.labelOf({ record: hint, at }) });
  }
  return [...hints.values()];
}

/** A person may edit the pins in a saved rule, so that rule stands for all that the journal held when it was saved. */
export function pinsAfter(log: AnswerLog, keep: Rule | undefined): Pin[] {
  const savedAt = log.placeOf(keep);
  const pins = new Map(
    pinsOf(keep).map((pin) => [tokenKey(pin.token), { ...pin, label: presentName(pin, log, savedAt) }]),
  );
  for (const {
    record: { token, pin },
    at,
  } of log.tokenEdits) {
    if (at <= savedAt || pin === undefined) continue;
    pins.delete(tokenKey(token));
    if (pin) pins.set(tokenKey(token), { token, label: log.renamed(pin.label, at), points: pin.points });
  }
  return [...pins.values()].filter(({ token }) => canRead(columnRoles(log.input), token));
}

const earlierLogs = new WeakMap<AnswerLog, AnswerLog>();

/** A saved pin has its class by the name of that time, and a renaming that it reflects may since have been taken back. */
function presentName({ token, label }: Pin, log: AnswerLog, savedAt: number): string {
  // A run keeps one rule, so it asks about one place.
  const then = earlierLogs.get(log) ?? log.before(savedAt + 1);
  earlierLogs.set(log, then);
  const last = then.tokenEdits.findLast(
    ({ record }) => record.pin !== undefined && tokenKey(record.token) === tokenKey(token),
  );
  if (last?.record.pin && then.renamed(last.record.pin.label, last.at) === label)
    return log.renamed(last.record.pin.label, last.at);
  const undone = then.renamings.filter(({ at }) => !log.renamings.some((standing) => standing.at === at));
  const restored = undone.reduceRight(
    (name, { record }) => (name === record.to && !record.isMerge ? record.from[0] : name),
    label,
  );
  return log.renamed(restored, savedAt);
}
