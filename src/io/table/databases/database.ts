// What the readers of all databases share.

import { InputError, option, optionAmong } from '../../../base/messages.ts';
import { listed, printable, quoted } from '../../../base/wording.ts';
import { headerKey } from '../../../data/dataset/find-column.ts';
import type { Reading } from '../table.ts';

export const quotedName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Loads a driver, which is an optional peer. `install` names it with its version, if that matters. */
export async function driver<Module>(load: () => Promise<Module>, install: string, name: string): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError(
      `Reading ${name} needs a driver. Run "npm install ${install}" where fewlabel is installed, with -g if fewlabel was installed so.`,
    );
  }
}

/** A table or a view. SQLite has no schemas. */
export interface Relation {
  readonly schema?: string;
  readonly name: string;
  /** Whether its name alone finds it. */
  readonly isVisible: boolean;
}

/** The user's query, or one that reads the named table. That name is looked up, and never pasted into SQL as it was typed. */
export async function queryFor(
  { name, options: { table, query }, notes }: Reading,
  list: () => Promise<Relation[]>,
): Promise<string> {
  if (table !== undefined && query !== undefined)
    throw new InputError(`Give ${option('table')} or ${option('query')}, not both.`);
  if (query !== undefined) return query;
  const relations = await list();
  const fullName = (one: Relation): string => (one.schema ? `${one.schema}.${one.name}` : one.name);
  const namesOf = (one: Relation): string[] => (one.isVisible ? [one.name, fullName(one)] : [fullName(one)]);
  const exact = relations.filter((one) => table === undefined || namesOf(one).includes(table));
  const found =
    exact.length > 0
      ? exact
      : relations.filter((one) =>
          namesOf(one)
            .map(headerKey)
            .includes(headerKey(table ?? '')),
        );
  if (found.length === 1) {
    if (table === undefined) notes.say(`Read its one table, ${quoted(namesOf(found[0])[0])}.`);
    return `SELECT * FROM ${[found[0].schema ?? [], found[0].name].flat().map(quotedName).join('.')}`;
  }
  if (relations.length === 0)
    throw new InputError(`${name} has no table that you may read. Check that it is the right database.`);
  const names = relations.map((one) => namesOf(one)[0]);
  const choices = listed(names.map(quoted), 30);
  throw new InputError(
    `${name} ${table === undefined ? 'is a database' : `has no table ${quoted(table)}`}. Give ${optionAmong('table', names)} one of: ${choices}. Or give ${option('query')}.`,
  );
}

export const onlyReads = (name: string): InputError =>
  new InputError(
    `fewlabel only reads ${name}, and has changed nothing in it. Give ${option('query')} a single SELECT.`,
  );

/** The database's own words say what is wrong with a query, or with the database. */
export function refusal(error: unknown, { name, options }: Reading): InputError {
  if (error instanceof InputError) return error;
  const remedy = options.query === undefined ? 'Check that the database can be read.' : `Correct ${option('query')}.`;
  return new InputError(
    `Cannot read ${name}: ${printable((error as Error).message.split('\n')[0]).replace(/\.$/, '')}. ${remedy}`,
  );
}
