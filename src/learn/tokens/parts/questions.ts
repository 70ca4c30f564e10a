import { argMax, dot, sum } from '../../../base/math/dense.ts';
import { type Random, randomIndex } from '../../../base/math/random.ts';
import type { RowRequest } from '../../learner.ts';
import { PARTS } from '../settings.ts';
import { findGaps, type Gap } from './gaps.ts';
import type { LabelledParts } from './labelled-parts.ts';
import { weighParts } from './skeleton.ts';

/**
 * The questions of `bisect`, for one batch: one in each part, then between labels that conflict. `asked` holds the groups
 * that were answered or skipped, and grows with the batch.
 */
export function chooseInParts(
  labelledParts: LabelledParts,
  asked: Set<number>,
  count: number,
  random: Random,
): RowRequest[] {
  const { graph, parts, skeleton } = labelledParts;
  const weights = weighParts(skeleton.pool, graph, parts);
  const total = sum(weights);
  const effectivePartCount = total ** 2 / dot(weights, 0, weights, 0, weights.length);
  /** The marks that the batch has a question for. */
  const busyMarks = new Set<number>();
  let gaps: Gap[] | undefined;

  function unreachedPart(): number | undefined {
    const unreached = weights.slice();
    for (const group of asked) for (const token of skeleton.tokensOf(group)) unreached[parts[token]] = 0;
    const largest = argMax(unreached);
    const expected = total / (asked.size + effectivePartCount);
    return unreached[largest] >= Math.max(PARTS.leastRows, PARTS.leastShare * expected) ? largest : undefined;
  }

  function openGroupOf(part: number): Pick<Gap, 'group' | 'reason'> | undefined {
    const start = randomIndex(random, graph.rowCount);
    for (let step = 0; step < graph.rowCount; step++) {
      const group = (start + step) % graph.rowCount;
      const token = graph.firstLiveToken(group);
      if (token !== undefined && parts[token] === part && !asked.has(group)) return { group, reason: 'explore' };
    }
    return undefined;
  }

  function widestGap(): Gap | undefined {
    gaps ??= findGaps(labelledParts, asked);
    const gap = gaps.find(({ group, ends }) => !asked.has(group) && !ends.some((end) => busyMarks.has(end)));
    for (const end of gap?.ends ?? []) busyMarks.add(end);
    return gap;
  }

  const requests: RowRequest[] = [];
  while (requests.length < count) {
    const part = unreachedPart();
    const question = part === undefined ? widestGap() : openGroupOf(part);
    if (question === undefined) break;
    asked.add(question.group);
    const rows = skeleton.pool.rowsOf(question.group);
    requests.push({ row: rows[randomIndex(random, rows.length)], reason: question.reason });
  }
  return requests;
}
