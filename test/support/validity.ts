import { describe, expect, test } from 'vitest';
import { falseCount, mostAllowed } from '../../bench/validity/cases.ts';

/** At a low confidence, a hundred runs tell δ from twice δ. At 95% that takes a thousand. */
export const CONFIDENCE = 0.6;

/** Counts each case's false certificates, and those of its broken control, against one limit. */
export function testCases(cases, runs = 100) {
  const limit = mostAllowed(runs, CONFIDENCE);
  describe.each(cases.map((one) => [one.name, one]))('%s', (_, oneCase) => {
    test('false certificates stay within δ', async () => {
      expect(await falseCount(oneCase, runs, CONFIDENCE, false, limit)).toBeLessThanOrEqual(limit);
    });

    test('the same check rejects a broken control', async () => {
      expect(await falseCount(oneCase, runs, CONFIDENCE, true, limit)).toBeGreaterThan(limit);
    });
  });
}
