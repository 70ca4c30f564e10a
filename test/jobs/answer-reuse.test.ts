// An earlier answer counts towards a claim only if it is known to be from the same source, for the same question and
// about the same cells. Each test changes one of those, and holds the outcome against the truth.
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import { audit, label, predict } from '../../src/index.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { send, serve } from '../support/mock-service.ts';
import { hasBrowser, serve as servePage, useBrowser } from '../support/page.ts';
import { atTerminal, hasScript } from '../support/terminal.ts';
import { parseCsv } from '../support/workspace.ts';

/** A command that prints a row's cell, or `otherwise` if it is not shown that column. */
const printing = (column, otherwise = 'echo') =>
  `read -r row; case $row in *'"${column}":"'*) row=\${row#*'"${column}":"'}; echo "\${row%%'"'*}";; *) ${otherwise};; esac`;
const TRUTH = printing('truth');
const other = (name) => (name === 'yes' ? 'no' : 'yes');
const shareOf = (rows, holds) => rows.filter(holds).length / rows.length;

function expectWithin({ lower, upper }, truth) {
  expect(lower).toBeLessThanOrEqual(truth + 1e-4);
  expect(upper).toBeGreaterThanOrEqual(truth - 1e-4);
}

function expectTrueShares({ shares }, rows) {
  expect(shares.map((share) => share.class).sort()).toEqual([...new Set(rows.map(({ truth }) => truth))].sort());
  for (const share of shares)
    expectWithin(
      share,
      shareOf(rows, ({ truth }) => truth === share.class),
    );
}

describe('a source is not shown the guess that it judges', () => {
  const rows = scoredRows(120).map((row) => ({ ...row, guess: row.id % 3 ? row.truth : other(row.truth) }));

  test.each([[undefined], [['truth']]])('in the library, with the columns %j on show', async (show) => {
    const seen = new Set();
    const { certificate } = await audit({ guess: 'guess' }, rows, { accuracy: 0.9, show }, (row) => {
      for (const column of Object.keys(row)) seen.add(column);
      return row.guess ?? row.truth;
    });
    expect([...seen]).toEqual(show ?? ['id', 'score', 'truth']);
    expect(certificate.verdict).toBe('missed');
    expectWithin(certificate.claims[0], 2 / 3);
  });

  test('by a command', async () => {
    const { job } = jobspace({ 'in.csv': rows });
    const options = { file: 'in.csv', guess: 'guess', accuracy: 0.9, answersCmd: printing('guess', 'echo yes') };
    const { certificate } = await job('audit', options);
    expect(certificate.verdict).toBe('missed');
    await expect(job('audit', { ...options, show: ['guess'] })).rejects.toThrow('A guess would sway');
  });
});

describe('cells that change under their keys', () => {
  test('a count of another month with the same keys is of that month', async () => {
    const [january, february] = [0.9, 0.4].map((cutoff) =>
      scoredRows(80, { cutoff }).map((row) => ({ ...row, score: `${row.score} at ${cutoff}` })),
    );
    const { job } = jobspace({ 'jan.csv': january, 'feb.csv': february });
    const options = { id: 'id', answersCmd: TRUTH, source: 'judge', recheck: 0, budget: 40 };
    expectTrueShares(await job('count', { ...options, file: 'jan.csv' }), january);
    const second = await job('count', { ...options, file: 'feb.csv' });
    expectTrueShares(second, february);
    expect(second.notes).toContain('40 answers given on cells that have changed');
  });

  test('a table is labelled anew where a column that only the command reads was updated', async () => {
    const { job, read, answers } = jobspace();
    const rows = scoredRows(60);
    const inDatabase = (use) => {
      const database = new DatabaseSync('db.sqlite');
      use(database);
      database.close();
    };
    inDatabase((database) => {
      database.exec('CREATE TABLE t (id, score, truth); BEGIN');
      for (const row of rows) database.prepare('INSERT INTO t VALUES (:id, :score, :truth)').run(row);
      database.exec('COMMIT');
    });
    const source = { answersCmd: TRUTH, source: 'judge', recheck: 0 };
    const options = { file: 'db.sqlite', table: 't', id: 'id', score: 'score', accuracy: 0.95, out: 'out.csv' };
    await job('label', { ...options, ...source });
    const asked = parseCsv(read('out.csv')).filter((row) => row.labelled_by === 'source');
    const ids = asked.slice(0, 6).map(({ id }) => id);
    inDatabase((database) =>
      database.exec(`UPDATE t SET truth = iif(truth = 'yes', 'no', 'yes') WHERE id IN (${ids})`),
    );
    const second = await job('label', { ...options, ...source });
    expect(second.notes).toContain('6 answers given on cells that have changed');
    expect(second.certificate.verdict).toBe('met');
    expect(shareOf(parseCsv(read('out.csv')), (row) => row.prediction === row.truth)).toBeGreaterThanOrEqual(0.95);
    expect(answers('out.labels.jsonl').length).toBeLessThan(2 * asked.length);
  });
});

