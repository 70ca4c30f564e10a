import { type Random, randomIndex } from '../../math/random.ts';
import { PARTS } from '../settings.ts';
import { findGaps, type Gap } from './gaps.ts';
import type { LabelledParts } from './labelled-parts.ts';

/** The questions of `bisect`, for one batch: one in each part, then between labels that conflict. */
export class PartQuestions {
  private readonly weights: Float64Array;
  /** The marks that the batch has a question for. */
  private readonly busyMarks = new Set<number>();
  private gaps: Gap[] | undefined;

  /** `asked` holds the groups that were answered or skipped, and grows with the batch. */
  constructor(
    private readonly labelledParts: LabelledParts,
    private readonly asked: ReadonlySet<number>,
    private readonly random: Random,
  ) {
    this.weights = labelledParts.weighParts();
  }

  /** Undefined if the parts have nothing to ask. */
  next(): Pick<Gap, 'group' | 'reason'> | undefined {
    const unreached = this.unreachedPart();
    if (unreached === undefined) return this.widestGap();
    const group = this.openGroupOf(unreached);
    return group === undefined ? undefined : { group, reason: 'explore' };
  }

  private unreachedPart(): number | undefined {
    const { labelledParts, weights, asked } = this;
    const unreached = weights.slice();
    for (const group of asked) {
      for (const token of labelledParts.skeleton.tokensOf(group)) unreached[labelledParts.parts[token]] = 0;
    }
    let [largest, total, squares] = [0, 0, 0];
    for (let part = 0; part < weights.length; part++) {
      if (unreached[part] > unreached[largest]) largest = part;
      total += weights[part];
      squares += weights[part] ** 2;
    }
    const effectivePartCount = total ** 2 / squares;
    const expected = total / (asked.size + effectivePartCount);
    return unreached[largest] >= Math.max(PARTS.leastRows, PARTS.leastShare * expected) ? largest : undefined;
  }

  private openGroupOf(part: number): number | undefined {
    const { graph, parts } = this.labelledParts;
    const start = randomIndex(this.random, graph.rowCount);
    for (let step = 0; step < graph.rowCount; step++) {
      const group = (start + step) % graph.rowCount;
      const token = graph.firstLiveToken(group);
      if (token !== undefined && parts[token] === part && !this.asked.has(group)) return group;
    }
    return undefined;
  }

  private widestGap(): Gap | undefined {
    const { asked, busyMarks } = this;
    this.gaps ??= findGaps(this.labelledParts, asked);
    const gap = this.gaps.find(({ group, ends }) => !asked.has(group) && !ends.some((end) => busyMarks.has(end)));
    for (const end of gap?.ends ?? []) busyMarks.add(end);
    return gap;
  }
}
