import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bCubed, setsOf } from '../../bench/b-cubed.ts';
import { orders, shopLists } from '../../examples/tables.mjs';
import { packIntegers, unpackIntegers } from '../../src/base/math/packed-integers.ts';
import { recordScore } from '../../src/certify/claims/matches.ts';
import { linksOf, matchingOf } from '../../src/data/records/matching.ts';
import { RecordSetBuilder } from '../../src/data/records/record-set.ts';
import { deduplicate, describeCertificate, match } from '../../src/index.ts';

function recordSet(...sizes) {
  const builder = new RecordSetBuilder();
  for (const size of sizes) {
    const add = builder.begin({ name: 'table', columns: ['name'] });
    for (let at = 0; at < size; at++) add([`name ${at % 5}`]);
  }
  return builder.build();
}

const memory = () => {
  const journal = [];
  return { journal, onRecord: (record) => void journal.push(JSON.parse(JSON.stringify(record))) };
};
const sameShop = (record, candidates) => candidates.filter(({ shop }) => shop === record.shop);
const ON = ['name', 'address', 'town', 'phone'];
const trueSets = (rows) => setsOf({ clusters: rows.map(({ shop }) => shop) }, rows.length);

test('packed integers come back as they were, and damage is noticed', () => {
  fc.assert(
    fc.property(fc.int32Array(), (numbers) => void expect(unpackIntegers(packIntegers(numbers))).toEqual(numbers)),
    { seed: 1 },
  );
  expect(unpackIntegers('AAAA')).toBeUndefined();
});

test('every record, copies too, is found again by its id', () => {
  const records = recordSet(12, 9);
  const rows = [...Array(21).keys()];
  expect(rows.map((row) => records.rowOf(records.idOf(row)))).toEqual(rows);
  expect(records.rowOf(records.idOf(0).replace(/-\d+/, '-99'))).toBeUndefined();
});

