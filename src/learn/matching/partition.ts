// Clusters that obey the answers, whatever joins are proposed.

import { UnionFind } from '../../base/math/union-find.ts';
import type { RecordPool } from '../../data/records/record-pool.ts';
import type { Verdicts } from './verdicts.ts';

/** What limits the growth of one cluster. */
interface Limits {
  /** Nodes that it may never hold. */
  readonly enemies: number[];
  /** For each of its reviewed rows, the only nodes that it may hold. */
  readonly circles: Set<number>[];
  /** Its rows that an answer names. */
  readonly named: number[];
}

/** A node is a group, or a row that has been taken out of its group because an answer may part it from its copies. */
export class Partition {
  private readonly nodes = new Map<number, number>();
  private readonly sets: UnionFind;
  private readonly limits = new Map<number, Limits>();
  /** For each root, an earlier cluster that it holds, or 0. */
  private readonly earlier: Int32Array;

  constructor(
    private readonly pool: RecordPool,
    { same, different, reviewed }: Verdicts,
    earlierClusters?: Int32Array,
  ) {
    const { groupCount, groupOfRow } = pool;
    const named = [...same.flat(), ...different.flat(), ...reviewed.keys()];
    const takeOut = (row: number) => this.nodes.set(row, this.nodes.get(row) ?? groupCount + this.nodes.size);
    named.forEach(takeOut);
    const earlierOfGroup = new Int32Array(groupCount);
    earlierClusters?.forEach((cluster, row) => {
      const group = groupOfRow[row];
      if (cluster === 0 || this.nodes.has(row)) return;
      if (pool.isBlank(row) || ![0, cluster].includes(earlierOfGroup[group])) takeOut(row);
      else earlierOfGroup[group] = cluster;
    });
    this.sets = new UnionFind(groupCount + this.nodes.size);
    this.earlier = new Int32Array(groupCount + this.nodes.size);
    this.earlier.set(earlierOfGroup);
    for (const [row, node] of this.nodes) {
      this.earlier[node] = earlierClusters?.[row] ?? 0;
      this.limits.set(node, { enemies: [], circles: [], named: [node] });
    }
    const nodeOf = (row: number) => this.nodeOf(row);
    for (const [row, matches] of reviewed)
      this.limits.get(nodeOf(row))?.circles.push(new Set([row, ...matches].map(nodeOf)));
    for (const rows of different) {
      for (const end of [0, 1]) this.limits.get(nodeOf(rows[end]))?.enemies.push(nodeOf(rows[1 - end]));
    }
    for (const [one, other] of same) this.force(nodeOf(one), nodeOf(other));
    if (earlierClusters !== undefined) this.restore();
    for (const [row, node] of this.nodes) if (!pool.isBlank(row)) this.join(node, groupOfRow[row]);
  }

  nodeOf(row: number): number {
    return this.nodes.get(row) ?? this.pool.groupOfRow[row];
  }

  /** For each row, the first row of its cluster. */
  firstRows(): Int32Array {
    const { groupOfRow, groupCount } = this.pool;
    const firsts = new Int32Array(this.earlier.length).fill(-1);
    return groupOfRow.map((_, row) => {
      const node = this.nodeOf(row);
      if (node < groupCount && this.pool.isBlank(row)) return row;
      const root = this.rootOf(node);
      if (firsts[root] < 0) firsts[root] = row;
      return firsts[root];
    });
  }

  /** As `isOpen`, for the first rows of two groups. */
  isOpenBetween(one: number, other: number): boolean {
    return this.isOpen(this.nodeOf(this.pool.rowsOf(one)[0]), this.nodeOf(this.pool.rowsOf(other)[0]));
  }

  private rootOf(node: number): number {
    return this.sets.rootOf(node);
  }

  /** Whether two nodes are in different clusters that nothing keeps apart. */
  isOpen(one: number, other: number): boolean {
    const [first, second] = [this.rootOf(one), this.rootOf(other)];
    const { earlier } = this;
    if (first === second || (earlier[first] !== earlier[second] && earlier[first] * earlier[second] !== 0))
      return false;
    return this.admits(first, second) && this.admits(second, first);
  }

  join(one: number, other: number): void {
    if (this.isOpen(one, other)) this.force(one, other);
  }

  /** Puts each earlier cluster together again. An answer may have split one, so it can have several parts. */
  private restore(): void {
    const parts = new Map<number, number[]>();
    this.earlier.slice().forEach((cluster, node) => {
      if (cluster === 0) return;
      const heads = parts.get(cluster) ?? [];
      if (!heads.some((head) => this.force(head, node))) parts.set(cluster, [...heads, node]);
    });
  }

  private admits(root: number, other: number): boolean {
    const limits = this.limits.get(root);
    if (limits === undefined) return true;
    if (limits.enemies.some((enemy) => this.rootOf(enemy) === other)) return false;
    // A cluster's root is its least node, so it is a group if the cluster holds any.
    return limits.circles.every(
      (circle) => other >= this.pool.groupCount && this.limits.get(other)?.named.every((node) => circle.has(node)),
    );
  }

  /** Joins two nodes unless an answer keeps them apart, and says whether they are then together. */
  private force(one: number, other: number): boolean {
    const [first, second] = [this.rootOf(one), this.rootOf(other)];
    if (first === second) return true;
    if (!this.admits(first, second) || !this.admits(second, first)) return false;
    const root = this.sets.join(first, second);
    const gone = first + second - root;
    this.earlier[root] ||= this.earlier[gone];
    const [kept, added] = [this.limits.get(root), this.limits.get(gone)];
    if (added === undefined) return true;
    for (const enemy of added.enemies) kept?.enemies.push(enemy);
    for (const circle of added.circles) kept?.circles.push(circle);
    for (const node of added.named) kept?.named.push(node);
    this.limits.set(root, kept ?? added);
    return true;
  }
}
