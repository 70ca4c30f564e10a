import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listings, tickets } from '../../examples/tables.mjs';
import { choleskySolver } from '../../src/base/math/cholesky.ts';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import {
  ask,
  audit,
  check,
  createAudit,
  diff,
  exportRule,
  formatRule,
  label,
  learn,
  parseRule,
  predict,
} from '../../src/index.ts';
import { packed, unpacked } from '../../src/rule/model/packing.ts';
import { embed, things, vectorOf } from '../support/meanings.ts';
import { parseCsv } from '../support/workspace.ts';

const withLabels = (rows, column, count) => rows.map((row, at) => ({ ...row, given: at < count ? row[column] : '' }));
const errorOf = (rule, rows, column) => rows.filter((row) => predict(rule, row) !== row[column]).length / rows.length;
const TICKETS = withLabels(tickets(600), 'topic', 30);
const AS_MODEL = { text: 'message', label: 'given', form: 'model' };
const { rule: MODEL } = learn(TICKETS, AS_MODEL);

/** Each of six words is of the row's class with the chance `loyalty`, so the best possible accuracy is under 1. */
function noisyTopics(count, loyalty, seed) {
  const random = randomStream('noisy', seed);
  return Array.from({ length: count }, () => {
    const topic = randomIndex(random, 2);
    const word = () => `t${random() < loyalty ? topic : 1 - topic}w${randomIndex(random, 30)}`;
    return { message: Array.from({ length: 6 }, word).join(' '), topic: `topic${topic}` };
  });
}

function plane(count, classOf, seed = 0) {
  const random = randomStream('plane', seed);
  return Array.from({ length: count }, () => {
    const [x, y, z] = [random(), random(), random()];
    return { x, y, z, side: String(classOf(x, y, z)) };
  });
}

test('a Cholesky solver undoes a product with its matrix', () => {
  const values = Float64Array.of(4 + 2 * 2 + 3, 2 + 5 * 2 + 3 * 3, 1 + 3 * 2 + 6 * 3);
  choleskySolver(Float64Array.of(4, 2, 1, 2, 5, 3, 1, 3, 6), 3)(values);
  expect(Array.from(values, (value) => Number(value.toFixed(9)))).toEqual([1, 2, 3]);
});

test('packed weights come back to within one part in 30,000 of the largest', () => {
  const weights = Float64Array.of(0, -40, 39.99, 0.25, -1 / 3, 1e-9);
  for (const [at, weight] of unpacked(packed(weights)).entries())
    expect(Math.abs(weight - weights[at])).toBeLessThan(40 / 30_000);
});

