// Algorithm 3 under label noise: every question becomes a vote, and bisection runs over tokens and their pairs.
import { randomIndex } from '../../../base/math/random.ts';
import { streakLength } from '../../../base/math/streak.ts';
import { type ActiveOptions, Bisection, type TestOutcome } from './bisect.ts';
import { BrokenPromise, conflictPath, type Sign, type Signs } from './hypothesis.ts';
import { type Asking, bisectPath } from './oracle.ts';
import type { RowGraph } from './row-graph.ts';
import { signOfLead, voteSize } from './votes.ts';

/** A vote reads at most `size` rows, and ends early at this `lead`. One in n(n + 1)/δ goes wrong. */
export function planVotes(tokenCount: number, noise: number, delta: number): { size: number; lead: number } {
  const beta = delta / (tokenCount * (tokenCount + 1));
  return {
    size: voteSize(noise, beta),
    lead: Math.max(1, Math.ceil(Math.log(1 / beta) / Math.log((1 - noise) / noise))),
  };
}

/** An upper bound on the noise is enough. */
type NoisyOptions = ActiveOptions & { readonly noise: number };

export class NoisyBisection extends Bisection<NoisyOptions> {
  private readonly vote: { size: number; lead: number };
  private readonly tokenVotes: Signs;

  constructor(graph: RowGraph, options: NoisyOptions) {
    super(graph, options);
    this.vote = planVotes(graph.tokenCount, options.noise, options.delta);
    this.tokenVotes = new Int8Array(graph.tokenCount);
    for (let token = 0; token < graph.tokenCount; token++) this.setAsideIfFew(graph.rowsOf(token));
  }

  override marks(): Signs {
    return this.tokenVotes;
  }

  /** Rows that are too few to vote on give no adjacency and are not tested. The error bound grows by their share. */
  private setAsideIfFew(rows: Int32Array): boolean {
    if (rows.length >= this.vote.size) return false;
    for (const row of rows) this.graph.setAside[row] = 1;
    return true;
  }

  /** Undefined if every row is skipped. */
  private *voteOn(rows: Int32Array): Asking<Sign | undefined> {
    let lead = 0;
    let counted = 0;
    for (const row of rows) {
      const sign = yield* this.oracle.ask(row, 'vote');
      if (sign === undefined) continue;
      lead += sign;
      if (++counted === this.vote.size || Math.abs(lead) === this.vote.lead) break;
    }
    return counted === 0 ? undefined : signOfLead(lead);
  }

  private *voteOnToken(token: number): Asking<Sign | undefined> {
    this.tokenVotes[token] ||= (yield* this.voteOn(this.graph.rowsOf(token))) ?? 0;
    return (this.tokenVotes[token] || undefined) as Sign | undefined;
  }

  protected override updateMarks(): Signs {
    return this.tokenVotes;
  }

  protected override signComponentOf(row: number): Asking<unknown> {
    return this.voteOnToken(this.graph.firstLiveToken(row) as number);
  }

  protected override *resolveConflict(marks: Signs): Asking {
    const { graph } = this;
    const pair = yield* bisectPath(conflictPath(graph, marks)?.tokens ?? [], (token) => this.voteOnToken(token));
    if (pair === undefined) return;
    const [positive, negative] = pair;
    const shared = graph.rowsOf(positive).filter((row) => graph.tokensOf(row).includes(negative));
    const sign = this.setAsideIfFew(shared) ? undefined : yield* this.voteOn(shared);
    if (sign === undefined) return;
    const doomed = sign > 0 ? negative : positive;
    const emptied = graph.kill([doomed]);
    if (emptied === undefined) return;
    const voters = this.oracle.examples.filter(({ row }) => graph.tokensOf(row).includes(doomed));
    throw new BrokenPromise([emptied, ...voters.map(({ row }) => row)]);
  }

  /** A label that differs may be noise, and one that was seen before is no fresh draw, so both go to a vote. */
  protected override *test(signs: Signs, round: number): Asking<TestOutcome> {
    const { graph, oracle } = this;
    const { epsilon, delta, noise, random } = this.options;
    if (!graph.setAside.includes(0)) return 'no-rows';
    for (let streak = 0; streak < streakLength(round, epsilon * (1 - noise), delta); ) {
      const row = randomIndex(random, graph.rowCount);
      if (graph.setAside[row] === 1) continue;
      const tokens = graph.tokensOf(row).filter((token) => graph.dead[token] === 0);
      const isFresh = !oracle.wasAsked(row);
      const sign = yield* oracle.ask(row, 'test');
      if (sign === undefined && !graph.setAside.includes(0)) return 'no-rows';
      if (sign === undefined) continue;
      if (!isFresh || sign !== signs[tokens[0]]) {
        for (const token of tokens) if ((yield* this.voteOnToken(token)) !== signs[token]) return 'mistake';
      }
      streak++;
    }
    return 'passed';
  }
}
