// A certificate is false if it is about other rows, answers or classes than it says. Each test is one such way.
import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { ask, audit, describeRule, learn, predict } from '../../src/index.ts';
import { workspace } from '../support/workspace.ts';

const RULE = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' };
const truthOf = (row) => row.truth;

/** RULE is wrong on `wrong` rows in each hundred. */
const scored = (rows, wrong = 0) =>
  Array.from({ length: rows }, (_, row) => ({
    score: (row + 0.5) / rows,
    truth: row >= rows / 2 !== row % 100 < wrong ? 'yes' : 'no',
  }));

/** Each row has a word of its own and a label that nothing predicts. */
function unlearnable(from, rows = 300) {
  const random = randomStream(from, 'labels');
  const word = (number) => Array.from(String(number), (digit) => 'bcdfghjklm'[digit]).join('');
  return Array.from({ length: rows }, (_, row) => ({
    text: `item w${word(from + row)}`,
    truth: random() < 0.7 ? 'no' : 'yes',
  }));
}

function journalled() {
  const journal = [];
  return { journal, onRecord: (record) => void journal.push(record) };
}

describe('the rows', () => {
  test.each(['audit rule.json in.csv', 'ask in.csv --score score'])(
    '%s with --sample speaks for the whole file, on its one account',
    (command) => {
      // Both targets are within reach, so that each run makes an attempt.
      const { json, records } = workspace({ 'in.csv': scored(3000, 2), 'rule.json': RULE });
      const certificates = [0, 1].map(
        (seed) => json(`${command} --answers-from truth --sample 100 --accuracy 0.8${seed} --seed ${seed}`).certificate,
      );
      expect(certificates.map(({ rows }) => rows)).toEqual([3000, 3000]);
      const numbers = records().flatMap(({ type, number }) => (type === 'attempt' ? [number] : []));
      expect(numbers.length).toBeGreaterThanOrEqual(2);
      expect(numbers).toEqual(numbers.map((_, at) => at + 1));
    },
  );
});

describe('what the rule has seen', () => {
  const population = { accuracy: 0.9, population: true };
  const rows = unlearnable(0);

  test.each([
    ['with a row less', rows.slice(1)],
    ['halved', rows.slice(150)],
    ['among new rows', [...rows.slice(0, 100), ...unlearnable(1000)]],
  ])('the table that taught a rule is no fresh sample %s', async (_, sample) => {
    const { rule } = learn(rows, { text: 'text', label: 'truth' });
    await expect(audit(rule, sample, population, truthOf)).rejects.toThrow('fresh sample');
  });

  test('a fresh sample is taken, and the sketch holds no text', async () => {
    const { rule } = learn(rows, { text: 'text', label: 'truth' });
    const result = await audit(rule, unlearnable(1000), population, truthOf);
    expect(describeRule(result.rule)).toContain('shows no overlap');
    expect([rule.seen.once, rule.seen.repeated].join('')).toMatch(/^[0-9a-f]{8,2000}$/);
  });

  test('a table whose audit answers taught the rule is refused under any journal', async () => {
    const [kept, fresh] = [journalled(), unlearnable(1000, 200)];
    const options = { text: 'text', label: 'truth', ...kept };
    await audit(learn(rows, options).rule, fresh, { source: 'truth', ...kept }, truthOf);
    const { rule } = learn(rows, options);
    await expect(audit(rule, fresh, population, truthOf)).rejects.toThrow('fresh sample');
  });

  test('a rule that was edited after an audit cannot use that table as a fresh sample', async () => {
    const sample = scored(400, 5);
    const { rule } = await audit(RULE, sample, {}, truthOf);
    await expect(audit({ ...rule, cutoff: 0.55 }, sample, population, truthOf)).rejects.toThrow('fresh sample');
  });

  test.each([{}, { id: 'id' }])('guesses that were mended after an audit are no fresh sample, with %j', async (key) => {
    const sampleFrom = (first) =>
      scored(100, 20).map((row, at) => ({ ...row, id: first + at, guess: predict(RULE, row) }));
    const options = { population: true, source: 'truth', ...key, ...journalled() };
    const attemptOn = async (sample) => (await audit({ guess: 'guess' }, sample, options, truthOf)).certificate.attempt;
    expect([await attemptOn(sampleFrom(0)), await attemptOn(sampleFrom(0))]).toEqual([1, 1]);
    await expect(attemptOn(sampleFrom(0).map((row) => ({ ...row, guess: row.truth })))).rejects.toThrow('fresh sample');
    expect(await attemptOn(sampleFrom(100))).toBe(2);
  });

  test('a rule with no sketch gets a caveat', async () => {
    const { rule } = await audit(RULE, scored(400), population, truthOf);
    expect(describeRule(rule)).toMatch(/Certified.*could not be checked/s);
  });
});

describe('the source', () => {
  test("an unnamed function's answers never stand in for another's", async () => {
    const [rows, kept] = [scored(80, 50), journalled()];
    await ask(rows, { score: 'score', budget: 80, ...kept }, (row) => predict(RULE, row));
    await audit(RULE, rows, { budget: 80, ...kept }, (row) => predict(RULE, row));
    const { certificate, labelsUsed } = await audit(RULE, rows, { accuracy: 0.9, ...kept }, truthOf);
    expect(certificate.verdict).toBe('missed');
    expect(labelsUsed).toBeGreaterThan(0);
  });

  test('a command that is shown other columns is another source', () => {
    const rows = scored(400).map((row) => ({ ...row, other: row.truth === 'yes' ? 'no' : 'yes' }));
    const { run } = workspace({
      'in.csv': rows,
      'rule.json': RULE,
      'echo.mjs': `import { createInterface } from 'node:readline';
        for await (const line of createInterface(process.stdin)) console.log(/yes|no/.exec(line)[0]);`,
    });
    const statusWith = (show) =>
      run(['audit', 'rule.json', 'in.csv', '--accuracy', '0.7', '--answers-cmd', 'node echo.mjs', '--show', show])
        .status;
    expect([statusWith('truth'), statusWith('other')]).toEqual([0, 3]);
  });
});

describe('the classes', () => {
  test('classes that were declared distinct stay so in an audit, under any journal', () => {
    const rows = scored(800).map(({ score }, row) => ({
      score,
      truth: score >= 0.5 ? 'b' : row % 2 === 0 ? 'a' : 'A',
      given: row % 100 !== 0 ? '' : score >= 0.5 ? 'b' : 'a',
    }));
    const { succeed, run } = workspace({ 'in.csv': rows.map((row) => ({ ...row, side: row.score >= 0.5 })) });
    succeed('learn in.csv --categories side --label given --classes a,A,b');
    const { stdout } = run('audit rule.json in.csv --answers-from truth --accuracy 0.95 --journal other.jsonl --json');
    expect(JSON.parse(stdout).certificate).toMatchObject({ verdict: 'missed', declaredClasses: ['A', 'a', 'b'] });
  });

  test('a certificate says which spellings it took for one class', async () => {
    const { rule } = await audit(RULE, scored(400), { accuracy: 0.9 }, (row) => row.truth.toUpperCase());
    expect(describeRule(rule)).toContain('It takes "NO" and "YES" for other spellings');
  });
});
