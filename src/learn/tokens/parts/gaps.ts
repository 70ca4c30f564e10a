import { PARTS } from '../settings.ts';
import type { LabelledParts } from './labelled-parts.ts';

/** The middle of a stretch of rows that has no label. */
export interface Gap {
  readonly group: number;
  /** The marks at its ends. */
  readonly ends: readonly number[];
  readonly urgency: number;
  readonly reason: 'explore' | 'boundary';
}

/**
 * This lists the rows to ask, with the most useful first. They are the midpoints of the shortest paths between tokens
 * of different classes and, in a long part, the row that is farthest from each labelled token.
 */
export function findGaps(labelledParts: LabelledParts, asked: ReadonlySet<number>): Gap[] {
  const { graph, marks, parts, idleCuts, skeleton } = labelledParts;
  // Noisy labels would have tokens removed without end. So bisection stops once the removals that split nothing have
  // used up the prior log odds in favour of the parts.
  const mayCut = (idleCuts - 1) * PARTS.penalty < PARTS.credit;
  if (![...labelledParts.labelsIn].some(([part, { isMixed }]) => skeleton.inLongPart[part] || (isMixed && mayCut)))
    return [];
  const { starts, columns: tokens, columnCount: tokenCount } = graph.links;
  const { depths, sources } = labelledParts.flood;
  const classes = new Int32Array(tokenCount);
  for (const token of labelledParts.flood.reached) classes[token] = marks.get(sources[token]) as number;

  /** The group's token that is nearest to a mark, of a class other than `except`. */
  function nearestToken(group: number, except?: number): number | undefined {
    let nearest: number | undefined;
    for (let at = starts[group]; at < starts[group + 1]; at++) {
      const token = tokens[at];
      if (depths[token] === 0 || classes[token] === except) continue;
      if (nearest === undefined || depths[token] < depths[nearest]) nearest = token;
    }
    return nearest;
  }

  const borders = new Map<number, Gap>();
  const outskirts = new Map<number, Gap>();
  for (let group = 0; group < graph.rowCount; group++) {
    const near = nearestToken(group);
    if (near === undefined) continue;
    const rival = nearestToken(group, classes[near]);
    const isLong = skeleton.inLongPart[near] === 1;
    if (rival === undefined) {
      const urgency = depths[near];
      if (!isLong || urgency <= (outskirts.get(sources[near])?.urgency ?? PARTS.longDepth / 2) || asked.has(group))
        continue;
      outskirts.set(sources[near], { group, ends: [sources[near]], urgency, reason: 'explore' });
    } else if (isLong || mayCut) {
      const ends = [sources[near], sources[rival]];
      // In a compact part every mark is near every other, and only the shortest path of all is worth halving.
      const border = isLong ? Math.min(...ends) * tokenCount + Math.max(...ends) : parts[near] * (tokenCount + 1);
      const urgency = (PARTS.borderUrgency * (depths[near] + depths[rival])) / 2;
      if (urgency >= (borders.get(border)?.urgency ?? Infinity) || asked.has(group)) continue;
      borders.set(border, { group, ends, urgency, reason: 'boundary' });
    }
  }
  return [...borders.values(), ...outskirts.values()].sort((left, right) => right.urgency - left.urgency);
}
