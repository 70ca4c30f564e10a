import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../bench/validity/tables.ts';
import { pairs, tickets } from '../../examples/tables.mjs';
import { randomStream } from '../../src/base/math/random.ts';
import { ask, createLabelling, label, parseRule, predict } from '../../src/index.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

/** No cut-off is 95% right here, since the classes overlap in the middle. */
function overlapping(count = 1500) {
  const random = randomStream('overlapping');
  return Array.from({ length: count }, (_, id) => {
    const score = Number(random().toFixed(4));
    return { id, score, truth: random() < 1 / (1 + Math.exp(-12 * (score - 0.6))) ? 'yes' : 'no' };
  });
}
const ROWS = overlapping();
const truthOf = (row) => row.truth;
const share = (rows, holds) => rows.filter(holds).length / rows.length;
const joined = ({ predictions, labelledBy }, rows = ROWS) =>
  rows.map((row, at) => ({ ...row, prediction: predictions[at], by: labelledBy[at] }));

describe('label', () => {
  test('reaches an accuracy that no rule has, asks no row twice, and marks the answers', async () => {
    const asked = [];
    const result = await label(ROWS, { score: 'score', accuracy: 0.95 }, (row) => asked.push(row.id) && row.truth);
    const table = joined(result);
    expect(share(ROWS, (row) => predict(result.rule, row) === row.truth)).toBeLessThan(0.92);
    expect(share(table, (row) => row.prediction === row.truth)).toBeGreaterThanOrEqual(0.95);
    expect(table.filter(({ by }) => by === 'source').map(({ id }) => id)).toEqual(asked.toSorted((a, b) => a - b));
    expect(asked.length).toBeLessThan(0.6 * ROWS.length);
    expect([
      result.stopReason,
      result.certificate.verdict,
      result.certificate.answered,
      result.rule.certificate,
    ]).toEqual(['target-met', 'met', asked.length, undefined]);
  });

  test('screening calls no row positive that the source did not', async () => {
    const table = joined(await label(ROWS, { score: 'score', recall: 0.9, positive: 'yes' }, truthOf));
    expect(table.filter(({ prediction, by }) => prediction === 'yes' && by !== 'source')).toEqual([]);
    expect(
      share(
        table.filter(({ truth }) => truth === 'yes'),
        ({ prediction }) => prediction === 'yes',
      ),
    ).toBeGreaterThanOrEqual(0.9);
    expect(share(table, ({ by }) => by === 'source')).toBeLessThan(0.8);
  });

  test('targets combine', async () => {
    const targets = { recall: 0.95, precision: 0.95, falsePositiveRate: 0.02, positive: 'yes' };
    const result = await label(ROWS, { score: 'score', ...targets }, truthOf);
    const table = joined(result);
    expect(result.certificate.verdict).toBe('met');
    expect(result.certificate.claims.map(({ metric }) => metric).sort()).toEqual([
      'false-positive-rate',
      'precision',
      'recall',
    ]);
    expect(
      share(
        table.filter(({ truth }) => truth === 'no'),
        ({ prediction }) => prediction === 'yes',
      ),
    ).toBeLessThanOrEqual(0.02);
    const isRight = ({ prediction, truth }) => prediction === truth;
    for (const field of ['truth', 'prediction'])
      expect(
        share(
          table.filter((row) => row[field] === 'yes'),
          isRight,
        ),
      ).toBeGreaterThanOrEqual(0.95);
    expect(share(table, ({ by }) => by === 'source')).toBeLessThan(1);
  });

  test.each([
    ['pure noise', (row) => ({ ...row, truth: row.id % 2 ? 'yes' : 'no' }), 300],
    ['one class', (row) => ({ ...row, truth: 'no' }), 300],
    ['rows with no score', (row) => ({ ...row, score: row.id % 4 ? row.score : null }), 300],
    ['three rows', (row) => row, 3],
  ])('it can always be met: %s', async (_, change, count) => {
    const rows = overlapping(count).map(change);
    const result = await label(rows, { score: 'score', accuracy: 0.95 }, truthOf);
    expect(result.certificate.verdict).toBe('met');
    expect(share(joined(result, rows), (row) => row.prediction === row.truth)).toBeGreaterThanOrEqual(0.95);
  });

  test('recall of a class that is not there ends undecided, and too many skips end the run', async () => {
    const rows = tickets(60);
    expect(await label(rows, { text: 'message', recall: 0.9, positive: 'legal' }, (row) => row.topic)).toMatchObject({
      labelsUsed: 60,
      certificate: { verdict: 'undecided' },
    });
    const skipping = await label(ROWS, { score: 'score', accuracy: 0.95 }, (row) =>
      row.id % 3 ? row.truth : undefined,
    );
    expect(skipping.stopReason).toBe('out-of-reach');
    expect(skipping.labelsUsed).toBeLessThan(500);
  });

  test.each([1, 4])(
    'stopped at any answer, %i at a time, it asks nothing twice and gives the same table',
    async (concurrency) => {
      const rows = ROWS.slice(0, 400);
      const options = { score: 'score', accuracy: 0.93, concurrency };
      const whole = memoryJournal();
      const unbroken = await label(rows, { ...options, ...whole }, truthOf);
      for (let kept = 3; kept < whole.journal.length; kept += 11) {
        const journal = whole.journal.slice(0, kept);
        let calls = 0;
        const resumed = await label(rows, { ...options, journal, source: whole.source }, (row) => ++calls && row.truth);
        expect(joined(resumed, rows)).toEqual(joined(unbroken, rows));
        expect(calls + journal.filter(({ type }) => type === 'answer').length).toBe(unbroken.labelsUsed);
      }
    },
  );

  test('the frozen rule and the target spell a class alike, though its commonest spelling changes', async () => {
    const kept = memoryJournal();
    let positives = 0;
    const answer = ({ truth }) => (truth === 'no' ? 'no' : ++positives < 25 ? 'Yes' : 'yes');
    const { predictions } = await label(
      ROWS,
      { score: 'score', falsePositiveRate: 0.1, positive: 'yes', ...kept },
      answer,
    );
    const attempts = kept.journal.filter(({ type }) => type === 'attempt');
    expect(positives).toBeGreaterThan(50);
    expect(attempts.map(({ claim }) => claim.predictions.classes.toSorted())).toEqual([
      [attempts[0].targets[0].class, 'no'].sort(),
    ]);
    expect(new Set(predictions).size).toBe(2);
  });

  test('a correction is written, and one that the pass rested on withdraws it', async () => {
    const rows = pairs(800);
    const interview = createLabelling(rows, { score: 'similarity', accuracy: 0.9 });
    const drawn = [];
    for (let question = await interview.next(); question; question = await interview.next()) {
      if (question.reason === 'audit') drawn.push(question.index);
      await interview.answer(question, question.row.verdict);
    }
    const other = rows[drawn[0]].verdict === 'match' ? 'different' : 'match';
    await interview.label(drawn[0], other);
    const { certificate, predictions } = interview.result();
    expect([certificate.verdict, predictions[drawn[0]]]).toEqual(['undecided', other]);
    await interview.undo();
    expect(interview.result().certificate.verdict).toBe('met');
  });
});