describe('a model', () => {
  test('is right on new rows, and the same after saving and for a re-sorted table', () => {
    const fresh = tickets(900).slice(600);
    expect(errorOf(MODEL, fresh, 'topic')).toBe(0);
    const [loaded, explain] = [parseRule(formatRule(MODEL)), { explain: true }];
    expect(fresh.map((row) => predict(loaded, row, explain))).toEqual(fresh.map((row) => predict(MODEL, row, explain)));
    expect(learn(TICKETS.toReversed(), { ...AS_MODEL, seed: 5 }).rule.classes).toEqual(MODEL.classes);
  });

  test.each([3, 4])('that was saved in format %i predicts as it did', (format) => {
    const read = (name) => readFileSync(new URL(`../fixtures/format-${format}/${name}`, import.meta.url), 'utf8');
    const [model, rows] = [parseRule(read('model.json')), parseCsv(read('predicted.csv'))];
    expect(rows).toHaveLength(40);
    for (const row of rows) {
      const { prediction, probability } = predict(model, row, { explain: true });
      expect([prediction, Number(probability.toFixed(4))]).toEqual([row.prediction, Number(row.probability)]);
    }
  });

  test('tells made-up names from random letters, though neither has a word or an ending of its own', () => {
    const random = randomStream('letters');
    const pick = (letters) => letters[randomIndex(random, letters.length)];
    const spell = (letterAt) => Array.from({ length: 10 }, (_, at) => pick(letterAt(at))).join('');
    const names = Array.from({ length: 1200 }, (_, at) => {
      const isRandom = at % 5 === 0;
      const name = spell((place) => (isRandom ? 'abcdefghijklmnopqrstuvwxyz0123' : ['bdklmnprst', 'aeiou'][place % 2]));
      return { message: `${name}.${pick(['com', 'org', 'net'])}`, kind: isRandom ? 'random' : 'name' };
    });
    const { rule } = learn(withLabels(names.slice(0, 800), 'kind', 20), AS_MODEL);
    expect(errorOf(rule, names.slice(800), 'kind')).toBeLessThan(0.02);
  });

  test('finds a rare class in new long texts, and not only in those that it was made on', () => {
    const random = randomStream('long texts');
    const word = (stem, count) => `${stem}${Math.floor(count * random() ** 2)}x`;
    const texts = Array.from({ length: 2400 }, (_, at) => {
      const kind = at % 10 === 0 ? 'rare' : 'common';
      const words = Array.from({ length: 120 }, () => (random() < 0.06 ? word(kind, 400) : word('any', 9000)));
      return { message: words.join(' '), kind };
    });
    const { rule } = learn(withLabels(texts.slice(0, 1200), 'kind', 200), AS_MODEL);
    const shareIn = (rows) => rows.filter((row) => predict(rule, row) === 'rare').length / rows.length;
    const [known, fresh] = [shareIn(texts.slice(200, 1200)), shareIn(texts.slice(1200))];
    expect(known).toBeGreaterThan(0.05);
    expect(fresh).toBeGreaterThan(known / 2);
  });

  test('reads the pieces of words that it has never met, in a pool as in a stream', () => {
    const random = randomStream('names');
    const stem = () => Array.from({ length: 5 }, () => 'bcdfglmnprtaeu'[randomIndex(random, 14)]).join('');
    const names = Array.from({ length: 900 }, (_, at) => ({
      message: stem() + ['owski', 'ssen'][at % 2],
      land: ['pl', 'dk'][at % 2],
    }));
    const pool = withLabels(names.slice(0, 600), 'land', 20);
    const { rule, coverage } = learn(pool, AS_MODEL);
    expect(errorOf(rule, names.slice(600), 'land')).toBe(0);
    expect(coverage.classes.map(({ rows }) => rows)).toEqual(
      ['dk', 'pl'].map((name) => pool.filter((row) => predict(rule, row) === name).length),
    );
  });

  test.each([
    ['a slanted line', (x, y, z) => x + y - z > 0.5, 0.05],
    ['an interaction', (x, y) => x > 0.5 === y > 0.5, 0.12],
  ])("follows %s, and the card's estimate knows what it gives up", (_, classOf, most) => {
    const [rows, options] = [
      withLabels(plane(1000, classOf), 'side', 200),
      { numbers: ['x', 'y', 'z'], label: 'given' },
    ];
    const [model, card] = [learn(rows, { ...options, form: 'model' }), learn(rows, options)];
    const [ofModel, ofCard] = [model, card].map(({ rule }) => errorOf(rule, plane(2000, classOf, 1), 'side'));
    expect(ofModel).toBeLessThan(most);
    expect(Math.abs(model.estimate.accuracy - card.estimate.accuracy - (ofCard - ofModel))).toBeLessThan(0.08);
  });

  test('gives chances that match how often it is right', () => {
    // The chances rest on 300 random labels, whose own error is over two points, so three tables are averaged.
    const gaps = [0, 0, 0];
    for (const seed of [0, 2, 3]) {
      const { rule } = learn(withLabels(noisyTopics(2000, 0.72, seed), 'topic', 300), AS_MODEL);
      const judged = noisyTopics(6000, 0.72, 1).map((row) => ({
        ...predict(rule, row, { explain: true }),
        truth: row.topic,
      }));
      judged.sort((left, right) => left.probability - right.probability);
      for (const at of gaps.keys()) {
        const third = judged.slice(2000 * at, 2000 * (at + 1));
        const gap =
          third.reduce((total, one) => total + one.probability - Number(one.prediction === one.truth), 0) /
          third.length;
        gaps[at] += Math.abs(gap) / 3;
      }
    }
    expect(Math.max(...gaps)).toBeLessThan(0.07);
  });

  test('obeys a pin and a ban', async () => {
    const pinned = {
      ...MODEL,
      classes: MODEL.classes.map((one) =>
        one.name === 'login' ? { ...one, tokens: [{ text: 'parcel', points: 99, pinned: true }] } : one,
      ),
    };
    const { rule } = learn(TICKETS, { ...AS_MODEL, keep: pinned, ignore: ['invoice'] });
    expect(predict(rule, { message: 'my parcel is late at the depot' })).toBe('login');
    const reasonsIn = (model) =>
      predict(model, { message: 'invoice' }, { explain: true }).reasons.map(({ text }) => text);
    expect([reasonsIn(MODEL), reasonsIn(rule)]).toEqual([['invoice'], []]);
  });

  test.each([
    [{ accuracy: 0.9 }],
    [{ precision: 0.9, positive: 'topic1', budget: 500 }],
    [{ accuracy: 0.95, abstain: true, budget: 500 }],
  ])('is certified for %j, and that is true of its predictions', async (target) => {
    const rows = noisyTopics(1500, 0.85, 2);
    const { rule, certificate } = await ask(rows, { text: 'message', form: 'model', ...target }, (row) => row.topic);
    expect([rule.kind, certificate.verdict]).toEqual(['model', 'met']);
    const saved = parseRule(formatRule(rule));
    const counted = rows.filter(
      (row) => (target.positive ?? predict(saved, row)) === predict(saved, row, { abstain: target.abstain }),
    );
    expect(1 - errorOf(saved, counted, 'topic')).toBeGreaterThanOrEqual(target.accuracy ?? target.precision);
  });

  test("shares a rule's journal, and not its certificate", async () => {
    const journal = [];
    const run = (form) =>
      ask(
        TICKETS,
        {
          text: 'message',
          accuracy: 0.9,
          form,
          source: 'me',
          journal: [...journal],
          onRecord: (one) => journal.push(one),
        },
        (row) => row.topic,
      );
    const [first, second] = [await run('rule'), await run('model')];
    expect([first.rule.kind, second.rule.kind, second.certificate.attempt]).toEqual(['tokens', 'model', 2]);
    const asked = journal.filter(({ type }) => type === 'answer').map(({ row }) => row);
    expect(new Set(asked).size).toBe(asked.length);
  });

  test('is checked, compared and refused an export', () => {
    expect(check(MODEL, tickets(1500).slice(600)).shifted).toBe(false);
    expect(
      check(
        MODEL,
        TICKETS.filter(({ topic }) => topic === 'login'),
      ).shifted,
    ).toBe(true);
    const { rule } = learn(TICKETS, { ...AS_MODEL, form: 'rule', maxTokens: 1 });
    const differing = TICKETS.filter((row) => predict(rule, row) !== predict(MODEL, row));
    expect(diff(rule, MODEL, TICKETS)).toMatchObject({ changedRows: differing.length, tokens: [] });
    expect(() => exportRule(MODEL, { to: 'js' })).toThrow(/form: "rule"/);
  });

  test.each([
    [
      'a changed weight',
      (text) => text.replace(/("weights": "[^"]{60})(.)/, (_, start, one) => start + (one === 'A' ? 'B' : 'A')),
      /damaged in the weights of "billing"/,
    ],
    ['a changed word', (text) => text.replace('"invoice"', '"invoices"'), /damaged in its "features"/],
    ['an added column', (text) => text.replace('"combine"', '"numbers": ["x"], "combine"'), /damaged in its "numbers"/],
    ['a lost end', (text) => text.slice(0, -500), /not valid JSON/],
  ])('with %s is refused', (_, damage, message) => {
    expect(() => parseRule(damage(formatRule(MODEL)))).toThrow(message);
  });

  test('is refused where it has no meaning', () => {
    expect(() => learn(TICKETS, { ...AS_MODEL, maxTokens: 5 })).toThrow(/maxTokens.*shortens a rule/);
    expect(() => learn(listings(50), { score: 'title_words', label: 'verdict', form: 'model' })).toThrow(/cut-off/);
  });
});

