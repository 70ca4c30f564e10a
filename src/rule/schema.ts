import * as z from 'zod/mini';
import { MAX_DIGITS } from './vocabulary.ts';

/** Far above any useful weight, and low enough that a row's total is exact in every engine. */
const MAX_POINTS = 1_000_000;

const name = z.string().check(z.minLength(1));
const points = z.int().check(z.gte(-MAX_POINTS), z.lte(MAX_POINTS));

const token = z.union([
  z.strictObject({ text: name, points }),
  z.strictObject({ digits: z.int().check(z.gte(1), z.lte(MAX_DIGITS)), points }),
  z.strictObject({ column: name, value: name, points }),
]);

const common = { $schema: z.optional(z.string()), format: z.literal(1) };

// Unknown fields are allowed at the top, as a place for people's notes.
export const ruleSchema = z.discriminatedUnion('kind', [
  z.looseObject({ ...common, kind: z.literal('cutoff'), column: name, cutoff: z.number(), above: name, below: name }),
  z.looseObject({
    ...common,
    kind: z.literal('tokens'),
    tokeniser: z.literal(1),
    text: z._default(z.array(name), []),
    categories: z._default(z.array(name), []),
    combine: z.enum(['sum', 'strongest']),
    classes: z.array(z.strictObject({ name, start: points, tokens: z.array(token) })).check(z.minLength(1)),
  }),
]);