describe('at the command line', () => {
  const COMMAND = 'label in.csv --score score --answers-from truth --accuracy 0.95 --out out.csv';

  test('at the budget it writes the table and exits with 3, and then goes on to the same end', () => {
    const { run, succeed, read, json } = workspace({ 'in.csv': ROWS });
    expect(run(`${COMMAND} --budget 120`)).toMatchObject({
      status: 3,
      stdout: expect.not.stringMatching(/certificate\s+is\s+about/),
      stderr: expect.stringMatching(/After 100 answers.*likely to take [\d,]+ to [\d,]+ answers in all/),
    });
    expect(parseCsv(read('out.csv')).filter((row) => row.labelled_by === 'source')).toHaveLength(120);
    expect(succeed(COMMAND).stdout).toMatch(/Certified: in this table of 1,500 rows.*certificate\s+is\s+about/s);
    const resumed = read('out.csv');
    expect(json(`${COMMAND} --rule other.json`)).toMatchObject({
      stopReason: 'target-met',
      labelsUsed: expect.any(Number),
      certificate: { verdict: 'met' },
    });
    expect(read('out.csv')).toBe(resumed);
    expect(Object.keys(parseCsv(resumed)[0])).toEqual([
      'id',
      'score',
      'truth',
      'prediction',
      'labelled_by',
      'probability',
      'suggestion',
    ]);
  });

  test('it keeps cells as they were, and refuses to overwrite the table or a column', () => {
    const { run, succeed, read, path, write } = workspace({
      'in.csv': `id;score;truth\n${ROWS.slice(0, 50)
        .map(({ id, score, truth }) => `${id};${String(score).replace('.', ',')};${truth}`)
        .join('\n')}`,
    });
    expect(run(COMMAND.replace('out.csv', 'in.csv'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('overwrite the input table'),
    });
    expect(existsSync(path('rule.labels.jsonl'))).toBe(false);
    succeed(COMMAND);
    expect(parseCsv(read('out.csv'))[0].score).toBe(String(ROWS[0].score).replace('.', ','));
    write('in.csv', read('out.csv'));
    expect(run(COMMAND)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('already has a column "prediction"'),
    });
  });

  test('apply adds margins, and puts known answers in place of predictions', () => {
    const rows = [
      ...ROWS.slice(0, 200),
      ...[0, 1, 2, 3].map((twin) => ({ id: 'twin', score: 0.6, truth: twin % 2 ? 'yes' : 'no' })),
    ];
    const { succeed, read } = workspace({ 'in.csv': rows });
    succeed('ask in.csv --score score --answers-from truth --budget 60');
    const rule = parseRule(read('rule.json'));
    const applied = parseCsv(succeed('apply rule.json in.csv --margin --journal rule.labels.jsonl').stdout);
    expect(applied.filter((row) => row.labelled_by === 'source')).toHaveLength(60);
    for (const row of applied) {
      expect(row.prediction).toBe(row.labelled_by === 'source' ? row.truth : predict(rule, row));
      expect(Number(row.margin)).toBeCloseTo(Math.abs(row.score - rule.cutoff), 9);
    }
  });
});

