import { IntList } from '../../base/math/int-list.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import {
  holdsNumber,
  isNumberToken,
  type NumberToken,
  numberColumns,
  type ScoredToken,
  type TokenRule,
} from '../rule.ts';
import { BREAK, type Vocabulary } from '../vocabulary.ts';

/** A token of a rule, with the index of the class that lists it. */
export interface Listing {
  readonly owner: number;
  readonly token: ScoredToken;
}

const STANDS_ALONE = 1;
const COUNTS_AS_DIGITS = 2;
const BEGINS_PHRASE = 4;
const ENDS_PHRASE = 8;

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
  /** For each term, the ways in which the rule uses it. A byte each, so that a large vocabulary stays in the cache. */
  private readonly roles: Uint8Array;
  /** The token of each term that stands alone. */
  private readonly loneTokens: Int32Array;
  private readonly lastSeen: Float64Array;
  private readonly owners: Int32Array;
  private readonly points: Float64Array;
  private readonly thresholds: { listing: number; token: NumberToken; column: number }[] = [];
  private rowCount = 0;

  constructor(
    private readonly rule: TokenRule,
    private readonly vocabulary: Vocabulary,
  ) {
    this.listings = rule.classes.flatMap(({ tokens }, owner) => tokens.map((token) => ({ owner, token })));
    this.listings.forEach(({ token }, listing) => {
      if (isNumberToken(token)) {
        this.thresholds.push({ listing, token, column: numberColumns(vocabulary.input).indexOf(token.column) });
        return;
      }
      const [first, second = BREAK] = vocabulary.termsOf(token);
      const index = this.tokens.add(first, second);
      this.listingsOfToken[index] ??= [];
      this.listingsOfToken[index].push(listing);
    });
    this.roles = new Uint8Array(vocabulary.size);
    this.loneTokens = new Int32Array(vocabulary.size);
    this.tokens.firsts.view().forEach((first, token) => {
      const second = this.tokens.seconds.items[token];
      this.roles[first] |= second === BREAK ? STANDS_ALONE : BEGINS_PHRASE;
      if (second === BREAK) this.loneTokens[first] = token;
      else this.roles[second] |= ENDS_PHRASE;
    });
    for (let term = 0; term < vocabulary.size; term++) {
      if (this.roles[vocabulary.digitsTerm(term)] & STANDS_ALONE) this.roles[term] |= COUNTS_AS_DIGITS;
    }
    this.lastSeen = new Float64Array(this.tokens.size);
    this.owners = Int32Array.from(this.listings, ({ owner }) => owner);
    this.points = Float64Array.from(this.listings, ({ token }) => token.points);
    this.totals = new Float64Array(rule.classes.length);
  }

  /** The index of the winning class for a row's numbers and its first `length` terms. */
  match(terms: Int32Array, numbers: Float64Array, length: number = terms.length): number {
    this.rowCount++;
    this.matched.length = 0;
    const { roles, loneTokens } = this;
    // The last term is always a BREAK.
    for (let at = 0; at < length - 1; at++) {
      const term = terms[at];
      const role = roles[term];
      if (role === 0) continue;
      if (role & COUNTS_AS_DIGITS) this.note(loneTokens[this.vocabulary.digitsTerm(term)]);
      if (role & STANDS_ALONE) this.note(loneTokens[term]);
      if (role & BEGINS_PHRASE && roles[terms[at + 1]] & ENDS_PHRASE) {
        const phrase = this.tokens.find(term, terms[at + 1]);
        if (phrase !== undefined) this.note(phrase);
      }
    }
    for (const { listing, token, column } of this.thresholds)
      if (holdsNumber(token, numbers[column])) this.matched.push(listing);
    return this.decide();
  }

  /** The points by which the row's class leads the next. A class with no rival in play leads by its own points. */
  margin(): number {
    let [first, second] = [-Infinity, -Infinity];
    for (const total of this.totals) {
      second = Math.max(second, Math.min(first, total));
      first = Math.max(first, total);
    }
    return first - (second === -Infinity ? Math.min(first, 0) : second);
  }

  private note(token: number): void {
    if (this.lastSeen[token] === this.rowCount) return;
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