describe('a model that reads vectors', () => {
  const [rows, options] = [things(), { text: 'text', label: 'given', form: 'model' }];

  test('needs its own encoder, and then knows words that no row held', async () => {
    const { rule } = await learn(
      rows.filter(({ text }) => !/zebra|quince/.test(text)),
      { ...options, embed },
    );
    expect([
      await predict(rule, { text: 'zebra' }, { embed }),
      await predict(rule, { text: 'quince' }, { embed }),
    ]).toEqual(['animal', 'fruit']);
    expect(() => predict(rule, rows[0])).toThrow(/needs the encoder/);
    const [wider, other] = [(text) => [...vectorOf(text), 0], (text) => vectorOf(text).reverse()].map(
      (one) => async (texts) => texts.map(one),
    );
    await expect(predict(rule, rows[0], { embed: wider })).rejects.toThrow(/vectors of 9 numbers, not 8/);
    await expect(createAudit(rule, rows, { embed: other }).next()).rejects.toThrow(/gives other vectors/);
    expect((await audit(rule, rows, { accuracy: 0.9, embed }, (row) => row.kind)).certificate.verdict).toBe('met');
    expect((await diff(rule, rule, rows, { embed })).changedRows).toBe(0);
  });

  test("is audited on each row's own vector, and afresh when the vectors change", async () => {
    const withVectors = (kindOf) =>
      rows.map((row) => ({ ...row, text: 'same', vector: vectorOf(`${row.id} ${kindOf(row)}`) }));
    const { rule } = learn(
      rows.map((row) => ({ ...row, vector: vectorOf(row.text) })),
      { ...options, vectors: 'vector' },
    );
    const journal = [];
    const run = (table) =>
      audit(
        rule,
        table,
        { accuracy: 0.9, source: 'me', journal: [...journal], onRecord: (one) => journal.push(one) },
        (row) => row.kind,
      );
    expect((await run(withVectors(({ kind }) => kind))).certificate).toMatchObject({ verdict: 'met', attempt: 1 });
    expect((await run(withVectors(() => 'fruit'))).certificate).toMatchObject({ verdict: 'missed', attempt: 2 });
    expect(() => predict(rule, { text: '', vector: [1, 2] })).toThrow(/has 2 numbers, but the model's have 8/);
  });

  test('labels a table for fewer answers than words alone', async () => {
    const table = things(1000).map((row) => ({ ...row, text: `${row.text} n${row.id}` }));
    const [plain, encoded] = await Promise.all(
      [{}, { embed }].map((more) => label(table, { text: 'text', accuracy: 0.95, ...more }, (row) => row.kind)),
    );
    expect(encoded.predictions).toEqual(table.map(({ kind }) => kind));
    expect(encoded.labelsUsed).toBeLessThan(plain.labelsUsed);
  });
});
