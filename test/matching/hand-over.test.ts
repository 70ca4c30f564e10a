import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { orders, shopLists } from '../../examples/tables.mjs';
import { verify } from '../../src/index.ts';
import { jobspace } from '../support/jobs.ts';
import { parseCsv, ROOT } from '../support/workspace.ts';

const { customers, accounts, pairs } = shopLists(200);
const MARKUP = '=<img src=x>';
const marked = (rows) => rows.map(({ id, shop, ...row }) => ({ 'the key': id, ...row, note: MARKUP }));
const ORDERS = orders(300);
const TARGETS = {
  id: 'the key',
  answersFile: 'true.csv',
  out: 'out.csv',
  report: 'r.html',
  precision: 0.9,
  recall: 0.9,
};

/** Every fifth true pair is left out, so the source disagrees with the matcher. */
const most = (rows) => rows.filter((_, at) => at % 5 > 0);
const CASES = {
  'two tables': {
    files: { 'a.csv': marked(customers), 'b.csv': marked(accounts), 'true.csv': most(pairs) },
    match: { ...TARGETS, left: 'a.csv', right: 'b.csv' },
    verify: { journal: 'out.labels.jsonl', file: 'a.csv', right: 'b.csv', pairs: 'out.csv', id: 'the key' },
    spoilers: [
      (rows) => rows.slice(1),
      (rows) => [rows[0], ...rows],
      (rows) => rows.with(0, { ...rows[0], right: rows[1].right }),
      (rows) => [...rows, { ...rows[0], right: 'nobody' }],
    ],
  },
  'one table': {
    files: {
      'a.csv': marked(ORDERS),
      'true.csv': most(ORDERS.map(({ id, shop }) => ({ left: ORDERS.find((one) => one.shop === shop).id, right: id }))),
    },
    match: { ...TARGETS, left: 'a.csv', column: 'same shop', explain: true },
    verify: { journal: 'out.labels.jsonl', file: 'out.csv', column: 'same shop' },
    spoilers: [
      (rows) => rows.map((row, at) => ({ ...row, 'same shop': at })),
      (rows) => rows.map((row) => (row['same shop'] === '1' ? { ...row, 'same shop': '2' } : row)),
    ],
  },
};

const textOf = (page) => page.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const recordsIn = (journal) =>
  journal
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The arguments of a report's command, as a shell splits them. */
function commandIn(page) {
  const [, line] = /<pre>fewlabel (.*)<\/pre>/.exec(textOf(page));
  return execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    .trimEnd()
    .split('\n');
}