test('a command with no name is asked afresh for a claim, so an edit to a file that it reads is followed', async () => {
  const rows = scoredRows(40);
  const { job, read, write } = jobspace({ 'in.csv': rows, 'judge.sh': '. ./rules', rules: TRUTH });
  const options = { file: 'in.csv', score: 'score', answersCmd: '. ./judge.sh', accuracy: 0.99, out: 'out.csv' };
  await job('label', options);
  write(
    'rules',
    `case $(${printing('id')}) in ${rows
      .flatMap(({ id, truth }) => (truth === 'yes' ? id : []))
      .slice(1)
      .join('|')}) echo yes;; *) echo no;; esac`,
  );
  const second = await job('label', options);
  expect(second.isReissued).toBeUndefined();
  expect(second.notes).toContain('its 40 earlier answers only teach');
  const changed = parseCsv(read('out.csv')).filter((row) => row.prediction !== row.truth);
  expect(changed.map(({ id }) => Number(id))).toEqual([rows.find(({ truth }) => truth === 'yes').id]);
  const { notes } = await job('label', { ...options, budget: 1 });
  expect(notes).toContain(`add \`source: "${second.certificate.source}"\``);
});

test('a row that has left the table is not asked again once its answer only teaches', async () => {
  const rows = tickets(24);
  const { job, write, answers } = jobspace({ 'in.csv': rows });
  const options = { file: 'in.csv', text: 'message', answersCmd: printing('topic'), budget: 24 };
  await job('ask', { ...options, source: 'first' });
  write('in.csv', rows.slice(12));
  expect((await job('ask', { ...options, source: 'second' })).stopReason).toBe('pool-exhausted');
  const asked = answers().flatMap(({ source, cells }) => (source === 'second' ? cells : []));
  expect(asked.sort()).toEqual(
    rows
      .slice(12)
      .map(({ message }) => message)
      .sort(),
  );
});

describe('asking once for equal inputs', () => {
  const OPTIONS = { text: 'subject', askOnce: true, accuracy: 0.97 };
  const rowsWith = (subject) =>
    Array.from({ length: 150 }, (_, id) => {
      const truth = id % 2 ? 'yes' : 'no';
      return { subject: id % 3 ? `${truth} ${id % 10}` : subject, body: `${id}`, truth };
    });

  test('never pools blank inputs', async () => {
    const rows = rowsWith('');
    const { predictions, certificate } = await label(rows, OPTIONS, (row) => row.truth);
    expect(certificate.verdict).toBe('met');
    expect(shareOf(rows, ({ truth }, at) => predictions[at] === truth)).toBeGreaterThanOrEqual(0.97);
  });

  test('rechecks other rows of the largest group, and so finds that the source reads more', async () => {
    const { job } = jobspace({ 'in.csv': rowsWith('hello') });
    const labelling = job('label', { ...OPTIONS, file: 'in.csv', answersCmd: TRUTH, out: 'out.csv' });
    await expect(labelling).rejects.toThrow('does not always answer equal inputs alike');
  });
});

describe('a count that is run again', () => {
  const COUNT = { file: 'in.csv', answersCmd: TRUTH, source: 'judge', recheck: 0 };

  test('with a class added does not rest on answers that could not choose it', async () => {
    const rows = scoredRows(70).map((row) => (row.score < 0.3 ? { ...row, truth: 'place' } : row));
    const { job, write } = jobspace({
      'in.csv': rows,
      'judge.sh': `{ ${TRUTH}; } | { read -r name; [ $name = yes ] && echo yes || echo no; }`,
    });
    const options = { ...COUNT, answersCmd: '. ./judge.sh' };
    await job('count', { ...options, classes: ['yes', 'no'], budget: 45 });
    write('judge.sh', TRUTH);
    const second = await job('count', { ...options, classes: ['yes', 'place', 'no'], more: 25 });
    expectTrueShares(second, rows);
    expect(second).toMatchObject({ labelsUsed: 25, notes: expect.stringContaining('before a class was added') });
  });

  test.each([
    ['ten more rows', 110, 'judge'],
    ['another source', 100, 'second judge'],
  ])('with %s has its whole budget to spend', async (_, count, source) => {
    const rows = scoredRows(count, { cutoff: 0.87 });
    const { job, write } = jobspace({ 'in.csv': rows.slice(0, 100) });
    await job('count', { ...COUNT, budget: 40 });
    write('in.csv', rows);
    const second = await job('count', { ...COUNT, source, budget: 40 });
    expect(second.labelsUsed).toBe(40);
    expect(second.draws).toBeGreaterThan(20);
    expectTrueShares(second, rows);
    for (const { lower, upper } of second.shares) expect(upper - lower).toBeLessThan(0.4);
  });
});

