import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { guessedTickets } from '../../examples/tables.mjs';
import { ask, audit, createAudit, createLabelling, label, verify } from '../../src/index.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';
import { parseCsv, ROOT } from '../support/workspace.ts';

const RULE = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, below: 'no', above: 'yes' };
const ROWS = scoredRows(600, { flipped: 0.03 }).map((row) => ({ ...row, guess: row.score > 0.47 ? 'yes' : 'no' }));
const FILES = { 'in.csv': ROWS, 'rule.json': RULE, 'old.json': { ...RULE, cutoff: 0.3 } };
const ASKED = { file: 'in.csv', answersFrom: 'truth', journal: 'j.jsonl' };
const LEARNED = { ...ASKED, score: 'score', budget: 250 };
const AUDITED = { ...ASKED, rule: 'rule.json', accuracy: 0.9 };
const LABELLED = { ...ASKED, score: 'score', accuracy: 0.95, out: 'out.csv' };
const flipped = (name) => (name === 'yes' ? 'no' : 'yes');

/** Runs a job, and gives ways to edit its files and to verify them. */
async function finished(name, options, files = FILES) {
  const space = jobspace(files);
  const { job, read, write, records } = space;
  const result = await job(name, options);
  const rule = name === 'ask' || (name === 'audit' && options.rule) ? 'rule.json' : undefined;
  return {
    ...space,
    result,
    check: (more) => job('verify', { journal: 'j.jsonl', file: options.out ?? 'in.csv', rule, ...more }),
    editTable: (file, edit) => write(file, edit(parseCsv(read(file)))),
    editJournal: (edit) =>
      write(
        'j.jsonl',
        edit(records('j.jsonl'))
          .map((one) => `${JSON.stringify(one)}\n`)
          .join(''),
      ),
  };
}

const failure = (reason) => ({ follows: false, faults: expect.arrayContaining([expect.stringMatching(reason)]) });

test.each([
  ['a learned rule', 'ask', { ...LEARNED, accuracy: 0.9 }],
  ['a cut-off for a precision', 'ask', { ...LEARNED, precision: 0.85, positive: 'yes' }],
  ['a band', 'ask', { ...LEARNED, accuracy: 0.92, abstain: true }],
  ['a rule for new rows', 'ask', { ...LEARNED, accuracy: 0.85, population: true, sample: 500, seed: 4 }],
  ['a given rule', 'audit', AUDITED],
  ['a rule on a sample', 'audit', { ...AUDITED, accuracy: 0.85, population: true, sample: 300, seed: 7 }],
  [
    'several targets',
    'audit',
    { ...AUDITED, accuracy: undefined, recall: 0.8, falsePositiveRate: 0.2, positive: 'yes' },
  ],
  ['mere bounds', 'audit', { ...AUDITED, accuracy: undefined, budget: 60 }],
  ['guesses', 'audit', { ...ASKED, guess: 'guess', id: 'id', accuracy: 0.85 }],
  ['a labelled table', 'label', { ...LABELLED, guess: 'guess', column: 'mended' }],
  ['a table in Parquet', 'label', { ...LABELLED, score: undefined, numbers: 'score', out: 'out.parquet' }],
  ['a screening', 'label', { ...LABELLED, accuracy: undefined, recall: 0.6, positive: 'yes' }],
  ['shares', 'count', { ...LEARNED, budget: 80 }],
  ['a comparison', 'diff', { ...ASKED, old: 'old.json', new: 'rule.json' }],
])('the claim about %s follows as it was made, and not once a row or an answer is lost', async (_, name, options) => {
  const { result, check, editTable, editJournal, read, write, folder } = await finished(name, options);
  const contents = () => readdirSync(folder).map(read);
  const [before, verified] = [contents(), await check()];
  expect(verified).toMatchObject({ follows: true, faults: [] });
  expect(contents()).toEqual(before);
  if (name === 'count') expect(verified.shares).toEqual(result.shares);
  else if (name === 'diff') expect(verified.gain).toEqual(result.gain);
  else expect(result.certificate).toMatchObject(verified.certificate);

  const table = read('in.csv');
  editTable('in.csv', (rows) => rows.slice(1));
  expect(await check({ file: 'in.csv' })).toMatchObject(failure(/not the one that was audited/));
  write('in.csv', table);
  editJournal((records) => {
    const last = records.findLast(({ type }) => type === 'attempt').id;
    return records.toSpliced(
      records.findIndex(({ type, attempt }) => type === 'answer' && attempt === last),
      1,
    );
  });
  expect((await check()).follows).toBe(false);
});

