// What a client in another language and the engine say to each other: one JSON object a line, on the standard streams.
// The client sends a request, and then a reply to each question. After a result or an error it may send another request.

import * as z from 'zod/mini';

/** The client sends a rule's `text` once, and from then on names the `slot` that it put it in. */
const prediction = z.strictObject({
  slot: z.int(),
  text: z.optional(z.string()),
  /** The cells of a small table. A large one, or one with other types, comes as a file. */
  columns: z.optional(z.custom<Record<string, (string | number | boolean | null)[]>>()),
  abstain: z.nullish(z.boolean()),
  scores: z.nullish(z.enum(['points', 'chances'])),
});

export const request = z.strictObject({
  job: z.string(),
  /** It is set for the job `predict`. */
  prediction: z.optional(prediction),
  /** The client's working folder. */
  folder: z.nullish(z.string()),
  /** In the client's spelling. */
  options: z.record(z.string(), z.unknown()),
  /** The temporary files that carry the client's objects, by the option that each is given as. */
  files: z.record(z.string(), z.strictObject({ path: z.string(), name: z.string() })),
  /** Set if a function of the client's answers. */
  source: z.nullish(z.strictObject({ name: z.string() })),
  /** Names the client's encoder, if it has one. One with a `cacheKey` always gives the same vectors, so those are kept on disk. */
  encoder: z.nullish(z.strictObject({ name: z.string(), cacheKey: z.nullish(z.string()) })),
});

/** `vectors` are 32-bit floats, row by row, in base 64. `stop` asks the job to save what it has and end. */
export const reply = z.union([
  z.strictObject({ id: z.int(), label: z.nullable(z.string()) }),
  z.strictObject({ id: z.int(), vectors: z.base64() }),
  z.strictObject({ stop: z.literal(true) }),
]);

/** A question about matches has `records`: the side and the place of its record, and then of each candidate. */
const question = z.strictObject({
  id: z.int(),
  index: z.int(),
  records: z.optional(z.array(z.tuple([z.int(), z.int()]))),
});

export const event = z.union([
  z.strictObject({ event: z.enum(['note', 'warning', 'progress', 'page']), text: z.string() }),
  /** `columns` are all that the client's function may see of each row. */
  z.strictObject({ event: z.literal('ask'), questions: z.array(question), columns: z.array(z.string()) }),
  z.strictObject({ event: z.literal('embed'), id: z.int(), texts: z.array(z.string()) }),
  /** `result` is what the command line prints as JSON, with any rule as the text of its file. */
  z.strictObject({ event: z.literal('result'), result: z.looseObject({}), prose: z.string() }),
  z.strictObject({ event: z.literal('error'), isInput: z.boolean(), text: z.string(), option: z.optional(z.string()) }),
]);

export type JobRequest = z.output<typeof request>;
export type Prediction = z.output<typeof prediction>;
export type ClientQuestion = z.output<typeof question>;
export type Reply = z.output<typeof reply>;
export type EngineEvent = z.output<typeof event>;
