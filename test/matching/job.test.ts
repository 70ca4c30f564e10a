import { existsSync, mkdirSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test, vi } from 'vitest';
import { orders, shopLists } from '../../examples/tables.mjs';
import { numbersInReply } from '../../src/io/services/reply-formats.ts';
import { readRows } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { send, serve } from '../support/mock-service.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const { customers, accounts, pairs } = shopLists(200);
const LISTS = { 'a.csv': customers, 'b.csv': accounts, 'true.csv': pairs };
const TWO = { left: 'a.csv', right: 'b.csv', id: 'id', out: 'out.csv' };
const ORDERS = orders(400);
const withoutTruth = (rows) => rows.map(({ shop, ...row }) => row);

const keysOf = (rows) => rows.map(({ left, right }) => `${left} ${right}`);
function f1Of(rows) {
  const truth = new Set(keysOf(pairs));
  return (2 * keysOf(rows).filter((key) => truth.has(key)).length) / (rows.length + truth.size);
}

describe('two tables', () => {
  test('are matched with no source, into a row for each pair', async () => {
    const { job, read, path } = jobspace(LISTS);
    const result = await job('match', { ...TWO, budget: 0, explain: true });
    const rows = parseCsv(read('out.csv'));
    expect(Object.keys(rows[0]).slice(0, 7).join()).toBe(
      'left,right,probability,labelled_by,reason,left_name,right_name',
    );
    expect(result).toMatchObject({ labelsUsed: 0, pairs: rows.length });
    expect(f1Of(rows)).toBeGreaterThan(0.97);
    expect(rows[0].left_address).toBe(customers.find(({ id }) => id === rows[0].left).address);
    expect(rows[0].reason).toMatch(/the rest [+-]?\d/);
    expect(existsSync(path('out.labels.jsonl'))).toBe(false);
  });

  test('give the same pairs and the same questions however the rows and columns are sorted', async () => {
    const turned = (rows) => rows.toReversed().map((row) => Object.fromEntries(Object.entries(row).reverse()));
    const { job, read, answers } = jobspace({ ...LISTS, 'c.csv': customers.toReversed(), 'd.csv': turned(accounts) });
    const options = { answersFile: 'true.csv', recall: 0.9 };
    await job('match', { ...TWO, ...options });
    await job('match', { ...TWO, ...options, left: 'c.csv', right: 'd.csv', out: 'turned.csv' });
    expect(read('turned.csv').split('\n').sort()).toEqual(read('out.csv').split('\n').sort());
    const [asked, again] = ['out', 'turned'].map((name) => answers(`${name}.labels.jsonl`).map(({ row }) => row));
    expect(again).toEqual(asked);
  });

  test('go on from the journal, keep their answers under other columns, and end with status 3 short of a target', () => {
    const { run, json, answers } = workspace(LISTS);
    const command = 'match a.csv b.csv --id id --answers-file true.csv --out out.csv';
    expect(json(`${command} --budget 10`).labelsUsed).toBe(10);
    expect(json(`${command} --more 5 --on name,address`)).toMatchObject({ labelsUsed: 15, on: { length: 2 } });
    expect(answers('out.labels.jsonl')).toHaveLength(15);
    const short = run(`${command} --recall 0.95 --budget 45`);
    expect(short).toMatchObject({ status: 3, stdout: expect.stringContaining('Not certified') });
    expect(short.stdout.replace(/\s+/g, ' ')).toContain('For each record that it was asked about, the source could');
    expect(json(`${command} --recall 0.95`).certificate).toMatchObject({ verdict: 'met', attempt: 1 });
  });

  test('lose their certificate when the true pairs change', async () => {
    const { job, write } = jobspace(LISTS);
    const options = { ...TWO, answersFile: 'true.csv', precision: 0.9 };
    expect((await job('match', options)).certificate.verdict).toBe('met');
    expect(await job('match', options)).toMatchObject({ isReissued: true });
    write('true.csv', pairs.slice(100));
    const changed = await job('match', { ...options, budget: 0 });
    expect(changed).toMatchObject({ labelsUsed: 0, certificate: { verdict: 'undecided' } });
  });

  test('are read from one database, by other names for their columns', async () => {
    const { job, path } = jobspace({});
    const database = new DatabaseSync(path('shops.db'));
    database.exec('create table customers (id, name, address); create table accounts (number, title, street)');
    for (const [table, rows] of Object.entries({ customers, accounts }))
      for (const row of rows)
        database.prepare(`insert into ${table} values (?, ?, ?)`).run(row.id, row.name, row.address);
    database.close();
    const options = { left: 'shops.db', table: 'customers', rightTable: 'accounts', id: 'id=number', budget: 0 };
    await expect(job('match', { ...options, out: 'out.csv' })).rejects.toThrow(/share no column.*name=title/);
    // The remedy for the second table is its own option, since the other would change the first.
    await expect(job('match', { ...options, rightTable: 'acounts', out: 'out.csv' })).rejects.toThrow(
      /Give `rightTable` one of.*Or give `rightQuery`/,
    );
    await job('match', { ...options, on: ['name=title', 'address=street'], out: 'out.parquet' });
    expect(f1Of(await readRows('out.parquet'))).toBeGreaterThan(0.95);
  });

  test('keep their text from a spreadsheet, and their ids as they are', async () => {
    const row = { id: '007', name: '=HYPERLINK("x") Harbour Lights', town: 'Leith' };
    const { job, read } = jobspace({ 'a.csv': [row, ...customers], 'b.csv': [{ ...row, id: '-1a' }, ...accounts] });
    await job('match', { ...TWO, budget: 0 });
    expect(parseCsv(read('out.csv'))[0]).toMatchObject({ left: '007', right: '-1a', left_name: `'${row.name}` });
  });
});

