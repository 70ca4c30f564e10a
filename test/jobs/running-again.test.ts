// A job is run again after something has changed. test/validity counts the false certificates that this could give.
import { describe, expect, test, vi } from 'vitest';
import { memoryJournal, RULE } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import { audit, createInterview, label } from '../../src/index.ts';
import { openJournal } from '../../src/node.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';

const ROWS = scoredRows(200);
const truthOf = (row) => row.truth;
const LABEL = { file: 'in.csv', score: 'score', answersFrom: 'truth', accuracy: 0.8, out: 'first.csv' };

describe('the journal of a job', () => {
  test('another output has a journal and a rule of its own, and each job then finds them', async () => {
    const { job, read } = jobspace({ 'in.csv': ROWS });
    const first = await job('label', LABEL);
    const saved = [read('rule.json'), read('first.labels.jsonl')];
    const second = await job('label', { ...LABEL, out: 'second.csv' });
    expect(second).toMatchObject({ rulePath: 'second.rule.json', journal: 'second.labels.jsonl' });
    expect(second.isReissued).toBeUndefined();
    expect([read('rule.json'), read('first.labels.jsonl')]).toEqual(saved);
    for (const { out, journal, rulePath } of [first, second])
      expect(await job('label', { ...LABEL, out })).toMatchObject({ journal, rulePath, isReissued: true });
  });

  test("another table is refused, and with files of its own takes none of the first job's classes", async () => {
    const others = ROWS.map(({ score, truth }) => ({ score: score + 1, truth: truth === 'yes' ? 'late' : 'early' }));
    const { job, read } = jobspace({ 'in.csv': ROWS, 'other.csv': others });
    await job('label', LABEL);
    const saved = () => ['rule.json', 'first.csv', 'first.labels.jsonl'].map(read);
    const before = saved();
    await expect(job('label', { ...LABEL, file: 'other.csv' })).rejects.toThrow('no answer for any row of this table');
    const second = await job('label', { ...LABEL, file: 'other.csv', out: 'second.csv' });
    expect(second.rule).toMatchObject({ above: 'late', below: 'early' });
    expect(saved()).toEqual(before);
  });

  test.each([
    ['ask', { score: 'score' }],
    ['label', { score: 'score', accuracy: 0.8, out: 'out.csv' }],
    ['count', {}],
    ['audit', { guess: 'truth', answersFrom: 'copy' }],
  ])('%s goes on with the journal of another job once that is named, as its refusal says', async (name, own) => {
    const { job } = jobspace({ 'in.csv': ROWS.map((row) => ({ ...row, copy: row.truth })) });
    const options = { file: 'in.csv', answersFrom: 'truth', budget: 30, ...own };
    const { journal } = await job(name, { ...options, question: 'High?' });
    await expect(job(name, { ...options, question: 'Over half?' })).rejects.toThrow(`add \`journal: "${journal}"\``);
    expect(await job(name, { ...options, question: 'Over half?', journal })).toMatchObject({ journal });
  });

  test('other declared classes are refused', async () => {
    const rows = ROWS.map((row) => ({ ...row, speed: row.score < 0.3 ? 'slow' : 'fast' }));
    const { job } = jobspace({ 'in.csv': rows });
    await job('label', { ...LABEL, source: 'me', classes: ['yes', 'no'] });
    const other = { ...LABEL, source: 'me', answersFrom: 'speed', classes: ['slow', 'fast'] };
    await expect(job('label', other)).rejects.toThrow('is about other classes');
  });

  test('a class that gives way to another is refused, and an audit takes no answer among other classes', async () => {
    const rows = ROWS.map((row) => ({ ...row, urgency: row.score < 0.3 ? 'no' : 'urgent' }));
    const { job, write } = jobspace({ 'in.csv': rows });
    const ask = { file: 'in.csv', score: 'score', source: 'me', budget: 10 };
    await job('ask', { ...ask, answersFrom: 'truth', classes: ['yes', 'no'] });
    const second = job('ask', { ...ask, answersFrom: 'urgency', classes: ['urgent', 'no'] });
    await expect(second).rejects.toThrow('is about other classes');
    write('rule.json', { ...RULE, above: 'late', below: 'early' });
    write(
      'in.csv',
      rows.map((row) => ({ ...row, time: row.truth === 'yes' ? 'late' : 'early' })),
    );
    const audited = await job('audit', { rule: 'rule.json', file: 'in.csv', answersFrom: 'time', source: 'me' });
    expect(audited.mistakes).toEqual([]);
  });

  test('another column of the same file is another output', async () => {
    const { job } = jobspace({ 'in.csv': ROWS });
    await job('label', LABEL);
    expect(await job('label', { ...LABEL, column: 'urgent' })).toMatchObject({
      rulePath: 'first.urgent.rule.json',
      journal: 'first.urgent.labels.jsonl',
    });
  });

  test('a certificate is not given again once another class is declared', async () => {
    const [rows, classes] = [tickets(200), ['billing', 'delivery', 'login']];
    const options = { text: 'message', accuracy: 0.8, ...memoryJournal() };
    const answerer = vi.fn((row) => row.topic);
    const first = await label(rows, { ...options, classes }, answerer);
    answerer.mockClear();
    const second = await label(rows, { ...options, classes: [...classes, 'legal'] }, answerer);
    expect(answerer).toHaveBeenCalled();
    expect(second.certificate.attempt).toBeGreaterThan(first.certificate.attempt);
  });

  test.each(['label in.csv --score score --out out.csv', 'ask in.csv --score score', 'audit given.json in.csv'])(
    '%s says when its certificate comes from an earlier run',
    (command) => {
      const { succeed } = jobspace({ 'in.csv': ROWS, 'given.json': RULE });
      const printed = () => succeed(`${command} --answers-from truth --accuracy 0.8`).stdout;
      expect(printed()).not.toContain('earlier run');
      expect(printed()).toMatch(/Certified.*earned in an earlier run/s);
    },
  );

  test('two journals in one file are named as that', async () => {
    const { job, read, write } = jobspace({ 'in.csv': ROWS });
    const options = { file: 'in.csv', score: 'score' };
    await job('ask', { ...options, answersFrom: 'truth', budget: 5 });
    const journal = read('rule.labels.jsonl');
    write('rule.labels.jsonl', journal + journal);
    await expect(job('learn', options)).rejects.toThrow(
      `line ${journal.split('\n').length}: A second journal starts here`,
    );
  });
});

