import { existsSync } from 'node:fs';
import { withoutPassword } from '../../../base/passwords.ts';

/** A URL, a JDBC address, a list of settings that has a password, or `user:password@host`. */
const ADDRESS = /^[a-z][\w+]+:\/\/|^jdbc:|(?:^|[\s;?&:])\w*(?:password|passwd|pwd)\s*=|^[a-z][\w.-]+:.*@/is;

export const isAddress = (path: string): boolean => ADDRESS.test(path) && !existsSync(path);

export const shownPath = (path: string): string => (isAddress(path) ? withoutPassword(path) : path);

/** The key under which options carry the whole address of each table, by the one that is shown. A symbol is copied with them, but is never listed or printed. */
export const WHOLE_ADDRESSES: unique symbol = Symbol('the addresses with their passwords');

const TABLE_OPTIONS = ['file', 'left', 'right', 'answersFile'];
const PATH_OPTIONS = [
  ...TABLE_OPTIONS,
  'matcher',
  'rule',
  'old',
  'new',
  'out',
  'journal',
  'doubts',
  'report',
  'classesFile',
];

/** Any other option may hold what only looks like an address, as a model's name or a prompt can. */
function shown(name: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => shown(name, item));
  if (typeof value !== 'string') return value;
  return PATH_OPTIONS.includes(name) || /^(?:jdbc:|postgres\S*:\/\/)/i.test(value) ? shownPath(value) : value;
}

/** The options that `check` gives, which sees no password in any address. So no message or file can hold one. */
export function hidingPasswords(given: object, check: (options: object) => object): object {
  const options = check(Object.fromEntries(Object.entries(given).map(([name, value]) => [name, shown(name, value)])));
  const addresses = TABLE_OPTIONS.map((name) => Reflect.get(given, name))
    .filter((path) => typeof path === 'string' && isAddress(path))
    .map((address) => [shownPath(address), address]);
  return addresses.length > 0 ? { ...options, [WHOLE_ADDRESSES]: Object.fromEntries(addresses) } : options;
}