test('ask with abstain certifies a band, and reports the share of rows that it keeps', async () => {
  const rows = overlapping(4000);
  const { rule, certificate } = await ask(
    rows,
    { score: 'score', accuracy: 0.95, abstain: true, budget: 600 },
    truthOf,
  );
  const kept = rows.filter((row) => predict(rule, row, { abstain: true }) !== undefined);
  expect([certificate.verdict, rule.format, certificate.coverage]).toEqual(['met', 2, kept.length / rows.length]);
  expect(share(kept, (row) => predict(rule, row) === row.truth)).toBeGreaterThanOrEqual(0.95);
  expect(certificate.coverage).toBeGreaterThan(0.5);
});

test('a band is measured in points or in distance, and its edge is outside it', () => {
  const cutoff = parseRule({
    format: 2,
    kind: 'cutoff',
    column: 'x',
    cutoff: 0.5,
    above: 'a',
    below: 'b',
    abstainBelow: 0.1,
  });
  expect([0.4, 0.41, 0.59, 0.6].map((x) => predict(cutoff, { x }, { abstain: true }))).toEqual([
    'b',
    undefined,
    undefined,
    'a',
  ]);
  const classes = ['a', 'b'].map((name, at) => ({ name, start: 0, tokens: [{ text: name, points: 2 + at }] }));
  const tokens = parseRule({
    format: 2,
    kind: 'tokens',
    tokeniser: 1,
    text: ['x'],
    combine: 'sum',
    classes,
    abstainBelow: 2,
  });
  expect(['a', 'a b'].map((x) => predict(tokens, { x }, { abstain: true, explain: true }))).toEqual([
    { prediction: 'a', margin: 2, reasons: [{ text: 'a', points: 2 }] },
    { prediction: undefined, margin: 1, reasons: [{ text: 'b', points: 3 }] },
  ]);
});