test('a rule that was certified while abstaining abstains by default', async () => {
  const rows = scoredRows(500).map((row) =>
    Math.abs(row.score - 0.5) < 0.2 ? { ...row, truth: row.id % 2 ? 'yes' : 'no' } : row,
  );
  const { job, read, succeed } = jobspace({ 'in.csv': rows });
  const options = { file: 'in.csv', score: 'score', answersFrom: 'truth', accuracy: 0.9, abstain: true };
  const { rule, certificate } = await job('ask', options);
  expect(certificate.verdict).toBe('met');
  const applied = (flags) => {
    succeed(`apply rule.json in.csv --out out.csv${flags}`);
    return parseCsv(read('out.csv'));
  };
  const accuracyOf = (table) =>
    shareOf(
      table.filter((row) => row.prediction),
      (row) => row.prediction === row.truth,
    );
  const table = applied('');
  expect(accuracyOf(table)).toBeGreaterThanOrEqual(0.9);
  expect(rows.map((row) => predict(rule, row) ?? '')).toEqual(table.map((row) => row.prediction));
  expect(accuracyOf(applied(' --no-abstain'))).toBeLessThan(0.9);
});

test('a copy of a rule that failed its audit pays for the attempts of the original', async () => {
  const { job, read, write } = jobspace({ 'in.csv': scoredRows(200, { flipped: 0.4 }), 'copy-0.json': RULE });
  for (const copy of [0, 1, 2]) {
    const rule = `copy-${copy}.json`;
    const { certificate } = await job('audit', { rule, file: 'in.csv', answersFrom: 'truth', accuracy: 0.9 });
    expect(certificate).toMatchObject({ verdict: 'missed', attempt: copy + 1 });
    write(`copy-${copy + 1}.json`, read(rule));
  }
});

test("a new job tells of an audit's answers beside it, and asks none of them again once given that journal", async () => {
  const rows = scoredRows(60).map((row) => ({ ...row, guess: row.truth }));
  const { job, read, write } = jobspace({ 'in.csv': rows });
  const options = { file: 'in.csv', guess: 'guess', answersCmd: `${TRUTH}; echo "$row" >> calls`, recheck: 0 };
  await job('audit', { ...options, budget: 30 });
  const labelling = { ...options, accuracy: 0.99, out: 'out.csv' };
  const { notes } = await job('label', { ...labelling, budget: 1 });
  const [, journal, source] = /has 30 answers by this source.*`journal: "(.*?)"` `source: "(.*?)"`/.exec(notes);
  write('calls', '');
  expect((await job('label', { ...labelling, journal, source })).certificate.verdict).toBe('met');
  expect(read('calls').trim().split('\n')).toHaveLength(30);
  expect(parseCsv(read('out.csv')).map((row) => row.prediction)).toEqual(rows.map((row) => row.truth));
});

test('another question is refused on a default journal, and is asked afresh on a named one', async () => {
  const rows = scoredRows(60);
  const { job, read, write } = jobspace({ 'in.csv': rows, 'rule.json': RULE, 'judge.sh': TRUTH });
  const source = { answersCmd: '. ./judge.sh', source: 'judge', recheck: 0 };
  const options = { rule: 'rule.json', file: 'in.csv', accuracy: 0.8, ...source };
  const first = await job('audit', { ...options, question: 'Is it high?' });
  expect(first.certificate).toMatchObject({ verdict: 'met', question: 'Is it high?' });
  expect(await job('audit', options)).toMatchObject({ isReissued: true, certificate: first.certificate });
  write('judge.sh', `[ $(${TRUTH}) = yes ] && echo no || echo yes`);
  const [journal, changed] = [read(first.journal), { ...options, question: 'Is it low?' }];
  await expect(job('audit', changed)).rejects.toThrow('its question was "Is it high?"');
  expect(read(first.journal)).toBe(journal);
  const second = await job('audit', { ...changed, journal: first.journal });
  expect(second.certificate).toMatchObject({ verdict: 'missed', question: 'Is it low?' });
  expect(second.mistakes).toHaveLength(second.certificate.draws);
});