describe('one table', () => {
  const ONE = { left: 'in.csv', out: 'out.csv', budget: 0 };

  test('comes back whole with its clusters, and says which columns it chose', async () => {
    const rows = withoutTruth(ORDERS).map((row, at) => ({ ...row, country: 'UK', ticket: `T-${9000 + at}` }));
    const { job, read } = jobspace({ 'in.csv': rows });
    const { notes, clusters } = await job('match', ONE);
    expect(notes).toContain(
      'Comparing "name", "address", "town" and "phone". Left out "id" (a key), "ticket" (a key) and "country" (always the same)',
    );
    const written = parseCsv(read('out.csv'));
    expect(written.map(({ cluster, ...row }) => row)).toEqual(parseCsv(read('in.csv')));
    expect(new Set(written.map(({ cluster }) => cluster)).size).toBe(clusters);
    expect(clusters / new Set(ORDERS.map(({ shop }) => shop)).size).toBeCloseTo(1, 1);
  });

  test('keeps blank records apart, and a thousand copies together', async () => {
    const blanks = Array.from({ length: 5 }, (_, at) => ({ id: `b${at}`, name: at % 2 ? ' ' : '' }));
    const copies = Array.from({ length: 1000 }, (_, at) => ({ ...withoutTruth(ORDERS)[0], id: `c${at}` }));
    const truth = copies.map(({ id }) => ({ left: '1', right: id }));
    const { job, read } = jobspace({
      'in.csv': [...withoutTruth(ORDERS).slice(0, 1), ...customers, ...blanks, ...copies],
      'true.csv': truth,
    });
    const result = await job('match', {
      ...ONE,
      id: 'id',
      answersFile: 'true.csv',
      budget: undefined,
      precision: 0.9,
      recall: 0.9,
    });
    expect(result).toMatchObject({ largest: 1001, certificate: { verdict: 'met' } });
    const written = parseCsv(read('out.csv'));
    for (const { cluster } of written.filter(({ id }) => id.startsWith('b')))
      expect(written.filter((row) => row.cluster === cluster)).toHaveLength(1);
  });

  test("is matched next month with no question, and keeps the old clusters' ids", async () => {
    const [may, june] = [ORDERS.slice(0, 250), ORDERS.slice(20).toReversed()].map(withoutTruth);
    const { job, read } = jobspace({ 'may.csv': may, 'june.csv': june, 'july.csv': withoutTruth(ORDERS) });
    const idsIn = (name) => new Map(parseCsv(read(name)).map(({ id, cluster }) => [id, cluster]));
    await job('match', { left: 'may.csv', id: 'id', budget: 0, out: 'a.csv' });
    const next = await job('match', { left: 'june.csv', id: 'id', matcher: 'a.matcher.json', out: 'b.csv' });
    await job('match', { left: 'july.csv', id: 'id', matcher: 'b.matcher.json', out: 'c.csv' });
    expect(next.labelsUsed).toBe(0);
    const [first, second, third] = ['a.csv', 'b.csv', 'c.csv'].map(idsIn);
    for (const [id, cluster] of first) expect([second.get(id) ?? cluster, third.get(id)]).toEqual([cluster, cluster]);
    const returning = ORDERS.slice(250).flatMap((row) => {
      const earlier = ORDERS.slice(20, 250).find(({ shop }) => shop === row.shop);
      return earlier ? second.get(String(row.id)) === first.get(String(earlier.id)) : [];
    });
    expect(returning.filter(Boolean).length / returning.length).toBeGreaterThan(0.9);
  });

  test('is not compared on the clusters of an earlier run', async () => {
    const { job, read } = jobspace({ 'in.csv': withoutTruth(ORDERS) });
    await job('match', { ...ONE, explain: true });
    await expect(job('match', { ...ONE, left: 'out.csv', out: 'again.csv' })).rejects.toThrow('already has a column');
    await job('match', { ...ONE, left: 'out.csv', out: 'again.csv', overwrite: true, explain: true });
    expect(read('again.csv')).toBe(read('out.csv'));
  });
});

