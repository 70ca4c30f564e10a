import { argMax } from '../../../base/math/dense.ts';
import type { Random } from '../../../base/math/random.ts';
import type { Asked } from './asked.ts';

/** The node of a random row, among the rows whose input has not been asked. The least exponential key wins. */
export function drawnNode(asked: Asked, random: Random): number | undefined {
  const keys = asked.space.graph.weights.map((weight, node) =>
    asked.isOpen(node) ? Math.log(1 - random()) / weight : -Infinity,
  );
  const node = argMax(keys);
  return keys[node] > -Infinity ? node : undefined;
}
