import { InputError } from '../../src/base/messages.ts';
import { PLANNING } from '../../src/certify/planning/settings.ts';
import * as TOKEN_LEARNER from '../../src/learn/tokens/settings.ts';

/** Does some work under changes such as `TEACHER.caution=0`, and then undoes them. */
export async function withSettings<Value>(changes: readonly string[], work: () => Promise<Value>): Promise<Value> {
  if (changes.length === 0) return work();
  const [groupName, name, value] = /^(\w+)\.(\w+)=(.+)$/.exec(changes[0])?.slice(1) ?? [];
  const group = Reflect.get({ ...TOKEN_LEARNER, PLANNING }, groupName);
  const before = group?.[name];
  if (before === undefined) throw new InputError(`There is no setting for ${changes[0]}. One is TEACHER.caution=0.`);
  group[name] = Number(value);
  return withSettings(changes.slice(1), work).finally(() => {
    group[name] = before;
  });
}
