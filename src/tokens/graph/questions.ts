import type { Evidence, Request } from '../../learner/learner.ts';
import { argMax, sum } from '../../math/dense.ts';
import { type Random, randomIndex } from '../../math/random.ts';
import { collectExamples, type Examples } from './examples.ts';
import { closeness, type FeatureSpace } from './features.ts';
import { nodeOf } from './graph.ts';
import { Teacher } from './teacher.ts';

/** The first questions only explore: this many, or so many for each class seen. */
const OPENING = 8;
const OPENING_PER_CLASS = 2;
/** After the opening, one question in this many explores. */
const EXPLORE_EVERY = 5;
/** How many nodes are weighed for one question, times the number of classes. */
const SCORING_WORK = 30_000;
const LEAST_SCORED = 1500;
/** How many nodes are searched for an unreached region and for a remote node, and how many examples they meet. */
const EXPLORED = 1500;
const REMOTE_SEARCHED = 10_000;
const MOST_COMPARED = 1000;
/** The share of the search for a missing class that goes to remote nodes. */
const REMOTE_SHARE = 0.5;
/** A component is worth a question with this many rows, and this share of the rows that the average question has. */
const LEAST_COMPONENT = { rows: 4, share: 0.2 };
/** How many nodes are compared with one another to find a typical one. */
const EXPLORE_SHORTLIST = 200;
const BOUNDARY_SHORTLIST = 60;

/** Chooses one batch of questions. */
export class Questioner {
  private readonly closedGroups = new Set<number>();
  private readonly examples: Examples;
  /** Nodes that were skipped or are in this batch: no label is known, but their neighbours are worth less. */
  private readonly unlabelledNodes: number[] = [];
  private doubts: Map<number, number> | undefined;

  constructor(
    private readonly space: FeatureSpace,
    private readonly evidence: Evidence,
    private readonly random: Random,
  ) {
    const { pool } = space.graph;
    this.examples = collectExamples(space, evidence.answers);
    for (const { row, label } of evidence.answers) {
      const group = pool.groupOfRow[row];
      const node = nodeOf(space.graph, group);
      this.closedGroups.add(group);
      if (label === undefined && node !== undefined) this.unlabelledNodes.push(node);
    }
  }

  /** Undefined when every group has been asked. */
  ask(): Request | undefined {
    const { pool, groups } = this.space.graph;
    const unreached = this.inUnreachedComponent();
    const explores = unreached !== undefined || this.shouldExplore();
    const node = unreached ?? (explores ? this.explore() : this.mostDoubted());
    if (node !== undefined) this.unlabelledNodes.push(node);
    const group = node === undefined ? this.firstOpenGroup() : groups[node];
    if (group === undefined) return undefined;
    this.closedGroups.add(group);
    const rows = pool.rowsOf(group);
    return { row: rows[randomIndex(this.random, rows.length)], reason: explores ? 'explore' : 'boundary' };
  }

  private shouldExplore(): boolean {
    const { classes } = this.examples;
    const turn = this.closedGroups.size;
    if (classes.length < 2 || turn < Math.max(OPENING, OPENING_PER_CLASS * classes.length)) return true;
    return turn % (this.classIsMissing() ? 2 : EXPLORE_EVERY) === 0;
  }

  private classIsMissing(): boolean {
    const { classes } = this.examples;
    return classes.length < 2 || this.evidence.classes.some((name) => !classes.includes(name));
  }

  /** A class that is still missing after the opening is small, so the search also goes to the far corners. */
  private explore(): number | undefined {
    const seeks = this.closedGroups.size >= OPENING && this.classIsMissing() && this.random() < REMOTE_SHARE;
    return seeks ? this.mostRemote() : this.leastReached();
  }

  /** A node of the largest component that has had no question, if that is worth one. */
  private inUnreachedComponent(): number | undefined {
    const { graph } = this.space;
    const { ofNode, weights } = graph.components;
    const unreached = weights.slice();
    for (const group of this.closedGroups) {
      const node = nodeOf(graph, group);
      if (node !== undefined) unreached[ofNode[node]] = 0;
    }
    const largest = argMax(unreached);
    const total = sum(weights);
    // The opening finds a typical node of a giant component.
    if (!(unreached[largest] >= LEAST_COMPONENT.rows) || unreached[largest] > total / 2) return undefined;
    const isLarge = unreached[largest] * (this.closedGroups.size + 1) >= LEAST_COMPONENT.share * total;
    if (!isLarge && (sum(unreached) < total / 2 || weights[argMax(weights)] > total / 2)) return undefined;
    const members = Array.from(ofNode.keys()).filter((node) => ofNode[node] === largest);
    return members[randomIndex(this.random, members.length)];
  }

