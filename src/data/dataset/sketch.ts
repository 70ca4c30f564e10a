// Tells whether a table shares more rows with the one that taught a rule than a fresh sample would by chance.
import { binomialAtLeast } from '../../base/math/binomial.ts';
import { scramble } from '../../base/math/hash.ts';
import type { Sketch } from '../../rule/rule.ts';
import type { Dataset } from './dataset.ts';

/** How many inputs are kept of the table's labelled rows, of the journal's other rows, and of all rows. */
const KEPT = 64;
/** The most that a Poisson count of mean 2 or more can be likely to hit one value. */
const SAME_COUNT_CHANCE = 0.271;
/** Questions favour crowded regions, whose rows recur more than the average one. */
const RECURRENCE_ALLOWANCE = 2;
/** An overlap is believed when chance would give it less often than this. */
const SIGNIFICANCE = 0.001;

const ascending = (left: number, right: number): number => left - right;
const withCount = (hash: number, count: number): number => scramble(hash + count);

const encoded = (hashes: readonly number[]): string =>
  hashes
    .map((hash) => (hash >>> 0).toString(16).padStart(8, '0'))
    .sort()
    .join('');

const decoded = (text: string): Set<number> =>
  new Set((text.match(/.{8}/g) ?? []).map((digits) => Number.parseInt(digits, 16) | 0));

/** The least hashes are kept, so the sketch is a fair sample that changes little when a few rows do. */
export function sketchOf({ pool, rowCount }: Dataset, labelledRows: readonly number[] = []): Sketch {
  const labelled = new Set(
    [labelledRows.filter((row) => row < rowCount), labelledRows.filter((row) => row >= rowCount)].flatMap((rows) =>
      [...new Set(rows.flatMap((row) => pool.hashOfInput(row) ?? []))].sort(ascending).slice(0, KEPT),
    ),
  );
  const kept: [hash: number, count: number][] = [];
  let least: typeof kept = [];
  let [bar, singles, pairs] = [Infinity, 0, 0];
  const trim = (): typeof kept => least.sort(([left], [right]) => left - right).slice(0, KEPT);
  pool.forEachInput((hash, count) => {
    if (count === 1) singles++;
    if (count === 2) pairs++;
    if (labelled.has(hash)) kept.push([hash, count]);
    if (hash >= bar || least.push([hash, count]) < 2 * KEPT) return;
    least = trim();
    bar = least[KEPT - 1][0];
  });
  const inputs = [...new Map([...kept, ...trim()])];
  // Good and Turing's estimate of the true share of an input that was seen once.
  const recurrence = Math.min(1, (2 * (pairs + 1)) / (singles + 1) / pool.rowCount);
  return {
    once: encoded(inputs.filter(([, count]) => count === 1).map(([hash]) => hash)),
    recurrence: Number(recurrence.toPrecision(2)),
    repeated: encoded(inputs.filter(([, count]) => count > 1).map(([hash, count]) => withCount(hash, count))),
  };
}

/** Inputs that are repeated turn up in any sample, but seldom exactly as often. */
export function overlaps(sketch: Sketch, { pool, rowCount, inputsHash }: Dataset): boolean {
  if (sketch.tables?.includes(inputsHash)) return true;
  const [once, repeated] = [decoded(sketch.once), decoded(sketch.repeated)];
  const departed = new Map<number | undefined, number>();
  for (let row = rowCount; row < pool.rowCount; row++) {
    const hash = pool.hashOfInput(row);
    departed.set(hash, (departed.get(hash) ?? 0) + 1);
  }
  let [foundOnce, foundRepeated] = [0, 0];
  pool.forEachInput((hash, inPool) => {
    const count = inPool - (departed.get(hash) ?? 0);
    if (count > 0 && once.has(hash)) foundOnce++;
    if (repeated.has(withCount(hash, count))) foundRepeated++;
  });
  const chance = -Math.expm1(-rowCount * (RECURRENCE_ALLOWANCE * sketch.recurrence + 2 ** -32));
  return (
    binomialAtLeast(foundOnce, once.size, chance) < SIGNIFICANCE ||
    binomialAtLeast(foundRepeated, repeated.size, SAME_COUNT_CHANCE) < SIGNIFICANCE
  );
}
