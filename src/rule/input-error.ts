/** A fault in the data or options that were given. Its message names the cause and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Runs `work`, and puts a place, such as a file and line, before the message of an InputError. */
export function locating<Result>(place: () => string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place()}: ${error.message}`) : error;
  }
}
