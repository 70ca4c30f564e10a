import { expect, test } from 'vitest';
import { falseCount, METRIC_CASES, mostAllowed, PROVOCATIONS } from '../../bench/validity/cases.ts';

test.each([...METRIC_CASES, ...PROVOCATIONS].map((one) => [one.name, one]))(
  'false certificates stay within δ: %s',
  async (_, oneCase) => {
    const runs = oneCase.learns ? 30 : 150;
    expect(await falseCount(oneCase, runs)).toBeLessThanOrEqual(mostAllowed(runs));
  },
);
