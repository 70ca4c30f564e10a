// A message is written once for every interface, and each interface spells an option in its own way, such as in camel
// case or as a flag. So a message holds placeholders, which the interface fills in.

import { withoutPasswordsIn } from './passwords.ts';

/** An option, with the value that it should be given if the message suggests one. */
export interface OptionMention {
  readonly name: string;
  readonly value?: unknown;
  /** The values that would do, for an interface that can offer them. */
  readonly choices?: readonly unknown[];
}

/** A job that a message suggests running. */
export interface JobMention {
  readonly job: string;
  readonly options: object;
}

export interface Spelling {
  option(mention: OptionMention): string;
  job(mention: JobMention): string;
}

/** Unicode reserves these two code points for a program's internal use, so users' text is never taken for a placeholder. */
const PLACEHOLDER = /\ufdd0(\{.*?\})\ufdd1/gs;

/** A suggested command repeats the user's own, which may hold an address. */
function placeholder(mention: OptionMention | JobMention): string {
  return `\ufdd0${JSON.stringify(mention, (_, value) => (typeof value === 'string' ? withoutPasswordsIn(value) : value))}\ufdd1`;
}

export const option = (name: string, value?: unknown): string => placeholder({ name, value });
export const optionAmong = (name: string, choices: readonly unknown[]): string => placeholder({ name, choices });
export const jobCall = (job: string, options: object): string => placeholder({ job, options });

const LIBRARY_SPELLING: Spelling = {
  option: ({ name, value }) => `\`${name}${value === undefined ? '' : `: ${JSON.stringify(value)}`}\``,
  job: ({ job, options }) => `runJob('${job}', ${JSON.stringify(options)})`,
};

export function spell(template: string, spelling: Spelling = LIBRARY_SPELLING): string {
  return template.replace(PLACEHOLDER, (_, json: string) => {
    const mention: OptionMention | JobMention = JSON.parse(json);
    return 'job' in mention ? spelling.job(mention) : spelling.option(mention);
  });
}

/** The same message for a caller that knows some of its options by other names. */
export const withOptionsRenamed = (template: string, names: Readonly<Record<string, string>>): string =>
  spell(template, {
    option: (mention) => placeholder({ ...mention, name: names[mention.name] ?? mention.name }),
    job: placeholder,
  });

export function withSpeltWarnings<Result extends object>(result: Result, spelling?: Spelling): Result {
  if (!('warnings' in result)) return result;
  return { ...result, warnings: (result.warnings as string[]).map((warning) => spell(warning, spelling)) };
}

export function optionsIn(template: string): OptionMention[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, json]) => JSON.parse(json)).filter(({ name }) => name);
}

const templates = new WeakMap<Error, string>();

/** An error whose message may name options. The message spells them as the library does. */
export class Failure extends Error {
  /** The first option that the message names, if it names any. */
  readonly option: string | undefined;

  constructor(template: string = '', details?: ErrorOptions) {
    super(spell(template), details);
    this.option = optionsIn(template)[0]?.name;
    templates.set(this, template);
  }
}

/** A fault in the data or options that were given. Its message names the cause and the remedy. */
export class InputError extends Failure {
  override readonly name = 'InputError';
}

/** An error's message with its placeholders, for another interface to fill in or a longer message to hold. */
export function templateOf(error: unknown): string {
  return templates.get(error as Error) ?? (error as Error).message;
}

/** Runs `work`, and puts a place, such as a file and line, before the message of an InputError. */
export function locating<Result>(place: () => string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place()}: ${templateOf(error)}`) : error;
  }
}
