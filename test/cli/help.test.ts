import { expect, test } from 'vitest';
import { flagOf } from '../../src/app/cli/flag-spelling.ts';
import { JOBS } from '../../src/app/jobs/schemas.ts';
import { workspace } from '../support/workspace.ts';

function fitsOneScreen(text) {
  const lines = text.trimEnd().split('\n');
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
}

test.each(Object.keys(JOBS))('the help of %s fits on one screen, and leads to every other flag', (job) => {
  const { succeed } = workspace();
  const [short, whole] = ['--help', '--help-all'].map((flag) => succeed([job, flag]).stdout);
  fitsOneScreen(short);
  const flags = Object.entries(JOBS[job].options).flatMap(([name, { form }]) =>
    form === 'argument' ? [] : flagOf(name, form === 'off-switch'),
  );
  expect(flags.filter((flag) => !whole.includes(`  ${flag} `))).toEqual([]);
  expect(short.includes(`fewlabel ${job} --help-all`) || flags.every((flag) => short.includes(`  ${flag} `))).toBe(
    true,
  );
});

test('with no command it says how to start, and tells a missing table from a misspelt command', () => {
  const { succeed, run } = workspace();
  expect(succeed([]).stdout).toContain('fewlabel tickets.csv');
  fitsOneScreen(succeed('--help').stdout);
  expect(run('tickets.csv')).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot read tickets.csv') });
  expect(run('lable')).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean label') });
});