describe("a rule's certificate", () => {
  test('does not follow once the rule or any figure of the certificate is edited', async () => {
    const { check, read, write } = await finished('audit', AUDITED);
    const rule = JSON.parse(read('rule.json'));
    const [{ certificate }, [claim]] = [rule, rule.certificate.claims];
    const { estimate, count, of, ...asOfOld } = claim;
    const edits = [
      ...[{ confidence: 0.99 }, { scope: 'population' }, { draws: 500 }, { rows: 6000 }, { question: 'Is it?' }],
      ...[{ source: 'person' }, { attempt: 2 }, { consistency: { rows: 30, agreed: 30 } }],
      ...[{ target: 0.95 }, { lower: 0.93 }, { upper: 1 }, { estimate: 0.5 }].map((edit) => ({
        claims: [{ ...claim, ...edit }],
      })),
      { claims: [{ ...asOfOld, lower: 0.93 }] },
    ].map((edit) => ({ certificate: { ...certificate, ...edit } }));
    for (const edit of [{ cutoff: 0.51 }, { certificate: undefined }, ...edits]) {
      write('edited.json', { ...rule, ...edit });
      expect((await check({ rule: 'edited.json' })).follows, JSON.stringify(edit)).toBe(false);
    }
  });

  test('follows for a sorted table without the column that answered, but not if one cell of that column changes', async () => {
    const { check, write } = await finished('audit', AUDITED);
    write('bare.csv', ROWS.map(({ truth, ...row }) => row).reverse());
    expect(await check({ file: 'bare.csv' })).toMatchObject({
      follows: true,
      notChecked: [expect.stringContaining('"truth"')],
    });
    for (const at of [0, 1, 2, 3, 4, 5]) {
      write('in.csv', ROWS.with(at, { ...ROWS[at], truth: flipped(ROWS[at].truth) }));
      expect(await check()).toMatchObject(failure(/"truth"/));
    }
  });

  test.each([
    ['a larger δ', { delta: 0.2 }, /its δ/],
    ['a higher confidence', { confidence: 0.99 }, /its δ/],
    ['bets that start with more than they may', { bets: [[0.5, 3]] }, /bets/],
  ])('does not follow from an attempt with %s', async (_, edit, reason) => {
    const { check, editJournal } = await finished('audit', AUDITED);
    editJournal((records) => records.map((one) => (one.type === 'attempt' ? { ...one, ...edit } : one)));
    expect(await check({ rule: undefined })).toMatchObject(failure(reason));
  });

  test('does not follow if a failed attempt is left out of the journal', async () => {
    const { job, check, editJournal } = await finished('audit', { ...AUDITED, rule: 'old.json' });
    expect(await check({ rule: 'old.json' })).toMatchObject(failure(/was missed/));
    await job('audit', AUDITED);
    expect(await check()).toMatchObject({ follows: true, certificate: { attempt: 2 } });
    editJournal((records) => records.filter(({ type, id }) => type !== 'attempt' || id !== 1));
    expect(await check()).toMatchObject(failure(/earlier attempts/));
  });

  test('still follows after its audit has gone on, and after a comparison in the same journal', async () => {
    const measured = { ...AUDITED, accuracy: undefined };
    const { job, check } = await finished('audit', { ...measured, budget: 40, out: 'early.json' });
    await job('audit', { ...measured, budget: 80 });
    await job('diff', { ...ASKED, old: 'old.json', new: 'rule.json' });
    for (const [rule, draws] of [
      ['early.json', 40],
      ['rule.json', 80],
    ])
      expect(await check({ file: 'in.csv', rule })).toMatchObject({ follows: true, certificate: { draws } });
    expect(await check({ file: 'in.csv', rule: undefined })).toMatchObject({ follows: true, about: 'gain' });
  });

  test("needs a model's own vectors", async () => {
    const rows = guessedTickets()
      .slice(0, 300)
      .map((row, at) => ({ ...row, v: JSON.stringify([row.topic.length, row.topic.charCodeAt(0) - 100, at % 3]) }));
    const options = { ...ASKED, answersFrom: 'topic', text: 'message', vectors: 'v', form: 'model', accuracy: 0.8 };
    const { check, write } = await finished('ask', options, { 'in.csv': rows });
    expect((await check()).follows).toBe(true);
    write('in.csv', rows.with(3, { ...rows[3], v: '[1,-9,2]' }));
    expect(await check()).toMatchObject(failure(/vectors/));
  });
});

