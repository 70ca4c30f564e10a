// test/python/package.test.ts plays the same sequences through Python, where the wheel has been installed.
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { playSequence } from '../support/job-sequences.ts';
import { runWarm } from '../support/warm-command.ts';
import { ROOT, workspace } from '../support/workspace.ts';

/** The user leaves a job its default journal until that is refused, or is not the one to go on with. */
const commandLine =
  (entry) =>
  ({ job, files, options, name, journal }, folder) => {
    const run = (more) => {
      const all = Object.entries({ ...options, 'answers-cmd': '. ./judge.sh', source: name, ...more });
      const flags = all.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)]));
      return runWarm([job, ...files, ...flags, '--json'], folder, entry);
    };
    const first = run(journal?.startsWith('copy') && { journal });
    const [, refused] = /holds another job.*add --journal (\S+)\./s.exec(first.stderr) ?? [];
    const { stdout, stderr } = refused ? run({ journal: refused }) : first;
    expect(stdout, stderr).toContain('"labelsUsed"');
    return JSON.parse(stdout);
  };

const NAMED_WITH_KEY = { isNamed: true, hasKey: true };
const UNNAMED = { isNamed: false, hasKey: false };
const SEEDS = [1, 2, 3, 4];

test.each([
  ...SEEDS.map((seed) => [seed, NAMED_WITH_KEY]),
  ...SEEDS.map((seed) => [seed + 4, { isNamed: true, hasKey: false }]),
  [9, UNNAMED],
  [10, { isNamed: false, hasKey: true }],
])('every claim of sequence %i, by a user with %j, rests on what the source now says', async (seed, habits) => {
  const { faults, ranges, reuses } = await playSequence(seed, habits, commandLine());
  expect(faults).toEqual([]);
  expect(ranges).toBeGreaterThan(3);
  expect(reuses > 0).toBe(habits.isNamed);
});

/** Copies the build with one piece of its code replaced, and gives the address of the copy's command line. */
function buildWith(sound, faulty) {
  const { path, read, write } = workspace();
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), path(name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), path('node_modules'), 'junction');
  const holders = readdirSync(path('dist'))
    .map((name) => `dist/${name}`)
    .filter((name) => name.endsWith('.js') && read(name).includes(sound));
  expect(holders, 'The code to plant the fault in has changed.').toHaveLength(1);
  write(holders[0], read(holders[0]).replace(sound, faulty));
  return pathToFileURL(path('dist/command-line.js')).href;
}

test.each([
  ['cells are not compared', NAMED_WITH_KEY, '? void 0 : "cells"', '? void 0 : void 0'],
  ['the question is ignored', NAMED_WITH_KEY, 'if (question !== terms.question)', 'if (false)'],
  ['an added class is ignored', NAMED_WITH_KEY, 'if (classChangeSince(run))', 'if (false)'],
  ['an unnamed command is trusted', UNNAMED, 'isKnown: false', 'isKnown: true'],
])('the sequences find an untrue claim if %s', async (_, habits, sound, faulty) => {
  const perform = commandLine(buildWith(sound, faulty));
  let faults = [];
  for (const seed of SEEDS) if (faults.length === 0) ({ faults } = await playSequence(seed, habits, perform));
  expect(faults).not.toEqual([]);
});
