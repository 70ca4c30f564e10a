// A database's address may hold a password, which must reach the driver and nothing else.

export const isAddress = (path: string): boolean => /^[a-z][\w+]+:\/\//i.test(path);

/** It takes all up to the last @, since people leave signs in a password unescaped. */
export function withoutPassword(path: string): string {
  if (!isAddress(path)) return path;
  return path
    .replace(/(?<=[?&])\w*password=[^&]*&?/gi, '')
    .replace(/^([^/]+\/\/[^:/]*):.*@/s, '$1@')
    .replace(/[?&]$/, '');
}

/** The key under which options carry the whole address. A symbol is copied with them, but is never listed or printed. */
export const WHOLE_ADDRESS: unique symbol = Symbol('the address with its password');

/** The options with no password in any address, so that no later message or file can hold one. */
export function hidingPasswords<Options extends object>(options: Options): Options {
  const shown = Object.entries(options).map(([name, value]) => [
    name,
    typeof value === 'string' && /^postgres/i.test(value) ? withoutPassword(value) : value,
  ]);
  const file = Reflect.get(options, 'file');
  if (typeof file !== 'string' || !isAddress(file)) return Object.fromEntries(shown);
  return { ...Object.fromEntries(shown), file: withoutPassword(file), [WHOLE_ADDRESS]: file };
}
