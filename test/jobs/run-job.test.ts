import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { FLAG_SPELLING } from '../../src/app/cli/flag-spelling.ts';
import { JOBS } from '../../src/app/jobs/schemas.ts';
import { InputError, learn } from '../../src/index.ts';
import { runJob } from '../../src/node.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { untimed, workspace } from '../support/workspace.ts';

const ROWS = scoredRows(120);
const FILES = {
  'in.csv': ROWS,
  'given.json': RULE,
  'learned.json': learn(ROWS, { score: 'score', label: 'truth' }).rule,
};
const TABLE = { file: 'in.csv', score: 'score' };
const TARGET = { answersFrom: 'truth', accuracy: 0.8 };

const EXAMPLES = {
  learn: { ...TABLE, label: 'truth' },
  ask: { ...TABLE, ...TARGET },
  label: { ...TABLE, ...TARGET, out: 'out.csv' },
  match: { left: 'in.csv', budget: 0, out: 'out.csv' },
  audit: { rule: 'given.json', file: 'in.csv', ...TARGET },
  count: { ...TABLE, answersFrom: 'truth', budget: 40 },
  apply: { rule: 'given.json', file: 'in.csv', out: 'out.csv', margin: true },
  show: { rule: 'given.json', file: 'in.csv' },
  check: { rule: 'learned.json', file: 'in.csv' },
  diff: { old: 'given.json', new: 'learned.json', file: 'in.csv' },
  export: { rule: 'given.json', to: 'python', out: 'rule.py' },
  simulate: { ...TABLE, label: 'truth', budget: 10, runs: 1 },
  sample: { file: 'in.csv', sample: 10, seed: 1, out: 'out.csv' },
  verify: { journal: 'audited.labels.jsonl', file: 'in.csv' },
  plan: { accuracy: 0.9 },
};

// A test of its own runs `reproduce`, which is too slow to run twice more. `open` only serves a page.
const NAMES = Object.keys(JOBS).filter((name) => name !== 'reproduce' && name !== 'open');

test.each(NAMES)('%s gives a program what it prints as JSON, and writes the same files', async (name) => {
  const [inProcess, atTerminal] = [jobspace(FILES), workspace(FILES)];
  if (name === 'verify')
    for (const { succeed } of [inProcess, atTerminal])
      succeed('audit given.json in.csv --answers-from truth --accuracy 0.8 --journal audited.labels.jsonl');
  const [, ...words] = FLAG_SPELLING.job({ job: name, options: EXAMPLES[name] }).split(' ');
  // These two make a file and nothing else, so they have no flag for JSON.
  const hasJson = !['export', 'sample'].includes(name);
  const command = atTerminal.start(hasJson ? [...words, '--json'] : words);
  const result = await runJob(name, EXAMPLES[name]);
  const { status, stdout } = await command.ended;
  expect(status).toBe(0);
  if (hasJson) expect(JSON.parse(JSON.stringify(result))).toEqual(JSON.parse(stdout));
  const filesOf = ({ folder, read }) => readdirSync(folder).map((file) => [file, untimed(read(file))]);
  expect(filesOf(inProcess)).toEqual(filesOf(atTerminal));
});

test.each([
  ['lern', {}, undefined, 'There is no job "lern"'],
  ['learn', { ...TABLE, lable: 'truth' }, undefined, 'There is no option "lable"'],
  ['label', { ...TABLE, ...TARGET }, 'out', '`out` is missing'],
  ['apply', { rule: 'given.json', file: 'in.csv' }, 'out', 'Name the file to write with `out`'],
  ['ask', { ...EXAMPLES.ask, answersCmd: 'true' }, 'answersFrom', '`answersFrom` and `answersCmd`'],
])('%s with %j is refused in the words of the library', async (name, options, option, message) => {
  const error = await jobspace(FILES)
    .job(name, options)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect({ option: error.option, message: error.message }).toEqual({
    option,
    message: expect.stringContaining(message),
  });
});

test('a signal ends an interview with its answers saved', async () => {
  const { answers } = jobspace(FILES);
  const controller = new AbortController();
  const onProgress = () => answers().length >= 5 && controller.abort();
  const result = await runJob('ask', EXAMPLES.ask, { signal: controller.signal, onProgress });
  expect(result).toMatchObject({ stopReason: 'stopped', labelsUsed: answers().length });
  expect(result.labelsUsed).toBeLessThan(10);
});