test('with a key, guesses that have changed fail, and a column that nobody read may change', async () => {
  const { check, write } = await finished('audit', { ...ASKED, guess: 'guess', id: 'id', accuracy: 0.85 });
  write(
    'in.csv',
    ROWS.map((row) => ({ ...row, score: 0 })),
  );
  expect((await check()).follows).toBe(true);
  write('in.csv', ROWS.with(5, { ...ROWS[5], guess: flipped(ROWS[5].guess) }));
  expect(await check()).toMatchObject(failure(/guesses/));
});

test('a labelled table fails for one changed label, whoever gave it, and the original says what it lacks', async () => {
  const { check, job, read, write, run } = await finished('label', LABELLED);
  expect(await check({ file: 'in.csv' })).toMatchObject({
    follows: true,
    notChecked: [expect.stringContaining('written labels')],
  });
  expect(run('verify j.jsonl out.csv')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Verified.*does not prove/s),
  });
  for (const wrong of [
    'j.jsonl out.csv rule.json',
    'none.jsonl out.csv',
    'j.jsonl none.csv',
    'out.csv j.jsonl',
    'j.jsonl',
  ])
    expect(run(`verify ${wrong}`).status, wrong).toBe(2);
  // A later claim in the journal must not stand in for the one about the labels.
  await job('audit', { ...AUDITED, rule: 'old.json', accuracy: 0.6 });
  const rows = parseCsv(read('out.csv'));
  for (const by of ['source', 'fewlabel']) {
    const at = rows.findIndex((row) => row.labelled_by === by);
    write('out.csv', rows.with(at, { ...rows[at], prediction: flipped(rows[at].prediction) }));
    expect(run('verify j.jsonl out.csv')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining(`1 row: ${at + 1}.`),
    });
  }
});

test('twins, decimal commas, a header in another case and a column under another name are read as the run read them', async () => {
  const lines = ROWS.map(({ score, truth }) => `${score.toFixed(1).replace('.', ',')};${truth}`);
  const table = (some) => ['Score;Truth', ...some].join('\n');
  const options = { ...ASKED, numbers: 'score', source: 'ann', accuracy: 0.9, out: 'out.csv' };
  const { check, write } = await finished('label', options, { 'in.csv': table(lines) });
  expect(await check()).toMatchObject({ follows: true, notChecked: [expect.stringContaining('answersFrom')] });
  expect(await check({ answersFrom: 'truth' })).toMatchObject({ follows: true, notChecked: [] });
  write('in.csv', table(lines.toReversed()));
  expect((await check({ file: 'in.csv', answersFrom: 'truth' })).follows).toBe(true);
  write('in.csv', table(lines.with(0, lines[0].replace(/yes|no/, flipped))));
  expect((await check({ file: 'in.csv', answersFrom: 'truth' })).follows).toBe(false);
});

