import { IntList } from '../math/int-list.ts';
import { PairTable } from '../math/pair-table.ts';
import type { ScoredToken, TokenRule } from './rule.ts';
import { BREAK, type Vocabulary } from './vocabulary.ts';

/** A token of a rule, with the index of the class that lists it. */
export interface Listing {
  readonly owner: number;
  readonly token: ScoredToken;
}

/** Runs a token rule on encoded rows. Its fields describe the row that was matched last. */
export class TokenMatcher {
  /** Every token of the rule, class by class. */
  readonly listings: readonly Listing[];
  /** The indices of the listings that the row holds. */
  readonly matched = new IntList();
  /** The row's points for each class. */
  readonly totals: Float64Array;

  /** A token is a pair of terms, the second being BREAK unless it is a phrase. */
  private readonly tokens = new PairTable();
  private readonly listingsOfToken: number[][] = [];
  private readonly beginsToken: Uint8Array;
  private readonly lastSeen: Float64Array;
  private readonly owners: Int32Array;
  private readonly points: Float64Array;
  private rowCount = 0;

  constructor(
    private readonly rule: TokenRule,
    private readonly vocabulary: Vocabulary,
  ) {
    this.listings = rule.classes.flatMap(({ tokens }, owner) => tokens.map((token) => ({ owner, token })));
    this.listings.forEach(({ token }, listing) => {
      const [first, second = BREAK] = vocabulary.termsOf(token);
      const index = this.tokens.add(first, second);
      this.listingsOfToken[index] ??= [];
      this.listingsOfToken[index].push(listing);
    });
    this.beginsToken = new Uint8Array(vocabulary.size);
    for (const term of this.tokens.firsts.view()) this.beginsToken[term] = 1;
    this.lastSeen = new Float64Array(this.tokens.size);
    this.owners = Int32Array.from(this.listings, ({ owner }) => owner);
    this.points = Float64Array.from(this.listings, ({ token }) => token.points);
    this.totals = new Float64Array(rule.classes.length);
  }

  /** The index of the winning class for the first `length` terms. */
  match(terms: Int32Array, length: number = terms.length): number {
    this.rowCount++;
    this.matched.length = 0;
    // The last term is always a BREAK.
    for (let at = 0; at < length - 1; at++) {
      const term = terms[at];
      const digits = this.vocabulary.digitsTerm(term);
      if (digits !== BREAK) this.note(digits, BREAK);
      if (this.beginsToken[term] === 0) continue;
      this.note(term, BREAK);
      if (terms[at + 1] !== BREAK) this.note(term, terms[at + 1]);
    }
    return this.decide();
  }

  private note(first: number, second: number): void {
    const token = this.tokens.find(first, second);
    if (token === undefined || this.lastSeen[token] === this.rowCount) return;
    this.lastSeen[token] = this.rowCount;
    for (const listing of this.listingsOfToken[token]) this.matched.push(listing);
  }

  private decide(): number {
    const { totals, matched, owners, points, rule } = this;
    const strongest = rule.combine === 'strongest' && matched.length > 0;
    for (let owner = 0; owner < totals.length; owner++) {
      totals[owner] = strongest ? -Infinity : rule.classes[owner].start;
    }
    for (let at = 0; at < matched.length; at++) {
      const listing = matched.items[at];
      const owner = owners[listing];
      totals[owner] = strongest ? Math.max(totals[owner], points[listing]) : totals[owner] + points[listing];
    }
    let winner = 0;
    for (let owner = 1; owner < totals.length; owner++) if (totals[owner] > totals[winner]) winner = owner;
    return winner;
  }
}
