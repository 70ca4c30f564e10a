/** Disjoint sets of the numbers from 0, each named by its least member. */
export class UnionFind {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, member) => member);
  }

  rootOf(start: number): number {
    const { parents } = this;
    let member = start;
    while (parents[member] !== member) {
      parents[member] = parents[parents[member]];
      member = parents[member];
    }
    return member;
  }

  /** Returns the name of the joined set. */
  join(left: number, right: number): number {
    const one = this.rootOf(left);
    const other = this.rootOf(right);
    this.parents[Math.max(one, other)] = Math.min(one, other);
    return Math.min(one, other);
  }

  /** For each member, the name of its set. */
  roots(): Int32Array {
    return this.parents.map((_, member) => this.rootOf(member));
  }
}
