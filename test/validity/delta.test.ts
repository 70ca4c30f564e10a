// Counting false certificates shows a δ that is twice too large, but not one that is a third too large. So these tests
// check exactly which δ each kind of claim gives the betting test, and test/audit/betting.test.ts that the test keeps to it.
import { expect, onTestFinished, test, vi } from 'vitest';
import { memoryJournal, RULE, truthOf } from '../../bench/validity/tables.ts';
import { ShareTest } from '../../src/certify/audit/betting.ts';
import { MetricTest } from '../../src/certify/audit/metric-test.ts';
import { ask, audit, compare, count, label } from '../../src/index.ts';
import { scoredRows } from '../support/jobs.ts';

const ROWS = scoredRows(1000, { flipped: 0.02 });

const TARGET = 0.8;
const accuracy = { accuracy: TARGET };
const precision = { precision: TARGET, positive: 'yes' };
const both = { ...precision, recall: TARGET };

const auditing = (options) => audit({ ...RULE, format: 2, abstainBelow: 0.1 }, ROWS, options, truthOf);
const asking = (options) => ask(ROWS, { score: 'score', budget: 150, ...options }, truthOf);
const labelling = (options) => label(ROWS, { score: 'score', ...options }, truthOf);

test.each([
  ['audit', auditing, accuracy, 1],
  ['audit of a population', auditing, { ...accuracy, population: true }, 1],
  ['audit with a band', auditing, { ...accuracy, abstain: true }, 1],
  ['audit of two targets', auditing, both, 1],
  ['ask', asking, accuracy, 1],
  ['ask for an operating point', asking, precision, 1],
  ['ask for a band', asking, { ...accuracy, abstain: true }, 1],
  ['label', labelling, accuracy, 1],
  ['label with two targets, which share it', labelling, both, 2],
])('a pass rests on the δ of its attempt: %s', async (_, run, options, sharers) => {
  const advance = vi.spyOn(MetricTest.prototype, 'advance');
  onTestFinished(() => advance.mockRestore());
  const kept = memoryJournal();
  const { certificate } = await run({ ...options, ...kept });
  expect(certificate).toMatchObject({ verdict: 'met', attempt: 1 });
  const passed = [...new Set(advance.mock.contexts)].flatMap(({ met }) => (met?.passed ? [met] : []));
  expect(passed.length).toBeGreaterThan(0);
  expect(kept.journal.find(({ type }) => type === 'attempt').delta).toBeCloseTo(0.045, 12);
  for (const { design } of passed) expect(design.delta).toBeLessThanOrEqual(0.045 / sharers + 1e-12);
});

const counting = (options) => count(ROWS, { budget: 40, ...options }, truthOf);
const comparing = (options) => compare({ ...RULE, cutoff: 0.6 }, RULE, ROWS, options, truthOf);

test.each([
  ['count', counting, {}],
  ['count with a model, until it is narrow enough', counting, { score: 'score', within: 0.1, budget: 150 }],
  ['diff', comparing, {}],
])('each side of a range rests on half the δ of its attempt: %s', async (_, run, options) => {
  const add = vi.spyOn(ShareTest.prototype, 'add');
  onTestFinished(() => add.mockRestore());
  const kept = memoryJournal();
  // Another source makes another claim about the same rows, which pays as a second attempt.
  for (const [source, delta] of [
    ['first', 0.045],
    ['second', 0.0025],
  ]) {
    add.mockClear();
    await run({ ...options, ...kept, source });
    expect(kept.journal.findLast(({ type }) => type === 'attempt').delta).toBeCloseTo(delta, 12);
    // The estimate replays the draws too, but stakes nothing on them.
    const betting = [...new Set(add.mock.contexts)].filter(({ design }) => design.bets.some(([stake]) => stake > 0));
    const deltas = [...new Set(betting.map(({ design }) => design.delta))];
    expect(deltas).toEqual([expect.closeTo(delta / 2, 12)]);
  }
});
