import { Hasher } from '../../base/math/hash.ts';
import { IntList } from '../../base/math/int-list.ts';
import { packIntegers, unpackIntegers } from '../../base/math/packed-integers.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { InputError } from '../../base/messages.ts';
import type { Matcher } from '../../rule/matcher/matcher.ts';
import { comparedCells, type MatchDataset } from './match-dataset.ts';
import type { Matching } from './matching.ts';

/** The ids of a table's clusters. A matcher remembers each record's, so that a later table can keep them. */
export class ClusterIds {
  /** Each row's id in the matcher, or 0 if it has none. */
  readonly earlier: Int32Array;
  private readonly hashes = new PairTable();
  private readonly knownIds = new IntList();
  private readonly hashOfRow: Int32Array;
  private readonly lastId: number;

  /** A record is known again by its compared cells and any key. A key alone may have been given to another record since. */
  constructor(dataset: MatchDataset, matcher: Matcher | undefined, isBlank: (row: number) => boolean) {
    const known = matcher?.clusters === undefined ? new Int32Array() : unpackIntegers(matcher.clusters);
    if (known === undefined) throw new InputError("The matcher's clusters are damaged. Restore it from a copy.");
    for (let at = 0; at < known.length; at += 3) {
      this.hashes.add(known[at], known[at + 1]);
      this.knownIds.push(known[at + 2]);
    }
    const [{ records }, { cellsOf }, hasher] = [dataset, comparedCells(dataset), new Hasher()];
    const hasKeys = (matcher ? matcher.id : records.tables[0].key) !== undefined;
    const [alike, copies] = [new PairTable(), [] as number[]];
    this.hashOfRow = new Int32Array(records.rowCount).map((_, row) => {
      hasher.reset().text(hasKeys ? records.keyOf(row).trim() : isBlank(row) ? records.idOf(row) : '');
      for (const cell of cellsOf(row)) hasher.text(cell.trim());
      // An answer may have put copies into different clusters, so each has a number of its own.
      const kind = alike.add(hasher.high, hasher.low);
      copies[kind] = (copies[kind] ?? 0) + 1;
      hasher.word(copies[kind]);
      return this.hashes.add(hasher.high, hasher.low);
    });
    this.lastId = matcher?.lastId ?? 0;
    this.earlier = this.hashOfRow.map((hash) => (hash < this.knownIds.length ? this.knownIds.items[hash] : 0));
  }

  /** Each row's id. An earlier id goes to the cluster that has the most of its records, and is never given to a new one. */
  of({ setOf }: Matching): Int32Array {
    const { earlier } = this;
    const firsts = earlier.map((_, row) => setOf(row)[0]);
    const [shares, counts] = [new PairTable(), [] as number[]];
    earlier.forEach((id, row) => {
      if (id === 0) return;
      const share = shares.add(id, firsts[row]);
      counts[share] = (counts[share] ?? 0) + 1;
    });
    const [idOfFirst, taken] = [new Int32Array(earlier.length), new Set<number>()];
    for (const share of [...counts.keys()].sort((a, b) => counts[b] - counts[a])) {
      const [id, first] = [shares.firsts.items[share], shares.seconds.items[share]];
      if (idOfFirst[first] === 0 && taken.size < taken.add(id).size) idOfFirst[first] = id;
    }
    let highest = this.lastId;
    return firsts.map((first) => (idOfFirst[first] ||= ++highest));
  }

  /** What a matcher is to remember: these ids, and the earlier ones of the records that this table lacks. */
  remembered(ids: Int32Array): Pick<Matcher, 'clusters' | 'lastId'> {
    const { hashes, knownIds } = this;
    const numbers = new Int32Array(3 * hashes.size);
    for (let hash = 0; hash < hashes.size; hash++)
      numbers.set([hashes.firsts.items[hash], hashes.seconds.items[hash], knownIds.items[hash] ?? 0], 3 * hash);
    this.hashOfRow.forEach((hash, row) => {
      numbers[3 * hash + 2] = ids[row];
    });
    return { lastId: ids.reduce((most, id) => Math.max(most, id), this.lastId), clusters: packIntegers(numbers) };
  }
}
