import { randomIndex, randomStream } from '../../math/random.ts';
import { columnsOf, sparseRows } from '../../math/sparse.ts';
import { standardise } from '../../rule/model/numbers.ts';
import type { FeatureSpace, Features } from '../features/space.ts';
import { NUMBERS, RULE } from '../settings.ts';

/** A node's tokens, with numbers that lie between its own and another node's. */
export interface Blend {
  readonly node: number;
  readonly numbers: Float64Array;
}

/** A few thresholds would explain a small table, but not its next row. So it is filled up with blends of its rows. */
export function blendsOf(space: FeatureSpace): { blends: Blend[]; features: Features } {
  const { pool, groups, tokensOfNode } = space.graph;
  const count = space.numbers.width > 0 ? Math.min(NUMBERS.rows - groups.length, RULE.mostCopies * groups.length) : 0;
  const random = randomStream('blends');
  const blends = Array.from({ length: Math.max(0, count) }, (_, at) => {
    const node = at % groups.length;
    const [other, share] = [pool.numbersOf(groups[randomIndex(random, groups.length)]), random() / 2];
    const numbers = pool.numbersOf(groups[node]).map((own, column) => {
      const blended = own + share * (other[column] - own);
      return Number.isFinite(blended) ? blended : own;
    });
    return { node, numbers };
  });
  const held = blends.map(({ node }) => columnsOf(tokensOfNode, node));
  const features = space.featuresOf(
    sparseRows(held, tokensOfNode.columnCount),
    blends.map(({ node }) => groups[node]),
  );
  for (const [at, { numbers }] of blends.entries())
    standardise(space.numbers.scales, numbers, features.numbers, at * space.numbers.width);
  return { blends, features };
}
