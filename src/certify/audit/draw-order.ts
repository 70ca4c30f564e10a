// A journal can resume an attempt in a later version, so this order is part of its format.

import { filtered } from '../../base/math/compact-lists.ts';
import { Hasher } from '../../base/math/hash.ts';
import type { IntList } from '../../base/math/int-list.ts';
import { orderByKey } from '../../base/math/order.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import { hashOfRule } from '../../rule/kinds.ts';
import type { Frame } from './metric-test.ts';

/** For each row: the halves of its hash, and its number among identical rows. */
export interface Identities {
  readonly highs: IntList;
  readonly lows: IntList;
  readonly copies: Int32Array;
}

/**
 * The rows in the attempt's random order. It is keyed by all that the attempt froze, so nothing that came before can
 * have seen it, and it follows the rows' identities, so re-sorting the file does not change it.
 */
export function drawOrder(attempt: AttemptRecord, identities: Identities, weightOf: (row: number) => number): Frame {
  const drawable = (rows: Int32Array): Int32Array =>
    attempt.rows?.weights ? filtered(rows, (row) => weightOf(row) > 0) : rows;
  const weighted = drawable(randomOrder('draws', attempt, identities, weightOf));
  if (!attempt.plainDraws) return { rows: weighted, weightOf };
  const plain = new Set(
    drawable(randomOrder('plain draws', attempt, identities, () => 1)).subarray(0, attempt.plainDraws),
  );
  const rows = new Int32Array(weighted.length);
  rows.set([...plain]);
  rows.set(
    filtered(weighted, (row) => !plain.has(row)),
    plain.size,
  );
  return { rows, weightOf: (row) => (plain.has(row) ? 1 : weightOf(row)) };
}

function randomOrder(
  stream: string,
  attempt: AttemptRecord,
  identities: Identities,
  weightOf: (row: number) => number,
): Int32Array {
  const [highs, lows, copies] = [identities.highs.view(), identities.lows.view(), identities.copies];
  const { seed, id, number, rule, settings, aims, source, tableHash, salt, rows } = attempt;
  const targets = aims.map((one) => [one.metric, one.class, one.target]);
  const key = new Hasher().text(
    JSON.stringify([
      stream,
      seed,
      id,
      number,
      hashOfRule(rule),
      settings,
      targets,
      source,
      tableHash,
      ...(salt ? [salt] : []),
      ...(rows ? [rows.predictions, rows.rivals, rows.weights] : []),
    ]),
  );
  const { high: keyHigh, low: keyLow } = key;
  const [drawHighs, drawLows] = [new Int32Array(highs.length), new Int32Array(highs.length)];
  const hasher = new Hasher();
  for (let row = 0; row < highs.length; row++) {
    hasher.reset().word(keyHigh).word(highs[row]).word(copies[row]).word(lows[row]).word(keyLow);
    drawHighs[row] = hasher.high;
    drawLows[row] = hasher.low;
    // A row gets a random key for each unit of its weight and keeps the smallest, so rows are drawn in proportion to
    // their weights.
    for (let ticket = 1; ticket < weightOf(row); ticket++) {
      const { high, low } = hasher.word(ticket);
      if (high >>> 0 < drawHighs[row] >>> 0) [drawHighs[row], drawLows[row]] = [high, low];
    }
  }
  return orderByKey(drawHighs, drawLows);
}
