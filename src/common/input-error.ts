import { firstOptionIn, spell } from './option-names.ts';

const templates = new WeakMap<Error, string>();

/** An error whose message may name options. The message spells them as the library does. */
export class Failure extends Error {
  /** The first option that the message names, if it names any. */
  readonly option: string | undefined;

  constructor(template: string = '', details?: ErrorOptions) {
    super(spell(template), details);
    this.option = firstOptionIn(template);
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
