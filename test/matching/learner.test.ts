import { describe, expect, test } from 'vitest';
import { people, taskOf } from '../../bench/matching/people.ts';
import { calledPairs, f1Of, interview, recordsOf } from '../../bench/matching/tasks.ts';
import { sum } from '../../src/base/math/dense.ts';
import { sigmoid } from '../../src/base/math/logistic.ts';
import { randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { RecordPool } from '../../src/data/records/record-pool.ts';
import { pairAsked, pairQuestion } from '../../src/data/records/records.ts';
import { matchLearner } from '../../src/learn/matching/learner.ts';
import { weightsSchema } from '../../src/rule/matcher/weights.ts';

const NONE = { pairs: [], reviews: [] };
const learnerOf = (records, options = {}) => matchLearner(new RecordPool(records), { seed: 0, ...options });
const ruleOf = (records, evidence = {}, options = {}) => learnerOf(records, options).rule({ ...NONE, ...evidence });
const cellsOf = (entries) => entries.map(({ cells }) => cells);
const rewrite = (entries, change) => entries.map((entry, at) => ({ ...entry, cells: change(entry.cells, at) }));
const unaidedF1 = (task) => f1Of(task, ruleOf(task.records).links);
const same = (...rows) => ({ rows, isSame: true });
const different = (...rows) => ({ rows, isSame: false });

/** The pairs of rows that are called the same, in order. */
const pairsOf = (records, { links }) =>
  calledPairs(records, links)
    .sort((a, b) => a - b)
    .map((pair) => pairAsked(records.rowCount, pair));
const found = (records, evidence, options) => pairsOf(records, ruleOf(records, evidence, options));
const matchesOf = (pairs, row) => pairs.filter((pair) => pair.includes(row)).map(([one, other]) => one + other - row);

/** Each person's first record goes left, and up to `most` others go right. Some people are on one side only. */
function sides(entries, most = 1) {
  const [left, right, counts] = [[], [], new Map()];
  for (const entry of entries) {
    const count = counts.get(entry.person) ?? 0;
    counts.set(entry.person, count + 1);
    if (count === 0 && entry.person % 10 !== 0) left.push(entry);
    else if (count <= most && (count > 0 || most > 1)) right.push(entry);
  }
  return [left, right];
}

const SHAPES = { 'one table': (entries) => [entries], 'two tables': sides };

describe.each(Object.entries(SHAPES))('with %s', (_, shape) => {
  const tables = shape(people(600, 1));
  const task = taskOf(...tables);
  const { records } = task;
  const learner = learnerOf(records);
  const evidence = interview(task, learner, 12);

  test('it finds the matches with no answer', () => {
    expect(f1Of(task, learner.rule(NONE).links)).toBeGreaterThan(97);
  });

  test('a learner that has been used gives what a new one gives', () => {
    const [used, fresh] = [learner.rule(evidence), learnerOf(records).rule(evidence)];
    expect(fresh.links).toEqual(used.links);
    expect(fresh.weights).toEqual(used.weights);
    expect(fresh.beliefs()).toEqual(used.beliefs());
    expect(learnerOf(records).next(evidence, 5)).toEqual(learner.next(evidence, 5));
  });

  test('the order of the rows changes neither the questions nor the matches', () => {
    const told = (ordered) => {
      const each = taskOf(...ordered);
      const asker = learnerOf(each.records);
      const answers = interview(each, asker, 6);
      const rule = asker.rule(answers);
      const spelled = (rows) => rows.map((row) => each.records.cellsOf(row).join()).sort();
      return [
        answers.pairs.map(({ rows }) => spelled(rows)),
        pairsOf(each.records, rule).map(spelled).sort(),
        rule.weights,
      ];
    };
    expect(told(tables.map((table) => shuffle([...table], randomStream('order'))))).toEqual(told(tables));
  });

  test('blank records match nothing', () => {
    const blanks = ['', ' ', 'null', 'N/A', '-', 'NaN', 'None'].map((cell, at) => ({
      person: -1 - at,
      cells: Array(6).fill(cell),
    }));
    const padded = taskOf(...tables.map((table) => [...blanks, ...table])).records;
    const pool = new RecordPool(padded);
    const asker = matchLearner(pool, { seed: 0 });
    const named = [
      ...asker.rule(NONE).links,
      ...asker.next(NONE, 200).flatMap(({ row }) => pairAsked(padded.rowCount, row)),
    ];
    expect(blanks.every((_, row) => pool.isBlank(row))).toBe(true);
    expect(named.filter((row) => pool.isBlank(row))).toEqual([]);
    expect(pool.nearest(0, 5)).toEqual([]);
    expect(asker.rule(NONE).chanceOf(0, padded.leftCount ?? 1)).toBe(0);
  });

  test('a thousand copies of a record match it, and change nothing else', () => {
    const last = tables.at(-1);
    const copied = taskOf(...tables.slice(0, -1), [...last, ...Array(1000).fill(last.at(-1))]).records;
    const [before, after] = [learner.rule(NONE), ruleOf(copied)];
    const pairs = pairsOf(copied, after);
    expect(after.weights).toEqual(before.weights);
    expect(pairs.filter(([, other]) => other < records.rowCount)).toEqual(pairsOf(records, before));
    expect(matchesOf(pairs, copied.rowCount - 1).length).toBe(matchesOf(pairs, records.rowCount - 1).length);
    if (tables.length === 1) expect(matchesOf(pairs, records.rowCount - 1).length).toBeGreaterThanOrEqual(1000);
  });

  test('unrelated records give next to no matches', () => {
    const strangers = people(2000, 2, 0);
    const unrelated = tables.length === 1 ? [strangers] : [strangers.slice(0, 1000), strangers.slice(1000)];
    expect(found(taskOf(...unrelated).records).length).toBeLessThanOrEqual(2);
  });

  test.each([1, 2, 5, 20])('%i strangers do not match, until one has a typo for a twin', (count) => {
    const rows = cellsOf(people(count, 3, 0));
    const [other] = cellsOf(people(1, 4));
    const twin = rows[0].with(1, `${rows[0][1]}e`);
    const beside = (row) => (tables.length === 1 ? recordsOf([...rows, row]) : recordsOf(rows, [row]));
    expect(found(beside(other))).toEqual([]);
    expect(found(beside(twin))).toEqual([[0, count]]);
    expect(
      interview({ records: beside(twin), truth: new Set() }, learnerOf(beside(twin)), 500).pairs.length,
    ).toBeLessThan(500);
  });

  test('records match though some, or all of one table, have their columns swapped', () => {
    const swap = ([given, surname, address, city, ...rest]) => [surname, given, city, address, ...rest];
    const last = rewrite(tables.at(-1), (cells, at) => (tables.length === 2 || at % 3 === 0 ? swap(cells) : cells));
    expect(unaidedF1(taskOf(...tables.slice(0, -1), last))).toBeGreaterThan(96);
  });

  test.each(Object.entries({ Cyrillic: 0x430, Arabic: 0x627, Hindi: 0x915, Thai: 0xe01, Chinese: 0x4e00 }))(
    '%s works',
    (script, first) => {
      const letterOf = (letter) => String.fromCharCode(first + letter.charCodeAt(0) - 97);
      const ideographOf = (pair) => String.fromCharCode(first + (Number.parseInt(pair, 36) % 2000));
      const written = (cell) => {
        const text = ['Thai', 'Chinese'].includes(script) ? cell.replaceAll(' ', '') : cell;
        return script === 'Chinese' ? text.replace(/[a-z]{1,3}/g, ideographOf) : text.replace(/[a-z]/g, letterOf);
      };
      // Without the dates and phones, only the script can give the matches away.
      expect(
        unaidedF1(taskOf(...tables.map((table) => rewrite(table, (cells) => cells.slice(0, 4).map(written))))),
      ).toBeGreaterThan(88);
    },
  );

  test('questions are new, distinct, and about records that differ and that no answer has settled', () => {
    const pool = new RecordPool(records);
    const [skipped, reviewed] = learner.next(evidence, 2).map(({ row }) => pairAsked(records.rowCount, row));
    const pairs = [...evidence.pairs, { rows: skipped, isSame: undefined }];
    const asked = learner.next({ pairs, reviews: [{ row: reviewed[0], matches: [] }] }, 60).map(({ row }) => row);
    expect(new Set([...asked, ...pairs.map(({ rows }) => pairQuestion(records.rowCount, ...rows))]).size).toBe(60 + 13);
    for (const rows of asked.map((row) => pairAsked(records.rowCount, row))) {
      expect(rows).not.toContain(reviewed[0]);
      expect(records.cellsOf(rows[0])).not.toEqual(records.cellsOf(rows[1]));
      if (tables.length === 2) expect(rows.map((row) => row < pool.records.leftCount)).toEqual([true, false]);
    }
  });

  test('answers and reviews are obeyed, however odd', () => {
    const random = randomStream('odd');
    const before = pairsOf(records, learner.rule(NONE));
    const [leftCount, rightStart] = [records.leftCount ?? 300, records.leftCount ?? 300];
    const anyRight = () => rightStart + randomIndex(random, records.rowCount - rightStart);
    const parted = before.filter((_, at) => at % 9 === 0);
    const reviews = [before[1], before[20]].map(([row], at) => ({ row, matches: at === 0 ? [] : [anyRight()] }));
    const taken = new Set([...parted.flat(), ...reviews.flatMap(({ row, matches }) => [row, ...matches])]);
    const joined = Array.from({ length: 10 }, () => [randomIndex(random, leftCount), anyRight()]).filter(
      (rows) => !rows.some((row) => taken.has(row)),
    );
    const rule = learner.rule({
      pairs: [...parted.map((rows) => different(...rows)), ...joined.map((rows) => same(...rows))],
      reviews,
    });
    const pairs = pairsOf(records, rule);
    expect(joined.length).toBeGreaterThan(3);
    for (const rows of parted)
      expect([pairs.map(String).includes(String(rows)), rule.chanceOf(...rows)]).toEqual([false, 0]);
    for (const rows of joined)
      expect([pairs.map(String).includes(String(rows)), rule.chanceOf(...rows)]).toEqual([true, 1]);
    for (const { row, matches } of reviews) expect(matchesOf(pairs, row)).toEqual(matches);
  });

  test('reviews teach the weights', () => {
    // The source holds that two records are the same only if their cities are equal.
    const isSame = ([one, other]) => records.cellsOf(one)[3] === records.cellsOf(other)[3];
    const pairs = [...task.truth].map((pair) => pairAsked(records.rowCount, pair));
    const reviews = Array.from({ length: 150 }, (_, row) => ({ row, matches: matchesOf(pairs.filter(isSame), row) }));
    const wrong = (rule) => pairsOf(records, rule).filter((rows) => rows[0] >= 150 && !isSame(rows)).length;
    expect(wrong(learner.rule({ pairs: [], reviews }))).toBeLessThan(wrong(learner.rule(NONE)) / 2);
  });

  test('saved weights give the same links, and good ones on fresh records', () => {
    const rule = learner.rule(evidence);
    const weights = weightsSchema.parse(JSON.parse(JSON.stringify(rule.weights)));
    const fresh = taskOf(...shape(people(600, 5)));
    expect(weights.columns.length).toBe(6);
    expect(ruleOf(records, evidence, { weights })).toMatchObject({ links: rule.links, weights });
    expect(f1Of(fresh, ruleOf(fresh.records, {}, { weights }).links)).toBeGreaterThan(97);
  });

  test("a pair's points add up to its log odds", () => {
    const rule = learner.rule(NONE);
    const rows = pairAsked(records.rowCount, learner.next(NONE, 1)[0].row);
    expect(rule.pointsOf(...rows).length).toBe(7);
    expect(sigmoid(sum(rule.pointsOf(...rows)))).toBeCloseTo(rule.chanceOf(...rows), 6);
  });

  test('beliefs rank the wrong records first, and are roughly right in total', () => {
    const hard = taskOf(...shape(rewrite(people(3000, 6), (cells) => cells.slice(0, 4))));
    const asker = learnerOf(hard.records);
    const rule = asker.rule(interview(hard, asker, 10));
    const called = new Set(calledPairs(hard.records, rule.links));
    const { rowCount } = hard.records;
    // A belief is an expected share of a record's pairs, so the truth is counted in those shares too.
    const wrongShares = (pairs, others) => {
      const [all, wrong] = [new Float64Array(rowCount), new Float64Array(rowCount)];
      for (const pair of pairs) {
        for (const row of pairAsked(rowCount, pair)) {
          all[row]++;
          wrong[row] += Number(!others.has(pair));
        }
      }
      return wrong.map((count, row) => count / (all[row] || 1));
    };
    const [trulyFalse, trulyMissed] = [wrongShares(called, hard.truth), wrongShares(hard.truth, called)];
    const errors = trulyFalse.map((share, row) => share + trulyMissed[row]);
    const { falseShares, missedShares } = rule.beliefs();
    const doubts = falseShares.map((share, row) => share + missedShares[row]);
    const first = [...doubts.keys()].sort((a, b) => doubts[b] - doubts[a]).slice(0, rowCount / 5);
    expect(sum(first.map((row) => errors[row]))).toBeGreaterThan(sum(errors) / 2);
    expect(Math.abs(Math.log(sum(doubts) / sum(errors)))).toBeLessThan(Math.log(3));
  });
});

describe('the clusters of one table', () => {
  const rows = cellsOf(people(30, 7, 0));
  // Rows 30 and 31 are copies of row 0, and row 32 is row 1 with a typo.
  const records = recordsOf([...rows, rows[0], rows[0], rows[1].with(0, `${rows[1][0]}h`)]);

  test('an answer can part identical records', () => {
    expect(matchesOf(found(records), 0)).toEqual([30, 31]);
    expect(matchesOf(found(records, { pairs: [different(0, 30)] }), 0)).not.toContain(30);
    expect(found(records, { reviews: [{ row: 0, matches: [] }] })).toEqual([
      [1, 32],
      [30, 31],
    ]);
  });

  test('"different" wins over a chain of "the same", with a warning', () => {
    const rule = ruleOf(records, { pairs: [same(2, 3), same(3, 4), different(2, 4)] });
    expect(matchesOf(pairsOf(records, rule), 2)).toEqual([3]);
    expect(rule.warnings).toEqual(['Could not obey 1 answer of "the same" that other answers contradict.']);
  });

  test('what a chain of answers implies is not asked', () => {
    const asks = (pairs) =>
      learnerOf(records)
        .next({ pairs, reviews: [] }, 500)
        .map(({ row }) => row);
    const pair = pairQuestion(33, 1, 32);
    expect(asks([])).toContain(pair);
    expect(asks([same(1, 5), same(5, 32)])).not.toContain(pair);
    expect(asks([same(1, 5), different(5, 32)])).not.toContain(pair);
  });

  test('earlier clusters are neither split nor joined, unless an answer says so', () => {
    const earlierClusters = Int32Array.from([1, 2, 3, 3, ...Array(26).fill(0), 4, 0, 5]);
    const pairs = found(records, {}, { earlierClusters });
    expect([matchesOf(pairs, 1), matchesOf(pairs, 2), matchesOf(pairs, 31).length]).toEqual([[], [3], 1]);
    expect(matchesOf(pairs, 0)).not.toContain(30);
    const answered = found(records, { pairs: [same(1, 32), different(2, 3)] }, { earlierClusters });
    expect([matchesOf(answered, 1), matchesOf(answered, 2)]).toEqual([[32], []]);
    expect(matchesOf(found(records, {}, { earlierClusters: earlierClusters.with(32, 0) }), 1)).toEqual([32]);
  });

  test('clusters far larger than a list of candidates stay whole', () => {
    expect(
      unaidedF1(
        taskOf([
          ...people(400, 8, 0.99),
          ...rewrite(people(400, 9), (cells) => cells).map((entry) => ({ ...entry, person: entry.person + 400 })),
        ]),
      ),
    ).toBeGreaterThan(95);
  });
});

describe('the pairs of two tables', () => {
  const many = taskOf(...sides(people(900, 10, 0.65), 5));

  test('it works out that a side has several matches', () => {
    const rule = ruleOf(many.records);
    expect(f1Of(many, rule.links)).toBeGreaterThan(96);
    expect(rule.weights.rivalry.left).toBeLessThan(rule.weights.rivalry.right);
  });

  test('one to one, no row has two matches', () => {
    const { links } = ruleOf(many.records, {}, { oneToOne: true });
    expect(new Set(links).size).toBe(links.length);
    expect(links.length).toBeGreaterThan(300);
  });

  test('identical records all match, or are paired off', () => {
    const [one, other] = cellsOf(people(2, 11, 0));
    const records = recordsOf([one, one, other], [one, one, one]);
    expect(found(records).length).toBe(6);
    expect(found(records, {}, { oneToOne: true })).toEqual([
      [0, 3],
      [1, 4],
    ]);
    expect(found(records, { pairs: [different(0, 3)] }, { oneToOne: true })).toEqual([
      [0, 4],
      [1, 3],
    ]);
  });
});

describe('the pool', () => {
  test('case, accents and punctuation are ignored, but not the vowel signs of Hindi or the point in a number', () => {
    const groups = (...cells) => new Set(new RecordPool(recordsOf(cells.map((cell) => [cell]))).groupOfRow).size;
    expect(groups('José Müller-Straße', 'JOSE MULLER STRASSE', ' jose, muller: strasse.')).toBe(1);
    expect(groups('Ёлка', 'елка')).toBe(1);
    expect(groups('مُحَمَّد', 'محمد')).toBe(1);
    expect(groups('कमल', 'कमाल')).toBe(2);
    expect(groups('1.5', '15')).toBe(2);
  });

  test('the nearest rows are nearly those of a search of every row', () => {
    const records = taskOf(...sides(people(1500, 12))).records;
    const pool = new RecordPool(records);
    const rights = Array.from({ length: records.rowCount - records.leftCount }, (_, at) => records.leftCount + at);
    let hits = 0;
    for (let row = 0; row < 40; row++) {
      const nearest = pool.nearest(row, 5);
      const best = rights.toSorted((a, b) => pool.similarity(row, b) - pool.similarity(row, a));
      expect(nearest[0]).toBe(best[0]);
      hits += best.slice(0, 5).filter((other) => nearest.includes(other)).length;
    }
    expect(hits).toBeGreaterThan(190);
    expect(new Set(pool.nearest(records.leftCount, 300).filter((row) => row < records.leftCount)).size).toBe(300);
  });

  test('a hundred columns, and cells of 100 KB, are matched', () => {
    const entries = people(360, 13);
    const wide = rewrite(entries, (cells) => Array.from({ length: 100 }, (_, at) => cells[at % 6]));
    const long = rewrite(entries, (cells) => [...cells, `${cells[1]} lorem ipsum `.repeat(6000)]);
    expect(unaidedF1(taskOf(wide))).toBeGreaterThan(95);
    expect(unaidedF1(taskOf(long))).toBeGreaterThan(95);
  });

  test('long cells that differ only at the end are not identical', () => {
    const pool = new RecordPool(recordsOf(['a', 'b', 'a'].map((end) => [`${'word '.repeat(20_000)}${end}`])));
    expect(pool.rowsOf(pool.groupOfRow[0])).toEqual(Int32Array.of(0, 2));
  });
});
