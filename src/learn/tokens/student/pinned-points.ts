import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { tokenRule } from '../../../rule/rule.ts';
import { type Pin, withPins } from '../../../rule/tokens/edits.ts';
import { TokenMatcher } from '../../../rule/tokens/token-matcher.ts';

/** More would settle a row no more surely, and could overflow its odds. */
const DECISIVE_POINTS = 25;

/** For each row and class, the points that the pins give. The other tokens are fitted on top of them. */
export function pinnedPoints(
  pool: TokenPool,
  classes: readonly string[],
  pins: readonly Pin[],
  rows: readonly { readonly group?: number }[],
): Float64Array {
  const points = new Float64Array(rows.length * classes.length);
  if (pins.length === 0) return points;
  const bare = tokenRule(
    pool.input,
    'sum',
    classes.map((name) => ({ name, start: 0, tokens: [] })),
  );
  const matcher = new TokenMatcher(withPins(bare, pins), pool.vocabulary);
  rows.forEach(({ group }, row) => {
    if (group === undefined) return;
    matcher.match(pool.termsOf(group), pool.numbersOf(group));
    for (let k = 0; k < classes.length; k++)
      points[row * classes.length + k] = Math.max(-DECISIVE_POINTS, Math.min(DECISIVE_POINTS, matcher.totals[k]));
  });
  return points;
}