test.each([[''], [' --source judge']])("an LLM's answers%s count again only at the same address", async (naming) => {
  const { finish } = jobspace({ 'in.csv': scoredRows(200), 'rule.json': RULE });
  let calls = 0;
  const [right, wrong] = await Promise.all(
    [true, false].map((isRight) =>
      serve(({ messages }, response) => {
        calls++;
        const content = Number(/\b[01]\.\d+/.exec(messages.at(-1).content)) >= 0.5 === isRight ? 'yes' : 'no';
        send(response, 200, {
          choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }],
        });
      }),
    ),
  );
  const auditAt = async (address) => {
    calls = 0;
    const flags = `--llm judge --prompt Judge --budget 40 --accuracy 0.7 --recheck 0 --json${naming}`;
    const env = { OPENAI_BASE_URL: address, OPENAI_API_KEY: 'test' };
    return [JSON.parse((await finish(`audit rule.json in.csv ${flags}`, env)).stdout).certificate.verdict, calls > 0];
  };
  expect(await auditAt(right)).toEqual(['met', true]);
  expect(await auditAt(right)).toEqual(['met', false]);
  expect(await auditAt(wrong)).toEqual(['missed', true]);
});

test('hints that were given as options stand in later runs, until others are given', async () => {
  const { job } = jobspace({ 'in.csv': tickets(200) });
  const options = { file: 'in.csv', text: 'message', answersFrom: 'topic', budget: 12 };
  const wordsAfter = async (more) =>
    (await job('ask', { ...options, ...more })).rule.classes.flatMap(({ tokens }) => tokens.map(({ text }) => text));
  const [first, second] = await wordsAfter();
  for (const more of [{ ignore: [first], budget: 13 }, { budget: 14 }])
    expect(await wordsAfter(more)).not.toContain(first);
  const words = await wordsAfter({ ignore: [second], budget: 14 });
  expect([words.includes(first), words.includes(second)]).toEqual([true, false]);
});

describe('a person chooses whether to go on with a default journal', () => {
  const COMMAND = 'count in.csv --classes yes,no --budget 20 --question Urgent?';
  const JOURNAL = 'count.labels.jsonl';
  const HEADING = `${JOURNAL} has 2 answers from an earlier run`;
  const files = { 'in.csv': Array.from({ length: 30 }, (_, id) => ({ message: `ticket ${id}` })) };

  test.runIf(hasScript)('at the terminal', async () => {
    const { folder, read, answers } = jobspace(files);
    const first = atTerminal(folder, COMMAND);
    await first.press('', 'Urgent?');
    await first.press('1', 'Saved: yes');
    await first.press('2', 'Saved: no');
    await first.press('q', 'The answers are in');
    await first.ended;
    const journal = read(JOURNAL);

    const refused = atTerminal(folder, COMMAND);
    for (const text of [HEADING, 'Table: in.csv', 'Question: Urgent?', 'ticket']) await refused.press('', text);
    await refused.press('1n', '--journal count-2.labels.jsonl');
    expect([await refused.ended, read(JOURNAL)]).toEqual([2, journal]);

    const accepted = atTerminal(folder, COMMAND);
    await accepted.press('', HEADING);
    await accepted.press('y', '[1] yes');
    await accepted.press('1', 'Saved: yes');
    await accepted.press('q', 'The answers are in');
    expect(await accepted.ended).toBe(0);
    expect(answers(JOURNAL).map((answer) => answer.label)).toEqual(['yes', 'no', 'yes']);
  });

  describe.runIf(hasBrowser)('in a browser', () => {
    const open = useBrowser();

    test('on the page, unless the journal is named', async () => {
      const space = jobspace(files);
      const visit = async (flags = '') => {
        const server = await servePage(space, `${COMMAND} --web${flags}`);
        return { ...server, ...(await open(server.address)) };
      };
      const stop = ({ child, ended }) => child.kill('SIGINT') && ended;
      const first = await visit();
      await first.shows('Urgent?');
      for (const key of '12') await first.press(key);
      await stop(first);
      const journal = space.read(JOURNAL);

      const refused = await visit();
      for (const text of [HEADING, 'Table: in.csv', 'Question: Urgent?', 'yes: ticket']) await refused.shows(text);
      await refused.page.click('text=No, this is another job');
      await refused.shows('--journal count-2.labels.jsonl');
      expect([(await refused.ended).status, space.read(JOURNAL)]).toEqual([2, journal]);

      const accepted = await visit();
      await accepted.page.click('text=Yes, go on');
      await accepted.page.waitForSelector('[data-row]');
      await accepted.press('1');
      await stop(accepted);

      const named = await visit(` --journal ${JOURNAL}`);
      await named.press('2');
      expect(space.answers(JOURNAL).map((answer) => answer.label)).toEqual(['yes', 'no', 'yes', 'no']);
    });
  });
});
