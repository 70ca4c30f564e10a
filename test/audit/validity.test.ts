import { describe, expect, test } from 'vitest';
import { falseCount, METRIC_CASES, mostAllowed, PROVOCATIONS } from '../../bench/validity/cases.ts';
import { TABLE_CASES } from '../../bench/validity/table-cases.ts';

// At a low confidence, a hundred runs tell δ from twice δ. At 95% that takes a thousand.
const [RUNS, CONFIDENCE] = [100, 0.6];

describe.each([...METRIC_CASES, ...PROVOCATIONS, ...TABLE_CASES].map((one) => [one.name, one]))('%s', (_, oneCase) => {
  test('false certificates stay within δ', async () => {
    expect(await falseCount(oneCase, RUNS, CONFIDENCE)).toBeLessThanOrEqual(mostAllowed(RUNS, CONFIDENCE));
  });

  test('the same check rejects a broken control', async () => {
    expect(await falseCount(oneCase, RUNS, CONFIDENCE, true)).toBeGreaterThan(mostAllowed(RUNS, CONFIDENCE));
  });
});
