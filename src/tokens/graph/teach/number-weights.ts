import { sum } from '../../../math/dense.ts';
import { NUMBERS } from '../../settings.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../space/features.ts';
import type { Block } from '../space/number-basis.ts';
import type { Examples } from './examples.ts';
import { Teacher } from './teacher.ts';

/**
 * Most tables have a few columns that matter and many that do not. So weight moves, round by round, to the blocks that a
 * teacher relies on, as in multiple kernel learning.
 */
export function weighNumbers(
  { numbers: { blocks }, nodes }: FeatureSpace,
  examples: Pick<Examples, 'classes' | 'shares' | 'features'>,
): Pick<Examples, 'features' | 'nodes' | 'weigh'> {
  if (blocks.length === 0) return { features: examples.features, nodes, weigh: (features) => features };
  let weights = normalised(blocks.map(({ weight }) => weight));
  for (let round = 0; round < NUMBERS.rounds && examples.classes.length > 1; round++) {
    const teacher = new Teacher({ ...examples, features: weighed(examples.features, blocks, weights) });
    const before = weights;
    weights = normalised(
      blocks.map(({ start, width, weight }, at) => {
        const effect = Math.sqrt(before[at]) * teacher.relianceOn(start, width);
        return Math.sqrt(weight) * effect + Number.EPSILON;
      }),
    );
  }
  const weigh = (features: Features): Features => weighed(features, blocks, weights);
  return { features: weigh(examples.features), nodes: weigh(nodes), weigh };
}

function normalised(weights: readonly number[]): Float64Array {
  const total = sum(weights);
  return Float64Array.from(weights, (weight) => (NUMBERS.weight * weight) / total);
}

function weighed(features: Features, blocks: readonly Block[], weights: Float64Array): Features {
  const { width } = features;
  const scales = new Float64Array(width).fill(1);
  for (const [at, block] of blocks.entries())
    scales.fill(Math.sqrt(weights[at]), block.start, block.start + block.width);
  const positions = features.positions.slice();
  for (let from = 0; from < positions.length; from += width)
    for (let at = 0; at < width; at++) positions[from + at] *= scales[at];
  return { ...features, positions, lengths: lengthsOf(positions, width) };
}