describe.each(Object.entries(CASES))('a match of %s', (_, { files, match, verify: given, spoilers }) => {
  test("gets a report whose command verifies the run's certificate and its output", async () => {
    const { job, read, run } = jobspace(files);
    const { certificate } = await job('match', match);
    expect(certificate.verdict).toBe('met');
    const words = commandIn(read('r.html'));
    expect(words.slice(-2)).toEqual(['--claim', '1']);
    const found = JSON.parse(run([...words, '--json']).stdout);
    expect(found).toEqual({
      follows: true,
      faults: [],
      notChecked: [],
      about: 'matches',
      standing: 'certified',
      certificate,
    });
    const bare = await job('verify', { ...given, file: 'a.csv', pairs: undefined, column: undefined, id: undefined });
    expect(bare).toMatchObject({ follows: true, notChecked: [expect.stringMatching(/^The written (pairs|clusters)/)] });
  });

  test("has no record's contents in its report unless they are asked for, and then as text", async () => {
    const { job, read } = jobspace(files);
    await job('match', match);
    const cells = [MARKUP, ...files['a.csv'].flatMap(({ name, address }) => [name, address])].filter(Boolean);
    const shown = () => cells.filter((cell) => textOf(read('r.html')).includes(cell));
    expect(shown()).toEqual([]);
    await job('match', { ...match, reportRows: true });
    expect(shown()).toContain(MARKUP);
    expect(read('r.html')).not.toContain('<img');
  });

  test('that falls short says so in its report, and is not verified', async () => {
    const { job, read, run } = jobspace(files);
    await job('match', { ...match, budget: 30 });
    expect(read('r.html')).toMatch(/<title>Not certified: The target of precision/);
    expect(run(commandIn(read('r.html')))).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('not shown to be met'),
    });
  });

  test('is verified however it is sorted, but not once a record or the output is edited', async () => {
    const { job, read, write } = jobspace(files);
    await job('match', match);
    async function faultsAfter(name, edit) {
      const before = read(name);
      write(name, edit(parseCsv(before)));
      const { faults } = await job('verify', given);
      write(name, before);
      return faults.join(' ');
    }
    expect(await faultsAfter(given.file, (rows) => rows.toReversed())).toBe('');
    for (const edit of [(rows) => rows.slice(1), (rows) => rows.with(7, { ...rows[7], note: '' })])
      expect(await faultsAfter(given.file, edit)).toMatch(/records are not those that were audited/);
    for (const edit of spoilers)
      expect(await faultsAfter('out.csv', edit)).toMatch(/are not as the source's reviews|does not cover 1 pair/);
  });

  test('is not verified once an answer or the claim is edited', async () => {
    const { job, read, write } = jobspace(files);
    await job('match', match);
    const records = recordsIn(read(given.journal));
    const attempt = records.find(({ type }) => type === 'attempt');
    const drawn = records.find((record) => record.attempt === attempt.id && record.label?.includes(' '));
    const withClaim = (fields) => ({ ...attempt, claim: { ...attempt.claim, ...fields } });
    for (const [old, edited, fault] of [
      [drawn, [], /no answer that counts/],
      [drawn, { ...drawn, label: drawn.row.split('+')[0] }, /are not as the source's reviews/],
      [
        attempt,
        { ...attempt, targets: attempt.targets.map((one) => ({ ...one, target: 0.99 })) },
        /not shown to be met/,
      ],
      [attempt, { ...attempt, confidence: 0.999 }, /its δ/],
      [attempt, withClaim({ links: '' }), /no answer that counts/],
      [attempt, withClaim({ scope: { ...attempt.claim.scope, looked: 'lists' } }), /claim was edited/],
    ]) {
      const lines = records.flatMap((record) => (record === old ? edited : record)).map((one) => JSON.stringify(one));
      write(given.journal, `${lines.join('\n')}\n`);
      expect((await job('verify', given)).faults.join(' ')).toMatch(fault);
    }
  });

  test('keeps its claim after a later one that compared other columns', async () => {
    const { job } = jobspace(files);
    const first = await job('match', match);
    const second = await job('match', { ...match, on: ['name', 'town'], out: 'again.csv', journal: given.journal });
    expect(second.certificate).toMatchObject({ verdict: 'met', attempt: 2 });
    expect(await job('verify', { ...given, claim: 1 })).toMatchObject({
      follows: true,
      certificate: first.certificate,
    });
    const latest = await job('verify', { ...given, [given.pairs ? 'pairs' : 'file']: 'again.csv' });
    expect(latest).toMatchObject({ follows: true, certificate: second.certificate });
  });
});

test("an earlier release's match is verified, and the library's verify says where to turn", async () => {
  const { job, folder, read } = jobspace({});
  cpSync(join(ROOT, 'test/fixtures/format-4/jobs'), folder, { recursive: true });
  const given = { journal: 'merged.labels.jsonl', file: 'customers.csv', right: 'accounts.csv' };
  expect(await job('verify', { ...given, pairs: 'merged.csv', id: 'id' })).toMatchObject({
    follows: true,
    notChecked: [],
  });
  await expect(verify(customers, { journal: recordsIn(read(given.journal)) })).rejects.toThrow(/runJob/);
});