describe('in the library', () => {
  const keeping = () => {
    const journal = [];
    return { journal, onRecord: (record) => void journal.push(record) };
  };

  test('identical rows may trade labels, and a change to a cell that the source saw fails', async () => {
    const rows = ROWS.map(({ score }) => ({ score: score.toFixed(1) }));
    const { journal, onRecord } = keeping();
    const { predictions } = await label(
      rows,
      { score: 'score', accuracy: 0.9, onRecord },
      (_, { index }) => ROWS[index].truth,
    );
    const written = rows.map((row, at) => ({ ...row, prediction: predictions[at] })).reverse();
    expect(await verify(written, { journal })).toMatchObject({ follows: true, notChecked: [] });

    const keyed = keeping();
    const options = { accuracy: 0.85, id: 'id', show: ['truth'], onRecord: keyed.onRecord };
    const { rule } = await audit(RULE, ROWS, options, (row) => row.truth);
    expect((await verify(ROWS, { journal: keyed.journal, rule })).follows).toBe(true);
    const edited = ROWS.with(9, { ...ROWS[9], truth: 'maybe' });
    expect((await verify(edited, { journal: keyed.journal, rule })).follows).toBe(false);
  });

  test('a table follows after a further answer and under a new name for a class, but not after a correction', async () => {
    const { journal, onRecord } = keeping();
    const interview = createLabelling(ROWS, { score: 'score', accuracy: 0.95, onRecord });
    await answerUntil(interview, (row) => row.truth);
    const first = interview.result().predictions;
    const unasked = first.findIndex((_, row) => !interview.history().some(({ index }) => index === row));
    await interview.label(unasked, flipped(first[unasked]));
    const before = ROWS.map((row, at) => ({ ...row, prediction: first[at] }));
    expect((await verify(before, { journal })).follows).toBe(true);
    await interview.rename('yes', 'high');
    const { predictions } = interview.result();
    const written = ROWS.map((row, at) => ({ ...row, prediction: predictions[at] }));
    expect(await verify(written, { journal })).toMatchObject({ follows: true, notChecked: [] });
    await interview.label(interview.history().find(({ label }) => label === 'no').index, 'high');
    expect((await verify(written, { journal })).follows).toBe(false);
  });

  test('a model that names an encoder is replayed with that encoder', async () => {
    const [{ journal, onRecord }, rows] = [keeping(), guessedTickets().slice(0, 200)];
    const embed = async (texts) => texts.map((text) => [...'aeiou'].map((letter) => text.split(letter).length));
    const options = { text: 'message', form: 'model', accuracy: 0.7, embed, onRecord };
    const { rule } = await ask(rows, options, (row) => row.topic);
    expect((await verify(rows, { journal, rule, embed })).follows).toBe(true);
    await expect(verify(rows, { journal, rule })).rejects.toThrow('needs it to run');
  });

  test('a correction against a rule withdraws its certificate until it is undone', async () => {
    const { journal, onRecord } = keeping();
    const interview = createAudit(RULE, ROWS, { accuracy: 0.9, onRecord });
    await answerUntil(interview, (row) => row.truth);
    const [{ rule }, { index, label }] = [interview.result(), interview.history().at(-1)];
    await interview.label(index, flipped(label));
    expect(await verify(ROWS, { journal, rule })).toMatchObject(failure(/withdrawn/));
    await interview.undo();
    expect((await verify(ROWS, { journal, rule })).follows).toBe(true);
  });

  test.each([
    ['guesses', { guess: 'guess' }],
    ['a rule', RULE],
  ])('an undone correction restores a claim about %s, though a new attempt had begun', async (_, subject) => {
    const { journal, onRecord } = keeping();
    const interview = createAudit(subject, ROWS, { accuracy: 0.85, onRecord });
    await answerUntil(interview, (row) => row.truth);
    const [{ certificate }, { index, label }] = [interview.result(), interview.history().at(-1)];
    await interview.label(index, flipped(label));
    const question = await interview.next();
    await interview.answer(question, question.row.truth);
    await interview.label(index, label);
    expect(journal.filter(({ type }) => type === 'attempt')).toHaveLength(2);
    expect(interview.result().certificate).toEqual(certificate);
    expect(await verify(ROWS, { journal })).toMatchObject({ follows: true, certificate: { attempt: 1 } });
    expect((await verify(ROWS, { journal, claim: 2 })).follows).toBe(false);
    expect(await verify(ROWS, { journal, claim: 3 })).toMatchObject(failure(/no claim 3/));
  });
});

test.each([
  ['format-1', 'certified tickets.csv certified.json', 0],
  ['format-2', 'card table.csv card.json', 0],
  ['format-2', 'labelled labelled.csv', 0],
  ['format-2/jobs', 'asked tickets.csv asked.json', 0],
  ...['banded', 'commanded', 'walked'].map((name) => ['format-2/jobs', `${name} pairs.csv ${name}.json`, 0]),
  ['format-2/jobs', 'labelled labelled.csv', 0],
  ['format-2/jobs', 'half-labelled half-labelled.csv', 3],
  ['format-2/jobs', 'unfinished pairs.csv', 3],
  ['format-3', 'certified tickets.csv certified.json', 0],
  ...['rule', 'model'].map((name) => ['format-3/jobs', `${name} tickets.csv ${name}.json`, 0]),
  ...['banded', 'named', 'walked'].map((name) => ['format-3/jobs', `${name} pairs.csv ${name}.json`, 0]),
  ...['mended', 'screened', 'once'].map((name) => ['format-3/jobs', `${name} ${name}.csv`, 0]),
  ...['count', 'blind', 'other'].map((name) => ['format-3/jobs', `${name} pairs.csv`, 0]),
  ['format-3/jobs', 'half half.csv', 3],
])('a job that an earlier release saved in %s: %s exits with %i', (fixture, words, status) => {
  const { folder, run } = jobspace();
  cpSync(join(ROOT, 'test/fixtures', fixture), folder, { recursive: true });
  const ran = run(`verify ${words.replace(' ', '.labels.jsonl ')}`);
  expect(ran.status, ran.stdout + ran.stderr).toBe(status);
});
