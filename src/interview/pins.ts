import type { AnswerLog } from '../data/journal/answer-log.ts';
import type { Rule } from '../rule/rule.ts';
import { columnRoles, tokenKey } from '../rule/rule.ts';
import type { Pin } from '../rule/tokens/edits.ts';
import { canRead, pinsOf } from '../rule/tokens/edits.ts';

/** A person may edit the pins in a saved rule, so that rule stands for all that the journal held when it was saved. */
export function pinsAfter(log: AnswerLog, keep: Rule | undefined): Pin[] {
  const savedAt = log.placeOf(keep);
  const saved = pinsOf(keep);
  const then = saved.length > 0 ? logAt(log, savedAt) : log;
  const pins = new Map(
    saved.map((pin) => [tokenKey(pin.token), { ...pin, label: presentName(pin, then, log, savedAt) }]),
  );
  for (const placed of log.pins.filter(({ at }) => at > savedAt)) {
    const [{ token, points }, label] = [placed.record, log.labelOf(placed)];
    pins.delete(tokenKey(token));
    if (label !== undefined) pins.set(tokenKey(token), { token, label, points });
  }
  return [...pins.values()].filter(({ token }) => canRead(columnRoles(log.input), token));
}

const earlierLogs = new WeakMap<AnswerLog, AnswerLog>();

/** A run keeps one rule, so it asks for one place. */
function logAt(log: AnswerLog, place: number): AnswerLog {
  if (!earlierLogs.has(log)) earlierLogs.set(log, log.before(place + 1));
  return earlierLogs.get(log) as AnswerLog;
}

/** A saved pin has its class by the name of that time, and a renaming that it reflects may since have been taken back. */
function presentName({ token, label }: Pin, then: AnswerLog, log: AnswerLog, savedAt: number): string {
  const journalled = then.pins.findLast(({ record }) => tokenKey(record.token) === tokenKey(token));
  if (journalled && then.labelOf(journalled) === label) return log.labelOf(journalled) as string;
  const undone = then.renamings.filter(({ at }) => !log.renamings.some((standing) => standing.at === at));
  const restored = undone.reduceRight(
    (name, { record }) => (name === record.to && !record.isMerge ? record.from[0] : name),
    label,
  );
  return log.renamed(restored, savedAt);
}