describe('a source that has changed', () => {
  const JUDGE = `read -r row; case $row in *'"truth":"yes"'*) echo yes;; *) echo no;; esac`;
  const AUDIT = { rule: 'rule.json', file: 'in.csv', accuracy: 0.7 };

  test('a command is another source for each claim, unless it is given the name that the note offers', async () => {
    const { job } = jobspace({ 'in.csv': ROWS, 'rule.json': RULE, 'judge.sh': JUDGE });
    const options = { ...AUDIT, answersCmd: 'sh judge.sh' };
    const { certificate } = await job('audit', options);
    const second = await job('audit', options);
    expect(second.certificate.source).not.toBe(certificate.source);
    expect(second.certificate.attempt).toBe(2);
    const [, source] = /only teach.*add `source: "(.*?)"`/.exec(second.notes);
    const earlier = [certificate, second.certificate].find((one) => one.source === source);
    expect(await job('audit', { ...options, source })).toMatchObject({ certificate: earlier });
  });

  test('rechecks find that a named script has changed, and again when it is put back', async () => {
    const { job, write } = jobspace({ 'in.csv': ROWS, 'rule.json': RULE, 'judge.sh': JUDGE });
    const options = { ...AUDIT, answersCmd: 'sh judge.sh', source: 'judge' };
    expect((await job('audit', options)).certificate.verdict).toBe('met');
    for (const [script, verdict] of [
      ['echo yes', 'missed'],
      [JUDGE, 'met'],
    ]) {
      write('judge.sh', script);
      const { certificate, notes } = await job('audit', options);
      expect([certificate.verdict, notes]).toEqual([verdict, expect.stringContaining('so it has changed')]);
    }
  });

  test('an answer column that is edited in rows that were never drawn loses its certificate', async () => {
    const { job, read, write } = jobspace({ 'in.csv': ROWS, 'rule.json': RULE });
    const options = { ...AUDIT, answersFrom: 'truth' };
    expect((await job('audit', options)).certificate.verdict).toBe('met');
    const records = read('rule.labels.jsonl').trim().split('\n').map(JSON.parse);
    const drawn = new Set(records.filter(({ type }) => type === 'answer').map(({ cells }) => Number(cells[0])));
    expect(drawn.size).toBeGreaterThan(5);
    write(
      'in.csv',
      ROWS.map((row) => (drawn.has(row.score) ? row : { ...row, truth: row.truth === 'yes' ? 'no' : 'yes' })),
    );
    expect((await job('audit', options)).certificate).toMatchObject({ verdict: 'missed', attempt: 2 });
  });
});