describe('programs', () => {
  const JUDGE = `
    import { readFileSync } from 'node:fs';
    const { record, candidates } = JSON.parse(readFileSync(0, 'utf8'));
    const truth = readFileSync('true.csv', 'utf8').split(/\\s+/);
    console.log(Object.keys(candidates).filter((key) => truth.includes(record.id + ',' + candidates[key].id)).join() || 'none');`;

  test('a command ticks candidates, up to a certificate that says what it saw', async () => {
    const { job } = jobspace({ ...LISTS, 'judge.mjs': JUDGE });
    const result = await job('match', {
      ...TWO,
      answersCmd: 'node judge.mjs',
      recall: 0.7,
      recheck: 2,
      concurrency: 4,
    });
    expect(result.certificate).toMatchObject({ verdict: 'met', matching: { looked: 'lists' } });
  });

  test.each([
    ['true', 'printed nothing'],
    ['echo 0', 'from 1'],
  ])('the command %s is no answer', async (answersCmd, message) => {
    const { job } = jobspace(LISTS);
    await expect(job('match', { ...TWO, answersCmd })).rejects.toThrow(
      new RegExp(`The pair "C\\d+" and "A\\d+".*${message}`),
    );
  });

  test('an LLM gets only the compared columns, and needs no prompt', async () => {
    const sent = [];
    const address = await serve(({ messages }, response) => {
      sent.push(JSON.parse(messages[1].content));
      send(response, 200, { choices: [{ finish_reason: 'stop', message: { content: '<think>2?</think> None.' } }] });
    });
    vi.stubEnv('OPENAI_BASE_URL', address);
    const { job, answers } = jobspace({ ...LISTS, 'b.csv': accounts.map((row) => ({ ...row, title: row.name })) });
    await job('match', { ...TWO, on: ['name=title', 'town'], llm: 'small', budget: 3 });
    expect(answers('out.labels.jsonl').map(({ label }) => label)).toEqual(['different', 'different', 'different']);
    expect([sent[0].record, sent[0].candidates[1]].map(Object.keys)).toEqual([
      ['name', 'town'],
      ['town', 'title'],
    ]);
  });

  test.each([
    ['2, 3', [2, 3]],
    ['[1,3]', [1, 3]],
    ['**1 and 2**.', [1, 2]],
    ['[]', []],
    ['None.', []],
    ['yes', undefined],
    ['4', undefined],
    ['1-3', undefined],
    ['2, but not 3', undefined],
    ['', undefined],
  ])('among three candidates, the reply %j is read as %j', (reply, numbers) => {
    expect(numbersInReply(reply, 3)).toEqual(numbers);
  });
});

