// A command that a message offers is pasted into a shell as it stands.

import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { shellWord } from '../../src/app/cli/flag-spelling.ts';
import { CLI, workspace } from '../support/workspace.ts';

const FILE = "it's $HOME; v2.csv";
const COLUMN = `what's wrong, "exactly"?`;
const quoted = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
/** It needs `--delimiter` and `--footer`, which a suggested command has to carry over. */
const awkward = (header, rows) =>
  `${[header, ...rows].map((cells) => cells.map(quoted).join('~')).join('\n')}\nThe end\n`;
const READING = ['--delimiter', '~', '--footer', '1'];
const ticketsIn = (rows) =>
  awkward(
    ['id', COLUMN, 'Comment', 'Comment', 'cost', 'embedding', 'topic'],
    rows.map(({ id, message, topic }) => [
      id,
      message,
      message,
      '',
      `$${(id * 7) % 90}.50`,
      `[${[id % 3, id % 5, 1, 2, 3]}]`,
      topic,
    ]),
  );

function paste({ stdout, stderr }, job, { folder }, more = '') {
  const [command] = new RegExp(`fewlabel ${job} .*`).exec(stdout + stderr) ?? [
    `echo ${quoted(stdout + stderr)} >&2; exit 9`,
  ];
  const line = command.replace(/^fewlabel/, `"${process.execPath}" "${CLI}"`) + more;
  return { command, ...spawnSync('sh', ['-c', line], { cwd: folder, encoding: 'utf8' }) };
}

test('the commands for naming the inputs, for showing a rule, and for a table that has moved', () => {
  const all = tickets(900);
  const space = workspace({
    [FILE]: ticketsIn(all.filter(({ topic }) => topic !== 'login')),
    '-new.csv': ticketsIn(all),
  });
  const learned = paste(
    space.run(['learn', FILE, '--label', 'topic', '--out', 'my rule.json', ...READING]),
    'learn',
    space,
  );
  expect(learned).toMatchObject({ status: 0, command: expect.stringMatching(/--numbers cost --vectors embedding/) });
  expect(paste(learned, 'show', space)).toMatchObject({ status: 0 });
  const checked = paste(
    space.run(['apply', 'my rule.json', './-new.csv', '--out', 'out.csv', ...READING]),
    'check',
    space,
  );
  expect(checked).toMatchObject({ status: 3, stdout: expect.stringContaining('Shifted') });
  expect(paste(checked, 'ask', space, ' --answers-from topic')).toMatchObject({ status: 0 });
});

test('the commands for a better rule, and for auditing a band on later rows', () => {
  const table = (rows) => awkward([COLUMN, 'verdict'], rows);
  const clean = pairs(4000).map(({ similarity, verdict }) => [similarity, verdict]);
  const space = workspace({
    [FILE]: table(clean),
    'old.csv': table(clean.slice(0, 2500)),
    'new one.csv': table(clean.slice(2500)),
  });
  const ask = (file, flags) =>
    space.run(['ask', file, '--score', COLUMN, '--answers-from', 'verdict', ...READING, ...flags.split(' ')]);
  expect(paste(ask(FILE, '--precision 0.9 --positive match --budget 150'), 'ask', space)).toMatchObject({ status: 0 });
  ask('old.csv', '--accuracy 0.9 --abstain --out band.json');
  const applied = space.run(['apply', 'band.json', 'new one.csv', '--abstain', '--out', 'out.csv', ...READING]);
  expect(paste(applied, 'audit', space, ' --answers-from verdict').stdout).toContain('Certified');
});

test.each([
  ['plain.csv', 'plain.csv'],
  ['C:\\data\\my file.csv', '"C:\\data\\my file.csv"'],
  ['a,b', '"a,b"'],
  ['say "no"', '"say ""no"""'],
  ['my folder\\', '"my folder\\\\"'],
])('on Windows, %s is written %s', (word, written) => {
  expect(shellWord(word, 'win32')).toBe(written);
});