test('a renaming that an audit has used cannot be undone, and a rule from before it is not audited', async () => {
  const [rows, kept] = [tickets(200), memoryJournal()];
  const early = createInterview(rows, { text: 'message', budget: 15, ...kept });
  await answerUntil(early, (row) => row.topic);
  const { rule } = early.result();
  await early.rename('login', 'accounts');
  await expect(audit(rule, rows, { accuracy: 0.7, ...kept }, (row) => row.topic)).rejects.toThrow(
    'has renamed the class "login"',
  );
  const later = createInterview(rows, { text: 'message', accuracy: 0.7, ...kept });
  await answerUntil(later, (row) => (row.topic === 'login' ? 'accounts' : row.topic));
  await expect(later.undoRename()).rejects.toThrow('the renaming stands');
});

test('a table that loses a row between audits stays on one account', async () => {
  const [rows, kept, numbers] = [scoredRows(300, { flipped: 0.5 }), memoryJournal(), []];
  for (let lost = 0; lost < 5; lost++)
    numbers.push((await audit(RULE, rows.slice(lost), { accuracy: 0.95, ...kept }, truthOf)).certificate.attempt);
  expect(numbers).toEqual([1, 2, 3, 4, 5]);
});

describe('what a person asks of the rule', () => {
  const TICKETS = tickets(200);
  const ASK = { file: 'in.csv', text: 'message', answersFrom: 'topic', accuracy: 0.7 };
  const tokensOf = (rule) => rule.classes.flatMap(({ name, tokens }) => tokens.map((token) => ({ name, ...token })));
  const pinsOf = (rule) => tokensOf(rule).filter(({ pinned }) => pinned);

  async function certified() {
    const space = jobspace({ 'in.csv': TICKETS });
    const { rule, certificate } = await space.job('ask', ASK);
    expect(certificate.verdict).toBe('met');
    const askAgain = async (options) => {
      const again = await space.job('ask', { ...ASK, ...options });
      expect(again.certificate.verdict).toBe('met');
      expect(again.certificate.attempt).toBeGreaterThan(certificate.attempt);
      return again.rule;
    };
    return { ...space, rule, askAgain };
  }

  test('a limit on tokens after a pass gives a shorter rule, audited afresh', async () => {
    const { rule, read, askAgain } = await certified();
    const maxTokens = tokensOf(rule).length - 3;
    expect(tokensOf(await askAgain({ maxTokens })).length).toBeLessThanOrEqual(maxTokens);
    expect(JSON.parse(read('rule.certified.json')).certificate).toEqual(rule.certificate);
  });

  test('a word that is banned after a pass leaves the rule, which is audited afresh', async () => {
    const { rule, askAgain } = await certified();
    const [{ text }] = tokensOf(rule);
    expect(tokensOf(await askAgain({ ignore: [text] })).map((token) => token.text)).not.toContain(text);
  });

  test('a pin that is added after a pass is kept, and the rule is audited afresh', async () => {
    const { rule, write, askAgain } = await certified();
    rule.classes[0].tokens.push({ text: 'voucher', points: 7, pinned: true });
    write('rule.json', { ...rule, format: 2 });
    expect(pinsOf(await askAgain())).toEqual([
      { name: rule.classes[0].name, text: 'voucher', points: 7, pinned: true },
    ]);
  });

  test('pins are replayed from the journal, and whichever of a pin and an edit came later wins', async () => {
    const { job, path, write } = jobspace({ 'in.csv': TICKETS });
    const interview = async () =>
      createInterview(TICKETS, { text: 'message', budget: 12, ...(await openJournal(path('rule.labels.jsonl'))) });
    const learn = async () => (await job('learn', { file: 'in.csv', text: 'message' })).rule;
    const first = await interview();
    await answerUntil(first, (row) => row.topic);
    await first.pin('voucher', 'billing', 7);
    const rule = await learn();
    expect(pinsOf(rule)).toMatchObject([{ name: 'billing', text: 'voucher', points: 7 }]);

    write('rule.json', JSON.stringify(rule).replace('"points":7,"pinned":true', '"points":9,"pinned":true'));
    for (const _ of ['at once', 'and in the next run']) expect(pinsOf(await learn())).toMatchObject([{ points: 9 }]);

    await (await interview()).pin('voucher', 'login', 4);
    const repinned = await learn();
    expect(pinsOf(repinned)).toMatchObject([{ name: 'login', points: 4 }]);

    write('rule.json', JSON.stringify(repinned).replace(',"pinned":true', ''));
    expect(pinsOf(await learn())).toEqual([]);
  });
});