test.each([
  ['match repeated.csv --id id --budget 0', /line 4.*"C1".*also that of row 1/],
  ['match a.csv ./a.csv --budget 0', /name it once/],
  ['match a.csv b.csv --on nane --budget 0', /Did you mean "name"/],
  ['match a.csv --on name=town --budget 0', /only one table/],
  ['match a.csv --one-to-one --budget 0', /for two tables/],
  ['match header.csv --budget 0', /no rows/],
  ['match wide.csv --budget 0', /at most 100 columns/],
  ['match a.csv b.csv --embed some/model', /unknown option '--embed'/],
  ['match a.csv b.csv', /no terminal.*--answers-file/],
  ['match a.csv b.csv --answers-file true.csv', /ids are row numbers/],
  ['match b.csv a.csv --id id --answers-file true.csv', /a left id and then a right one/],
  ['match a.csv b.csv --id id --answers-file labelled.csv', /line 2.*no match/],
  ['match a.csv b.csv --id id --answers-file bare.csv', /no header/],
  ['match a.csv --matcher pairs.matcher.json', /learned on 2 tables/],
  ['match a.csv --matcher rule.json', /rule for rows/],
  ['match a.csv --budget 0 --journal rule.labels.jsonl', /holds labels/],
  ['apply pairs.matcher.json a.csv', /Give it to match/],
  ['verify pairs.labels.jsonl pairs.csv', /about two tables.*--pairs/],
  ['verify pairs.labels.jsonl a.csv b.csv --column cluster', /Leave out --column/],
  ['verify rule.labels.jsonl a.csv --pairs true.csv', /--pairs is for a claim about matches/],
  ['match a.csv b.csv --budget 0 --report b.csv', /right table/],
  [
    'label a.csv --text name --answers-from town --accuracy 0.5 --journal pairs.labels.jsonl',
    /holds matches, and not labels/,
  ],
])('%s is refused with the remedy, and writes nothing', (command, message) => {
  const wide = [0, 1].map((row) => Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`c${at}`, `x ${row}`])));
  const { run, succeed, path } = workspace({
    ...LISTS,
    'repeated.csv': [...customers.slice(0, 2), customers[0]],
    'header.csv': 'id,name\n',
    'wide.csv': wide,
    'labelled.csv': pairs.map((pair) => ({ ...pair, label: 0 })),
    'bare.csv': pairs.map(({ left, right }) => `${left},${right}\n`).join(''),
  });
  if (command.includes('pairs.'))
    succeed('match a.csv b.csv --id id --answers-file true.csv --recall 0.5 --out pairs.csv');
  if (command.includes('rule.')) succeed('ask a.csv --text name --answers-from town --budget 4');
  const { status, stderr } = run(command.startsWith('verify') ? command : `${command} --out out.csv`);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(path('out.csv'))).toBe(false);
});

test.each(['match parts --budget 0', 'label parts --text name --answers-from town --accuracy 0.5'])(
  '%s does not write over a part of its folder',
  (command) => {
    const { run, path, write } = workspace();
    mkdirSync(path('parts'));
    write('parts/a.csv', customers);
    expect(run(`${command} --out parts/a.csv`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('a part of'),
    });
  },
);

