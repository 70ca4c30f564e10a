import { Flood } from '../../../papers/disjunctions/methods/flood.ts';
import type { RowGraph } from '../../../papers/disjunctions/methods/row-graph.ts';
import { PARTS } from '../settings.ts';
import { agreement, hubRivalry } from './credit.ts';
import type { Skeleton } from './skeleton.ts';

interface PartLabels {
  readonly labels: number[];
  isMixed: boolean;
}

/**
 * This applies the labels to the graph without its hubs. A labelled row marks its tokens with its class, and a token
 * that is marked with two classes is cut from the graph, as in `bisect`.
 */
export class LabelledParts {
  /** For each token, the least token of its part. */
  readonly parts: Int32Array;
  readonly labelsIn = new Map<number, PartLabels>();
  readonly marks = new Map<number, number>();
  /** How many cut tokens have all their rows in one part still. */
  readonly idleCuts: number;
  /** The log odds that each part has one class, against the labels' having nothing to do with the parts. */
  readonly credit: number;
  private readonly dead: Uint8Array;
  private flooded: Flood | undefined;

  constructor(
    readonly skeleton: Skeleton,
    groups: readonly number[],
    labels: readonly number[],
    classCount: number,
  ) {
    const held = groups.map((group) => skeleton.tokensOf(group));
    const cuts = new Set<number>();
    labels.forEach((label, at) => {
      for (const token of held[at]) {
        if ((this.marks.get(token) ?? label) !== label) cuts.add(token);
        this.marks.set(token, label);
      }
    });
    this.dead = skeleton.hubs.slice();
    for (const token of cuts) {
      this.dead[token] = 1;
      this.marks.delete(token);
    }

    const { graph } = this;
    this.parts = graph.components();
    labels.forEach((label, at) => {
      for (const part of new Set(held[at].filter((token) => !cuts.has(token)).map((token) => this.parts[token]))) {
        const inPart = this.labelsIn.get(part) ?? { labels: [], isMixed: false };
        inPart.labels.push(label);
        inPart.isMixed ||= label !== inPart.labels[0];
        this.labelsIn.set(part, inPart);
      }
    });
    this.idleCuts = [...cuts].filter((token) => !spansParts(graph, this.parts, token)).length;
    const lost = PARTS.penalty * this.idleCuts;
    const labelsOfParts = Array.from(this.labelsIn.values(), (inPart) => inPart.labels);
    const earned = agreement(labelsOfParts, labels, classCount);
    this.credit = PARTS.credit + earned - lost - hubRivalry(skeleton, graph, this.parts, groups, labels);
  }

  /** This is the graph with the hubs and the cut tokens removed. */
  get graph(): RowGraph {
    const { graph } = this.skeleton;
    graph.dead.set(this.dead);
    return graph;
  }

  /** Each token's nearest mark. */
  get flood(): Flood {
    this.flooded ??= new Flood(this.graph, this.marks.keys());
    return this.flooded;
  }

  /** A token has the class of its part if the labels there agree, or else in a long part that of the nearest mark. */
  classesOfTokens(): Map<number, number> {
    const { skeleton } = this;
    const classOfToken = new Map<number, number>();
    this.parts.forEach((part, token) => {
      const inPart = this.labelsIn.get(part);
      if (inPart === undefined || !skeleton.recurs(token) || (inPart.isMixed && !skeleton.inLongPart[token])) return;
      classOfToken.set(
        token,
        inPart.isMixed ? (this.marks.get(this.flood.sources[token]) as number) : inPart.labels[0],
      );
    });
    return classOfToken;
  }
}

function spansParts(graph: RowGraph, parts: Int32Array, token: number): boolean {
  const neighbours = Array.from(graph.rowsOf(token)).flatMap((row) => graph.firstLiveToken(row) ?? []);
  return neighbours.some((neighbour) => parts[neighbour] !== parts[neighbours[0]]);
}
