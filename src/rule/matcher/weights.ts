import * as z from 'zod/mini';

/** What is measured of two whole records. Each lies between 0 and 1. */
export const RECORD_FEATURES = [
  'base',
  'words',
  'letters',
  'mostCovered',
  'leastCovered',
  'evidence',
  'conflict',
  'rarestShared',
  'sharedCode',
  'codeConflict',
  'wordConflict',
  'extraWord',
  'nearBest',
  'nearOwnBest',
  'crowd',
  'telling',
  'tellingCovered',
  'tellingShared',
  'tellingConflict',
] as const;

/** What is measured of each column. Each is 0 if either cell is blank. */
export const COLUMN_FEATURES = ['filled', 'equal', 'similar', 'covered', 'rare', 'close', 'spelled'] as const;

const pointsFor = <Name extends string>(names: readonly Name[]) =>
  z.object(Object.fromEntries(names.map((name) => [name, z.number()])) as Record<Name, z.ZodMiniNumber>);

export const weightsSchema = z.object({
  /** The log odds that each feature adds. */
  record: pointsFor(RECORD_FEATURES),
  columns: z.array(pointsFor(COLUMN_FEATURES)),
  /** With two tables: how far a left record's matches exclude each other, from 0 to 1, and a right record's. */
  rivalry: z.object({ left: z.number(), right: z.number() }),
  /** With one table: the mean log odds at which two clusters are joined. */
  joinAt: z.number(),
  /** What the log of their mean size adds to that mean. It is negative where clusters are seldom large. */
  growth: z.number(),
});

/** All that decides whether two records match, apart from the tables themselves. */
export type MatchWeights = z.output<typeof weightsSchema>;