describe('a file of true pairs', () => {
  // The ids overlap, so a wrong pair of columns would still name records.
  const names = ['Renée Holm', 'Otto Brandt', 'Ida Lund', 'Per Aas'];
  const TABLES = {
    'a.csv': names.map((name, at) => ({ customer: at + 1, name })),
    'b.csv': names.map((name, at) => ({ account: ((at + 1) % 4) + 1, name })),
  };
  const TRUE = ['1,2', '2,3', '3,4', '4,1'];
  async function answered(text, options) {
    const { job, read } = jobspace({ ...TABLES, 'true.csv': text });
    const named = { left: 'a.csv', right: 'b.csv', id: 'customer=account', on: ['name'], answersFile: 'true.csv' };
    const { notes } = await job('match', { ...named, recall: 0.9, out: 'out.csv', ...options });
    return {
      notes,
      pairs: parseCsv(read('out.csv'))
        .map(({ left, right }) => `${left},${right}`)
        .sort(),
    };
  }

  test.each([
    ['after the index that pandas writes', [',a,b', ...TRUE.map((pair, at) => `${at},${pair}`)]],
    ['after that index, read and written again', ['Unnamed: 0,a,b', ...TRUE.map((pair, at) => `${at},${pair}`)]],
    [
      "under the keys' names, in either order",
      ['account,customer', ...TRUE.map((pair) => [...pair].reverse().join(''))],
    ],
  ])('is read %s', async (_, lines) => {
    expect((await answered(lines.join('\n'))).pairs).toEqual(TRUE);
  });

  test('is read in the encoding that its error asks for', async () => {
    const bytes = Buffer.from(`left,right,note\n${TRUE.map((pair) => `${pair},sûr`).join('\n')}`, 'latin1');
    await expect(answered(bytes)).rejects.toThrow('`encoding');
    expect((await answered(bytes, { encoding: 'windows-1252' })).pairs).toEqual(TRUE);
  });

  test.each([
    [`pair,a,b\n${TRUE.map((pair, at) => `${at + 1},${pair}`).join('\n')}`, 'from the columns "pair" and "a"'],
    [`Checked in May\n\nleft,right\n${TRUE.join('\n')}`, 'true.csv: Left out 1 title line'],
    ['left,right\n', 'true.csv lists no pair'],
  ])('has what was assumed of it said aloud %#', async (text, note) => {
    expect((await answered(text)).notes).toContain(note);
  });
});

describe('a column of dates or numbers', () => {
  async function notesOn(lefts, rights) {
    const [a, b] = [lefts, rights].map((cells) => cells.map((value, at) => ({ name: customers[at].name, value })));
    return (
      await jobspace({ 'a.csv': a, 'b.csv': b }).job('match', {
        left: 'a.csv',
        right: 'b.csv',
        budget: 0,
        out: 'out.csv',
      })
    ).notes;
  }
  const DATES = ['2024-03-15', '2024-01-02', ''];
  const NUMBERS = ['1234.5', '98765.25', '12'];

  test.each([
    [DATES, ['15/03/2024', '02/01/2024', 'n/a']],
    [DATES, ['15.03.2024', '02.01.2024', '']],
    [DATES, ['15 Mar 2024', 'January 2, 2024', '']],
    [DATES, ['45366', '45293', '']],
    [
      ['15/03/2024', '02/01/2024'],
      ['03/15/2024', '01/02/2024'],
    ],
    [NUMBERS, ['1,234.5', '98,765.25', '12']],
    [NUMBERS, ['1234,5', '98765,25', '12']],
    [NUMBERS, ['1.2345E+03', '9.876525E+04', '1.2E+01']],
  ])('gets a warning if it has %j and %j', async (lefts, rights) => {
    expect(await notesOn(lefts, rights)).toMatch(
      /Warning: The tables write "value" in different ways, as ".+" and ".+"/,
    );
  });

  test.each([
    [DATES, ['2024/03/15', '2024/01/02', '']],
    [
      ['15/03/2024', '02/01/2024'],
      ['03/04/2024', '02/01/2024'],
    ],
    [NUMBERS, ['1234.5', '7', '']],
    [
      ['555 724 7659', '555 400 4168'],
      ['555-724-7659', '555-400-4168'],
    ],
    [NUMBERS, ['', '', '']],
  ])('gets none if it has %j and %j', async (lefts, rights) => {
    expect(await notesOn(lefts, rights)).not.toContain('different ways');
  });
});
