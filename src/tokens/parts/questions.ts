import { type Random, randomIndex } from '../../math/random.ts';
import { findGaps, type Gap } from './gaps.ts';
import type { LabelledParts } from './labelled-parts.ts';

/** A part is worth a question with this many rows, and this share of the rows that a question can expect to settle. */
const LEAST_PART = { rows: 4, share: 0.2 };
/** Until the parts have this much credit, one question in `every` after the first few tests one with a further label. */
const TESTING = { credit: 8, every: 4, after: 6 };

/** The questions of `bisect`, for one batch: one in each part, then between labels that conflict. */
export class PartQuestions {
  private readonly weights: Float64Array;
  /** The parts and the marks that the batch has a question for. */
  private readonly busyParts = new Set<number>();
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
    const turn = this.asked.size;
    const { credit, skeleton } = this.labelledParts;
    // With no hub, the parts are true components and no token could explain the labels otherwise.
    const tests =
      credit < TESTING.credit && skeleton.hubs.includes(1) && turn >= TESTING.after && turn % TESTING.every === 0;
    const group = (tests ? this.openGroupOf(this.leastTestedPart()) : undefined) ?? this.openGroupOf(unreached);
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
    return unreached[largest] >= Math.max(LEAST_PART.rows, LEAST_PART.share * expected) ? largest : undefined;
  }

  private leastTestedPart(): number | undefined {
    let best: { part?: number; need: number } = { need: 0 };
    for (const [part, { labels }] of this.labelledParts.labelsIn) {
      const need = this.weights[part] / labels.length;
      if (need > best.need && !this.busyParts.has(part)) best = { part, need };
    }
    return best.part;
  }

  private openGroupOf(part: number | undefined): number | undefined {
    if (part === undefined) return undefined;
    this.busyParts.add(part);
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
