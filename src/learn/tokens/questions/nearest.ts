import { dot } from '../../../base/math/dense.ts';
import type { Features } from '../features/space.ts';

/** The cosine of two rows' positions. */
export function cosineOf(rows: Features, row: number, others: Features, other: number): number {
  const { width } = rows;
  const product = dot(rows.positions, row * width, others.positions, other * width, width);
  return product / (rows.lengths[row] * others.lengths[other] || 1);
}

/**
 * Each node's greatest cosine with a set of nodes. The set mostly grows by one from question to question, so a node is
 * compared only with the members that it has not met. A maximum does not depend on the order, so neither does any result.
 */
export class Nearest {
  private members: number[] = [];
  private readonly cosines: Float64Array;
  private readonly met: Int32Array;

  constructor(private readonly nodes: Features) {
    this.cosines = new Float64Array(nodes.tokens.rowCount);
    this.met = new Int32Array(nodes.tokens.rowCount);
  }

  setMembers(members: readonly number[]): void {
    const wanted = new Set(members);
    if (!this.members.every((member) => wanted.has(member))) {
      this.members = [];
      this.cosines.fill(0);
      this.met.fill(0);
    }
    this.members = [...new Set([...this.members, ...members])];
  }

  /** It is at least 0. The search stops once it is known to be `enough`. */
  cosineAt(node: number, enough: number): number {
    const { nodes, members, cosines, met } = this;
    while (met[node] < members.length && cosines[node] < enough)
      cosines[node] = Math.max(cosines[node], cosineOf(nodes, node, nodes, members[met[node]++]));
    return cosines[node];
  }
}