test('correcting clusters by true reviews lowers no score, and gives each reviewed record its own matches', () => {
  const [size, records] = [12, recordSet(12)];
  const partition = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: size, maxLength: size });
  const rows = [...Array(size).keys()];
  const property = fc.property(partition, partition, fc.subarray(rows), (predicted, truth, asked) => {
    const links = Int32Array.from(rows.flatMap((row) => [predicted.indexOf(predicted[row]), row]));
    const truthOf = (row) => rows.filter((other) => truth[other] === truth[row]);
    const frozen = matchingOf(records, links);
    const written = frozen.corrected(asked.map((row) => ({ row, matches: truthOf(row).filter((one) => one !== row) })));
    for (const row of asked) expect(written.setOf(row)).toEqual(truthOf(row));
    for (const row of rows) {
      expect(matchingOf(records, linksOf(records, written)).setOf(row)).toEqual(written.setOf(row));
      for (const metric of ['precision', 'recall']) {
        const [before, after] = [frozen, written].map((one) =>
          recordScore(metric, one.setOf(row), new Set(truthOf(row))),
        );
        // A neutral record scores the target, whichever that is.
        for (const target of [0.01, 0.99])
          expect(after === 'neutral' ? target : after).toBeGreaterThanOrEqual(before === 'neutral' ? target : before);
      }
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

describe('a certificate for clusters', () => {
  const rows = orders(700);
  const options = { on: ON, id: 'id', precision: 0.9, recall: 0.9, source: 'clerk' };

  test('is true of the clusters, and says where the source looked', async () => {
    const result = await deduplicate(rows, options, sameShop);
    expect(result).toMatchObject({
      stopReason: 'target-met',
      certificate: { verdict: 'met', about: 'matches', rows: 700 },
    });
    const { precision, recall } = bCubed(setsOf(result, 700), trueSets(rows));
    expect(Math.min(precision, recall)).toBeGreaterThanOrEqual(0.9);
    const missed = trueSets(rows).filter((set, row) => set.length > 0 && setsOf(result, 700)[row].length === 0);
    expect(missed.length).toBeLessThanOrEqual(result.missedAtMost);
    expect(describeCertificate(result.certificate)).toContain("only a list of each record's nearest");
  });

  test('comes out the same if the run is stopped and resumed, and is then given again with no question', async () => {
    const whole = await deduplicate(rows, options, sameShop);
    const kept = memory();
    for (const answers of [12, 25, 10]) {
      const stop = new AbortController();
      let left = answers;
      const answerer = (...asked) => (--left === 0 && stop.abort()) || sameShop(...asked);
      await deduplicate(rows, { ...options, ...kept, signal: stop.signal }, answerer);
    }
    const resumed = await deduplicate(rows, { ...options, ...kept }, sameShop);
    expect([resumed.clusters, resumed.certificate]).toEqual([whole.clusters, whole.certificate]);
    const again = await deduplicate(rows.toReversed(), { ...options, ...kept }, () => expect.unreachable());
    expect(again.certificate).toEqual(whole.certificate);
  });

  test('does not carry over to a table that has grown, though the answers are still obeyed', async () => {
    const kept = memory();
    const nothingIsSame = (record, candidates) => (record.shop < 3 ? [] : sameShop(record, candidates));
    await deduplicate(rows.slice(0, 500), { ...options, ...kept, precision: 0.7, recall: 0.7 }, nothingIsSame);
    const grown = await deduplicate(rows, { ...options, ...kept, precision: 0.7, recall: 0.7, more: 0 }, sameShop);
    expect(grown.certificate).toMatchObject({ verdict: 'undecided', answered: 0 });
    expect(grown.labelsUsed).toBe(15);
  });
});

test('where the learner is wrong, reviews mend the pairs until the claim is true of them', async () => {
  const { customers, accounts, pairs } = shopLists(200);
  // One pair in five is a different shop that looks the same.
  const truth = pairs.filter((_, at) => at % 5 > 0);
  const isSame = (one, other) =>
    truth.some(({ left, right }) => [one.id, other.id].sort().join() === `${right},${left}`);
  const result = await match(customers, accounts, { id: 'id', precision: 0.95 }, (record, candidates) =>
    candidates.filter((candidate) => isSame(record, candidate)),
  );
  expect(result.certificate).toMatchObject({ verdict: 'met', matching: { records: 'left' } });
  const right = result.pairs.filter(({ left, right }) => isSame(customers[left], accounts[right]));
  expect(right.length / result.pairs.length).toBeGreaterThanOrEqual(0.95);
  for (const pair of result.pairs.filter(({ labelledBy }) => labelledBy === 'source')) expect(right).toContain(pair);
});

test('a list grows until it holds a cluster far larger than one page', async () => {
  const chain = Array.from({ length: 70 }, (_, at) => ({ name: `Harbour Lights Trading, depot ${at * 37}`, shop: -1 }));
  const rows = [...chain, ...orders(40).map(({ name, shop }) => ({ name, shop }))];
  const sizes = [];
  const result = await deduplicate(rows, { on: 'name', recall: 0.97 }, (record, candidates) => {
    sizes.push(candidates.length);
    return sameShop(record, candidates);
  });
  expect(new Set(result.clusters.slice(0, 70)).size).toBe(1);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(20);
});

test('a function that returns something else than candidates is told so', async () => {
  await expect(deduplicate(orders(50), { budget: 5 }, () => [0])).rejects.toThrow('some of the candidates');
  await expect(deduplicate(orders(50), { recall: 0.9 })).rejects.toThrow('needs answers');
});

describe('a source is never taken to have judged what it did not see', () => {
  const names = shopLists(60).customers.map(({ name }, at) => `${name} ${at}`);

  test.each([
    ['a column that is only shown', (name, at) => ({ name, town: ['Leith', 'Perth'][at] })],
    ['punctuation', (name, at) => ({ name: `${name} ${['C++', 'C#'][at]}` })],
  ])('records that differ in %s are listed apart', async (_, variant) => {
    const left = names.map((name, shop) => ({ ...variant(name, 0), shop }));
    const right = [...left, ...names.map((name) => ({ ...variant(name, 1), shop: -1 }))];
    const result = await match(left, right, { on: 'name', precision: 0.9 }, sameShop);
    expect(result.certificate.verdict).toBe('met');
    expect(
      bCubed(
        setsOf(result, 60),
        left.map((_, at) => [at]),
      ).precision,
    ).toBeGreaterThanOrEqual(0.9);
  });

  test('reviews of lists that other columns made do not count', async () => {
    const [left, right] = ['left', 'right'].map((side) =>
      names.map((name, shop) => ({ name, shop, code: `${side} ${(shop * side.length * 7) % 61}` })),
    );
    const options = { ...memory(), source: 'clerk', recall: 0.9 };
    await match(left, right, { ...options, on: 'code', budget: 70 }, sameShop);
    const result = await match(left, right, { ...options, on: 'name' }, sameShop);
    expect([result.certificate.verdict, result.pairs.length >= 54]).toEqual(['met', true]);
  });
});

test("a program's review does not join what a person kept apart", async () => {
  const [rows, kept, apart] = [orders(60), memory(), []];
  await deduplicate(rows, { ...kept, on: ON, source: 'person', budget: 30 }, (record, [other]) => {
    apart.push([record.id - 1, other.id - 1]);
    return [];
  });
  expect(apart.some(([one, other]) => rows[one].shop === rows[other].shop)).toBe(true);
  const { clusters } = await deduplicate(rows, { ...kept, on: ON, recall: 0.99 }, sameShop);
  expect(apart.filter(([one, other]) => clusters[one] === clusters[other])).toEqual([]);
});

test('a review that contradicts one-to-one stops a run with a target', async () => {
  const { customers, accounts } = shopLists(40);
  const run = match(customers, accounts, { oneToOne: true, recall: 0.9 }, (_, candidates) => candidates.slice(0, 2));
  await expect(run).rejects.toThrow('gives a record a second match');
});

test('a matcher keeps blank records apart, and never gives a number to a second cluster', async () => {
  const rows = [...orders(40).map(({ name }) => ({ name })), { name: '' }, { name: '' }, { name: '' }];
  const first = await deduplicate(rows);
  const second = await deduplicate(rows, { matcher: first.matcher, budget: 20 }, (_, candidates) => candidates);
  expect(second.clusters.slice(40)).toEqual(first.clusters.slice(40));
  const third = await deduplicate([...rows, { name: 'Quite Unrelated' }], { matcher: second.matcher });
  expect(third.clusters.at(-1)).toBe(1 + Math.max(...first.clusters));
});
