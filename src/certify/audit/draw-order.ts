// A journal can resume an attempt in a later version, so this order is part of its format.

import { filtered } from '../../base/math/compact-lists.ts';
import { Hasher } from '../../base/math/hash.ts';
import type { IntList } from '../../base/math/int-list.ts';
import { orderByKey } from '../../base/math/order.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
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
export function drawOrder(
  attempt: AttemptRecord,
  claimKey: readonly unknown[],
  identities: Identities,
  weightOf: (row: number) => number,
): Frame {
  const { seed, id, number, targets, source, tableHash, salt, weights } = attempt;
  const key = attempt.drawKey ?? [
    ...claimKey,
    targets.map((one) => [one.metric, one.class, one.target]),
    source,
    tableHash,
    ...(salt ? [salt] : []),
    ...(weights ? [null, null, weights] : []),
  ];
  function shuffled(stream: string, ticketsOf: (row: number) => number): Int32Array {
    const rows = randomOrder(JSON.stringify([stream, seed, id, number, ...key]), identities, ticketsOf);
    return weights ? filtered(rows, (row) => weightOf(row) > 0) : rows;
  }
  const weighted = shuffled('draws', weightOf);
  if (!attempt.plainDraws) return { rows: weighted, weightOf };
  const plain = new Set(shuffled('plain draws', () => 1).subarray(0, attempt.plainDraws));
  const rows = new Int32Array(weighted.length);
  rows.set([...plain]);
  rows.set(
    filtered(weighted, (row) => !plain.has(row)),
    plain.size,
  );
  return { rows, weightOf: (row) => (plain.has(row) ? 1 : weightOf(row)) };
}

function randomOrder(key: string, identities: Identities, weightOf: (row: number) => number): Int32Array {
  const [highs, lows, copies] = [identities.highs.view(), identities.lows.view(), identities.copies];
  const { high: keyHigh, low: keyLow } = new Hasher().text(key);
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
