import * as z from 'zod/mini';

/** What is measured of two whole records. Each lies between 0 and 1. A code is a word with a digit. */
export const RECORD_FEATURES = [
  'base', // It is always 1.
  'words', // The TF-IDF cosine of their words.
  'letters', // The same of their runs of three letters.
  'mostCovered', // The greater of the shares of each that the other holds.
  'leastCovered', // The lesser of them.
  'evidence', // It grows with each column that has a rare word in common.
  'conflictShare', // The share of what they both fill in on which they disagree.
  'conflictAmount', // It grows with each column on which they disagree.
  'rarestShared', // The rarity of the rarest word that they share.
  'sharedCode', // The same for codes.
  'codeConflict', // How far each has a rare code that the other lacks.
  'wordConflict', // The same for other words.
  'extraWord', // How far either has such a word.
] as const;

/** What is measured of each column. Each is 0 if either cell is blank. */
export const COLUMN_FEATURES = [
  'filled', // It is otherwise 1.
  'equal', // Whether the cells are equal once normalised.
  'similar', // The share of their words and runs of letters that they have in common.
  'covered', // The share of one cell that is anywhere in the other record.
  'rare', // Their similarity, times the rarity of the rarest word that they share.
  'close', // The square of the smaller number over the larger.
  'spelled', // The share of their letters that agree from the start and from the end.
] as const;

const pointsFor = <Name extends string>(names: readonly Name[]) =>
  z.object(Object.fromEntries(names.map((name) => [name, z.number()])) as Record<Name, z.ZodMiniNumber>);

export const weightsSchema = z.object({
  /** The log odds that each feature adds. */
  record: pointsFor(RECORD_FEATURES),
  columns: z.array(pointsFor(COLUMN_FEATURES)),
  /** With two tables: how far a left record's matches exclude each other, from 0 to 1, and a right record's. */
  rivalry: z.object({ left: z.number(), right: z.number() }),
  /** With one table: the mean log odds above which two clusters are joined. */
  joinAt: z.number(),
  /** What the log of their mean size adds to that mean. It is negative where clusters are seldom large. */
  growth: z.number(),
});

/** All that decides whether two records match, apart from the tables themselves. */
export type MatchWeights = z.output<typeof weightsSchema>;
