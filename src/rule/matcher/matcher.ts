// A matcher is the kind of rule that decides pairs of records. It predicts no class for a row, so it has a file of its own kind.

import * as z from 'zod/mini';
import { InputError, option } from '../../base/messages.ts';
import { checkFormat, validate } from '../../base/validate.ts';
import { fileText, parseJson } from '../rule-json.ts';
import { weightsSchema } from './weights.ts';

const REMEDY = 'Restore the matcher from a copy, or match the records again without it.';

/** A compared column, by its name in each table. With one table the two are equal. */
const columnPair = z.object({ left: z.string(), right: z.string() });

const matcherSchema = z.object({
  format: z.literal(4),
  kind: z.literal('matcher'),
  tables: z.literal([1, 2]),
  on: z.array(columnPair).check(z.minLength(1)),
  /** The column of keys, if the known clusters name their records by it too. */
  id: z.optional(z.string()),
  oneToOne: z.optional(z.literal(true)),
  weights: weightsSchema,
  /** With one table: the highest id that a cluster has ever had. */
  lastId: z.optional(z.int().check(z.gte(0))),
  /** With one table: three packed numbers for each record that was ever clustered, which are its hash and its cluster's id. */
  clusters: z.optional(z.base64()),
});

export type ColumnPair = z.output<typeof columnPair>;
export type Matcher = z.output<typeof matcherSchema>;

/** Checks a matcher, given as JSON text or as parsed JSON. Throws an InputError that names what is wrong. */
export function parseMatcher(json: unknown): Matcher {
  const value = typeof json === 'string' ? parseJson(json) : json;
  checkFormat(value, 'matcher');
  if (['cutoff', 'tokens', 'model'].includes(Reflect.get(Object(value), 'kind')))
    throw new InputError(`This is a rule for rows. ${option('matcher')} takes the file that a run of match saved.`);
  const matcher = validate(matcherSchema, value, REMEDY);
  if (matcher.weights.columns.length !== matcher.on.length)
    throw new InputError(`The matcher does not have weights for each of its columns. ${REMEDY}`);
  return matcher;
}

export const formatMatcher = (matcher: Matcher): string =>
  fileText(parseMatcher(matcher), 'Match the records again without the earlier matcher.');
