// The types of the library's options, checked for callers that have no compiler.
import * as z from 'zod/mini';
import { InputError } from '../common/input-error.ts';
import { validate } from '../common/validate.ts';
import { listed, quoted } from '../common/wording.ts';

const names = z.array(z.string());
const ofType = (schema: z.ZodMiniType, ...options: string[]): [string, z.ZodMiniType][] =>
  options.map((option) => [option, z.optional(schema)]);

const TYPES = Object.fromEntries([
  ...ofType(z.string(), 'score', 'label', 'method', 'positive', 'source', 'encoder', 'vectors'),
  ...ofType(z.union([z.string(), names]), 'text', 'categories', 'numbers'),
  ...ofType(names, 'classes', 'ignore', 'unlabelled'),
  ...ofType(z.record(z.string(), names), 'hints'),
  ...ofType(z.number(), 'seed', 'maxTokens', 'budget', 'more', 'concurrency', 'confidence'),
  ...ofType(z.number(), 'accuracy', 'precision', 'recall', 'falsePositiveRate'),
  ...ofType(z.number(), 'epsilon', 'delta', 'noise', 'nonIndicators', 'rarestShare', 'searchLimit'),
  ...ofType(z.boolean(), 'population', 'abstain'),
  ...ofType(z.array(z.unknown()), 'journal'),
  ...ofType(
    z.custom((value) => typeof value === 'function', 'expected a function, such as openEncoder gives'),
    'embed',
  ),
  ...ofType(z.unknown(), 'onRecord', 'signal', 'keep'),
]);

/** A misspelt option is an error, since one that was meant to save answers or set a target must not be passed over. */
export function checkOptionTypes(options: object): void {
  const unknown = Object.keys(options).find((option) => !Object.hasOwn(TYPES, option));
  if (unknown !== undefined)
    throw new InputError(
      `There is no option ${quoted(unknown)}. The options are ${listed(Object.keys(TYPES).sort(), Infinity)}.`,
    );
  validate(z.object(TYPES), options, 'Correct that option.');
}
