// Only the command line knows what an option's flag is, and how its value is written.

import type { Schema } from '../../api/option-schema.ts';
import type { Spelling } from '../../base/messages.ts';
import { printable } from '../../base/wording.ts';
import { JOBS, type JobName } from '../jobs/schemas.ts';

/** Windows has two shells, and double quotes are the only kind that both know. PowerShell takes a bare comma for a list. */
export function shellWord(word: string, platform: string): string {
  if (platform !== 'win32') return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return /^[\w+=:./\\-]+$/.test(word) ? word : `"${word.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}

const forShell = (word: string): string => shellWord(word, process.platform);

const joined = (items: readonly string[]): string => items.map((item) => item.replaceAll(',', '\\,')).join(',');

/** Each use of the flag for `hints` gives one, so it is singular. */
export function flagOf(name: string, isOff: boolean = false): string {
  return `--${isOff ? 'no-' : ''}${name === 'hints' ? 'hint' : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function wordsOf(name: string, value: unknown): string[] {
  if (value === undefined || typeof value === 'boolean') return [flagOf(name, value === false)];
  if (typeof value !== 'object' || Array.isArray(value))
    return [flagOf(name), Array.isArray(value) ? joined(value) : String(value)];
  return Object.entries(value as Record<string, string[]>).flatMap(([label, words]) => [
    flagOf(name),
    `${label.replaceAll('=', '\\=')}=${joined(words)}`,
  ]);
}

export const FLAG_SPELLING: Spelling = {
  option: ({ name, value }) => wordsOf(name, value).map(forShell).join(' '),
  job({ job, options }) {
    const schema: Schema = JOBS[job as JobName].options;
    const words = Object.entries(schema).flatMap(([name, { form }]) => {
      const value = Reflect.get(options, name);
      if (value === undefined || value.length === 0 || (form !== 'two-way' && value === (form === 'off-switch')))
        return [];
      // A file whose name starts with a dash would be taken for a flag.
      return form === 'argument' ? value.replace(/^-(?=.)/, './-') : wordsOf(name, value);
    });
    return printable(['fewlabel', job, ...words].map(forShell).join(' '));
  },
};
