import * as z from 'zod/mini';
import { METRICS } from './certificate.ts';
import type { Rule } from './rule.ts';
import { MAX_DIGITS } from './vocabulary.ts';

/** Far above any useful weight, and low enough that a row's total is exact in every engine. */
export const MAX_POINTS = 1_000_000;

const name = z.string().check(z.minLength(1));
const points = z.int().check(z.gte(-MAX_POINTS), z.lte(MAX_POINTS));

const [text, digits, category] = [
  { text: name },
  { digits: z.int().check(z.gte(1), z.lte(MAX_DIGITS)) },
  { column: name, value: name },
];

export const tokenSchema = z.union([z.object(text), z.object(digits), z.object(category)]);

const thresholds = [
  { column: name, atLeast: z.number() },
  { column: name, below: z.number() },
  { column: name, missing: z.literal(true) },
] as const;

export const anyTokenSchema = z.union([
  tokenSchema,
  z.object(thresholds[0]),
  z.object(thresholds[1]),
  z.object(thresholds[2]),
]);

const scored = { points, pinned: z.optional(z.boolean()), note: z.optional(z.string()) };
const token = z.union([
  z.strictObject({ ...text, ...scored }),
  z.strictObject({ ...digits, ...scored }),
  z.strictObject({ ...category, ...scored }),
  z.strictObject({ ...thresholds[0], ...scored }),
  z.strictObject({ ...thresholds[1], ...scored }),
  z.strictObject({ ...thresholds[2], ...scored }),
]);

const share = z.number().check(z.gte(0), z.lte(1));

export const targetFields = {
  metric: z.enum(METRICS),
  class: z.optional(name),
  target: z.optional(share),
  tags: z.optional(z.literal(true)),
};
export const declaredClasses = z.optional(z.array(name));

export const subjectFields = {
  scope: z.enum(['file', 'population']),
  source: z.string(),
  question: z.optional(z.string()),
  tableHash: z.string(),
  inputsHash: z.optional(z.string()),
  declaredClasses,
  isFresh: z.optional(z.literal(true)),
  isSetAside: z.optional(z.literal(true)),
  guess: z.optional(z.array(name)),
  askOnce: z.optional(z.literal(true)),
};

const certificate = z.object({
  verdict: z.optional(z.enum(['met', 'missed', 'undecided'])),
  confidence: share,
  ...subjectFields,
  claims: z.array(
    z.object({
      ...targetFields,
      estimate: z.optional(share),
      count: z.optional(z.number()),
      of: z.optional(z.int()),
      lower: share,
      upper: share,
    }),
  ),
  attempt: z.optional(z.int()),
  spent: z.optional(z.array(z.object({ ...targetFields, inputsHash: z.string(), attempts: z.int() }))),
  draws: z.int(),
  rows: z.int(),
  isWeighted: z.optional(z.literal(true)),
  answered: z.optional(z.int()),
  skips: z.optional(z.int()),
  respelt: z.optional(z.array(name)),
  coverage: z.optional(share),
  majorityShare: z.optional(share),
  taught: z.optional(z.int()),
  consistency: z.optional(z.object({ rows: z.int(), agreed: z.int() })),
  team: z.optional(
    z.object({
      people: z.array(z.string()),
      overlaps: z.int(),
      agreed: z.int(),
      undecided: z.int(),
      alpha: z.optional(z.object({ estimate: z.number(), lower: z.number(), upper: z.number() })),
      setAside: z.optional(z.array(z.string())),
    }),
  ),
  ruleHash: z.string(),
});

const hashes = z.string().check(z.regex(/^(?:[0-9a-f]{8})*$/));
export const sketchSchema = z.object({
  once: hashes,
  recurrence: share,
  repeated: hashes,
  tables: z.optional(z.string()),
});

const spread = z.array(z.tuple([z.number(), share]));
const tableProfile = z.object({
  rows: z.int().check(z.gte(1)),
  ruleHash: z.string(),
  classes: z.array(z.tuple([name, share])),
  uncovered: share,
  margins: spread,
  columns: z.array(z.object({ name, blank: share, spread: z.optional(spread) })),
  words: z.string().check(z.regex(/^(?:[0-9a-f]{10})*$/)),
  rarest: share,
});

const common = {
  $schema: z.optional(z.string()),
  format: z.literal([1, 2]),
  abstainBelow: z.optional(z.number().check(z.gte(0))),
};
const provenance = {
  declaredClasses,
  learnedOn: z.optional(z.string()),
  seen: z.optional(sketchSchema),
  journalEdits: z.optional(z.int()),
  certificate: z.optional(certificate),
  tableProfile: z.optional(tableProfile),
};

const tokenFields = {
  tokeniser: z.literal(1),
  text: z._default(z.array(name), []),
  categories: z._default(z.array(name), []),
  numbers: z.optional(z.array(name)),
};

const numbers = z.array(z.number());
const weights = z.string().check(z.regex(/^[0-9a-f]{16}:-?\d+:[A-Za-z0-9+/]*={0,2}$/, 'expected packed weights'));
const encoder = z.object({
  name: z.optional(name),
  column: z.optional(name),
  width: z.int().check(z.gte(1)),
  probe: z.optional(numbers),
});
const features = z.object({
  tokens: z.array(z.union([name, z.object(digits), z.object(category)])),
  pieces: numbers,
  letters: z.optional(z.literal(true)),
  scales: z.array(z.object({ mean: z.number(), spread: z.number(), quantiles: numbers, weight: z.number() })),
  centres: numbers,
  checksum: z.string(),
});

// Unknown fields are allowed at the top, as a place for people's notes.
export const ruleSchema = z.discriminatedUnion('kind', [
  z.looseObject({
    ...common,
    kind: z.literal('cutoff'),
    column: name,
    cutoff: z.number(),
    above: name,
    below: name,
    ...provenance,
  }),
  z.looseObject({
    ...common,
    format: z.literal([1, 2, 5]),
    kind: z.literal('tokens'),
    ...tokenFields,
    combine: z.enum(['sum', 'strongest', 'each']),
    classes: z.array(z.strictObject({ name, start: points, tokens: z.array(token) })).check(z.minLength(1)),
    ...provenance,
  }),
  z.looseObject({
    ...common,
    format: z.literal([3, 4, 5]),
    kind: z.literal('model'),
    ...tokenFields,
    combine: z.enum(['sum', 'each']),
    encoder: z.optional(encoder),
    calibration: z.optional(z.strictObject({ offset: z.number(), slope: z.number().check(z.gte(0)) })),
    classes: z
      .array(z.strictObject({ name, start: z.number(), tokens: z.array(token), weights }))
      .check(z.minLength(1)),
    ...provenance,
    features,
  }),
]);

/** The fields that are a person's. A name that only another kind of rule uses is theirs too. */
export function personalFields(rule: Rule): [field: string, value: unknown][] {
  const own = ruleSchema.def.options.find(({ shape }) => shape.kind.def.values[0] === rule.kind)?.shape ?? {};
  return Object.entries(rule).filter(([field]) => field === '$schema' || !Object.hasOwn(own, field));
}