  /** The node that is least like any that was asked. */
  private mostRemote(): number | undefined {
    const { nodes } = this.space;
    const open = this.openNodes(REMOTE_SEARCHED);
    let best = { node: open.at(0), reach: Infinity };
    for (const node of open) {
      // A node with no position is far from everything, and tells nothing.
      if (closeness(nodes, node, nodes, node) < 0.5) continue;
      const reach = this.reachOf(node, best.reach);
      if (reach < best.reach) best = { node, reach };
    }
    return best.node;
  }

  /** A node's closeness to the nearest one that was asked. The search stops once that is known to be `enough`. */
  private reachOf(node: number, enough: number): number {
    const { features, groups } = this.examples;
    const compared = Math.min(groups.length, MOST_COMPARED);
    let reach = this.closenessToUnlabelled(node);
    for (let at = 0; at < compared && reach < enough; at++) {
      reach = Math.max(reach, closeness(this.space.nodes, node, features, at));
    }
    return reach;
  }

  /** The middle of the largest region that no question has reached. */
  private leastReached(): number | undefined {
    const { nodes, graph } = this.space;
    const reached = this.openNodes(EXPLORED).map((node) => {
      const reach = this.reachOf(node, 1);
      const need = graph.weights[node] * Math.max(1e-6, 1 - reach) ** 2;
      return { node, reach, ticket: -Math.log(1 - this.random()) / need };
    });
    const shortlist = reached.sort((left, right) => left.ticket - right.ticket).slice(0, EXPLORE_SHORTLIST);
    const gains = shortlist.map(({ node }) => {
      let gain = 0;
      for (const other of shortlist) {
        const close = closeness(nodes, node, nodes, other.node);
        if (close > other.reach) gain += close ** 2 - other.reach ** 2;
      }
      return gain;
    });
    return shortlist[argMax(gains)]?.node;
  }

  /** Of the nodes that the teacher is least sure of, the one most like the others. */
  private mostDoubted(): number | undefined {
    const { nodes, graph } = this.space;
    this.doubts ??= this.findDoubts();
    const shortlist = [...this.doubts].filter(([node]) => !this.closedGroups.has(graph.groups[node]));
    const fresh = shortlist.map(([node]) => 1 - this.closenessToUnlabelled(node) ** 2);
    const gains = shortlist.map(([node, doubt], at) => {
      let gain = 0;
      shortlist.forEach(([other], to) => {
        gain += graph.weights[other] * fresh[to] * Math.max(0, closeness(nodes, node, nodes, other)) ** 2;
      });
      return gain * fresh[at] * doubt;
    });
    return shortlist[argMax(gains)]?.[0] ?? this.leastReached();
  }

  /** The nodes with the narrowest lead, and for each the odds of its second class against its first. */
  private findDoubts(): Map<number, number> {
    const teacher = new Teacher(this.examples);
    const logits = new Float64Array(this.examples.classes.length);
    const scored = this.openNodes(Math.max(LEAST_SCORED, SCORING_WORK / logits.length));
    const leads = new Float64Array(scored.length);
    scored.forEach((node, at) => {
      teacher.score(this.space.nodes, node, logits);
      const first = argMax(logits);
      const top = logits[first];
      logits[first] = -Infinity;
      leads[at] = top - logits[argMax(logits)];
    });
    const widest = leads.slice().sort()[Math.min(BOUNDARY_SHORTLIST, leads.length) - 1];
    const doubts = new Map<number, number>();
    scored.forEach((node, at) => {
      if (leads[at] < widest || (leads[at] === widest && doubts.size < BOUNDARY_SHORTLIST)) {
        doubts.set(node, Math.exp(-leads[at]));
      }
    });
    return doubts;
  }

  private closenessToUnlabelled(node: number): number {
    const { nodes } = this.space;
    let most = 0;
    for (const other of this.unlabelledNodes) most = Math.max(most, closeness(nodes, node, nodes, other));
    return Math.min(most, 1);
  }

  /** Up to `limit` nodes not yet asked, from a random place in their random order. */
  private openNodes(limit: number): number[] {
    const { groups } = this.space.graph;
    const start = randomIndex(this.random, groups.length);
    const open: number[] = [];
    for (let step = 0; step < groups.length && open.length < limit; step++) {
      const node = (start + step) % groups.length;
      if (!this.closedGroups.has(groups[node])) open.push(node);
    }
    return open;
  }

  private firstOpenGroup(): number | undefined {
    let group = 0;
    while (this.closedGroups.has(group)) group++;
    return group < this.space.graph.pool.groupCount ? group : undefined;
  }
}
