import * as z from 'zod/mini';

export const weightsSchema = z.object({ values: z.array(z.number()) });

/** All that decides whether two records match, apart from the tables themselves. */
export type MatchWeights = z.output<typeof weightsSchema>;
