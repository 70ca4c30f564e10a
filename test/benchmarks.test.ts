import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TASKS, tasksNamed } from '../bench/data/catalogue.ts';
import { bestCutoff } from '../bench/support/cutoffs.ts';
import { withLines, withTable } from '../bench/support/pages.ts';
import { withSettings } from '../bench/support/settings.ts';
import { TEACHER } from '../src/learn/tokens/settings.ts';
import { scoredRows } from './support/jobs.ts';
import { parseCsv, ROOT, workspace } from './support/workspace.ts';

const script = (name, ...words) =>
  new Promise((resolve) =>
    execFile(
      process.execPath,
      ['--import', 'tsx', `bench/${name}.ts`, ...words],
      { cwd: ROOT },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

/** A folder with made-up files where the sources of two tasks have theirs. */
function localCopy() {
  const space = workspace();
  const [tweets, products] = tasksNamed('tweet_irony abt_buy').map(({ source }) => source);
  const files = {
    [`${tweets}/datasets/irony/train_text.txt`]: 'lovely, more "rain"\r\nit rains\r\n',
    [`${tweets}/datasets/irony/train_labels.txt`]: '1\r\n0\r\n',
    [`${products}/data/abt_buy_exp/tableA.csv`]: 'id,name,own\n0,kettle,a\n1,toaster,b\n',
    [`${products}/data/abt_buy_exp/tableB.csv`]: 'id,name\n0,a toaster\n1,a lamp\n',
    [`${products}/data/abt_buy_exp/matches.csv`]: '1,0\n',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(space.path(path)), { recursive: true });
    space.write(path, text);
  }
  return { ...space, files };
}

async function addressOf(files) {
  const server = createServer(({ url }, response) => {
    response.statusCode = url.slice(1) in files ? 200 : 404;
    response.end(files[url.slice(1)]);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each(['a folder', 'a server'])(
  'the fetch makes tasks from %s, and goes on past one that it lacks',
  async (kind) => {
    const { folder, files, path, read } = localCopy();
    const origin = kind === 'a folder' ? folder : await addressOf(files);
    const ran = await script('fetch', 'hausa_news', 'tweet_irony', 'abt_buy', '--from', origin, '--data', path('data'));
    expect(ran).toMatchObject({ status: 1, stderr: expect.stringMatching(/^hausa_news was not fetched from .*\n$/) });
    expect(parseCsv(read('data/tweet_irony/rows.csv')).toSorted((a, b) => a.text.localeCompare(b.text))).toEqual([
      { text: 'it rains', label: 'literal' },
      { text: 'lovely, more "rain"', label: 'ironic' },
    ]);
    const [left, right, matches] = ['left', 'right', 'matches'].map((name) =>
      parseCsv(read(`data/abt_buy/${name}.csv`)),
    );
    const recordOf = (wanted) => [...left, ...right].find(({ id }) => id === wanted);
    expect(matches.map((pair) => [recordOf(pair.left), recordOf(pair.right)])).toEqual([
      [
        { id: 'L1', name: 'toaster' },
        { id: 'R0', name: 'a toaster' },
      ],
    ]);
  },
);

test('the runner names the remedy when it lacks a suite or its data, and writes no partial figures', async () => {
  const [unknown, unfetched, partial] = await Promise.all([
    script('run', 'nothing'),
    script('run', 'shifts', '--data', workspace().folder),
    script('run', 'shifts', '--runs', '1', '--write'),
  ]);
  expect(unknown).toMatchObject({ status: 2, stderr: expect.stringMatching(/The suites are .*errors/) });
  expect(unfetched).toMatchObject({ status: 2, stderr: expect.stringContaining('npm run bench:fetch') });
  expect(partial).toMatchObject({ status: 2, stderr: expect.stringContaining('--write takes no') });
});

test('a table is rewritten in its place, and shared lines by their first cell', () => {
  const page = 'Before\n\n<!--one-->\n\n| a | b |\n| - | - |\n| x | 1 |\n| y | 2 |\n\n<!--two-->\n\n| c |\n| - |\n';
  const cells = (text) => text.replace(/ +/g, ' ').replace(/(?<=\| )-+/g, '-');
  expect(cells(withTable(page, 'two', [['d'], ['$&']]))).toBe(
    page.replace('| c |\n| - |\n', () => '| d |\n| - |\n| $& |\n'),
  );
  const lines = [
    ['z', '4'],
    ['x', '3'],
  ];
  expect(cells(withLines(page, 'one', lines))).toBe(page.replace('| 1 |\n| y | 2 |', '| 3 |\n| y | 2 |\n| z | 4 |'));
});

test("the docs credit every task, and give each one's part in tuning as the catalogue does", () => {
  const page = readFileSync(join(ROOT, 'docs/benchmarks.md'), 'utf8');
  for (const { name, tuning } of TASKS) {
    expect(page.slice(page.indexOf('## Data'))).toContain(name);
    const stated = Array.from(page.matchAll(new RegExp(`\\b${name} +\\| (None|Some|Full) `, 'g')), ([, word]) => word);
    expect([...new Set(stated)], name).toEqual([tuning]);
  }
});

test('the best cut-off is the one that trying every score finds', () => {
  const rows = scoredRows(200, { flipped: 0.2 }).map(({ score, truth }) => ({
    score: Number(score).toFixed(1),
    label: truth === 'yes' ? '1' : '0',
  }));
  const errorAt = (cutoff) =>
    rows.filter(({ score, label }) => score >= cutoff !== (label === '1')).length / rows.length;
  const { rule, error } = bestCutoff(rows);
  expect(error).toBe(Math.min(errorAt(2), ...rows.map(({ score }) => errorAt(Number(score)))));
  expect(errorAt(rule.cutoff)).toBe(error);
});

test('a changed setting holds for its work alone, even if that fails', async () => {
  const before = TEACHER.caution;
  await expect(withSettings(['TEACHER.caution=9'], () => Promise.reject(TEACHER.caution))).rejects.toBe(9);
  expect(TEACHER.caution).toBe(before);
  await expect(withSettings(['TEACHER.nothing=1'], async () => {})).rejects.toThrow('no setting');
});
