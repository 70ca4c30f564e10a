// Whether given labels that differ from the guesses are read rightly: as corrections, or as a test of bad guesses.

import { join } from 'node:path';
import { datasetFrom } from '../../src/api/dataset-from-rows.ts';
import { learningFrom } from '../../src/api/start.ts';
import { randomIndex, randomStream, shuffle } from '../../src/base/math/random.ts';
import { textTable } from '../../src/base/text-table.ts';
import { learn, predict } from '../../src/index.ts';
import { readTask } from '../labels/tasks.ts';

const TASKS = ['misinfo_headlines', 'media_bias', 'banking_gpt'];
const OPTIONS = { text: 'text', guess: 'guess', label: 'fix' };

/** What is done to the guesses, and on how many rows with a wrong guess, a right one or any guess a label is given. */
const CASES: Record<string, { guesses?: 'random' | 'inverted'; wrong?: number; right?: number; any?: number }> = {
  'no labels': {},
  '10 corrections': { wrong: 10 },
  '40 corrections': { wrong: 40 },
  '30 corrections, 10 confirmations': { wrong: 30, right: 10 },
  'every correction': { wrong: Infinity },
  'random guesses, 40 random labels': { guesses: 'random', any: 40 },
  'inverted guesses, 40 random labels': { guesses: 'inverted', any: 40 },
};

export async function run(dataDir: string, runs: number | undefined = 10): Promise<void> {
  const lines = [['task', 'case', 'taken for corrections', 'first rule right on']];
  for (const task of TASKS) {
    const { columns, cells, labels } = readTask(join(dataDir, 'guesses', `${task}.csv`));
    const classes = [...new Set(labels)];
    for (const [name, { guesses, wrong = 0, right = 0, any = 0 }] of Object.entries(CASES)) {
      let [corrections, accuracy] = [0, 0];
      for (let seed = 0; seed < runs; seed++) {
        const random = randomStream(seed, 'corrections');
        const rows = cells.map((row) => {
          const [text, guess] = ['text', 'guess'].map((column) => row[columns.indexOf(column)]);
          const place = guesses === 'random' ? randomIndex(random, classes.length) : classes.indexOf(guess) + 1;
          return { text, guess: guesses ? classes[place % classes.length] : guess, fix: '' };
        });
        const order = shuffle([...rows.keys()], random);
        const where = (isRight: boolean): number[] => order.filter((at) => (rows[at].guess === labels[at]) === isRight);
        for (const at of [...where(false).slice(0, wrong), ...where(true).slice(0, right), ...order.slice(0, any)])
          rows[at].fix = labels[at];
        const { evidence } = learningFrom(datasetFrom(rows, { text: ['text'], categories: [] }, OPTIONS), OPTIONS);
        corrections += Number(evidence.givenAreCorrections ?? false);
        if (seed > 0) continue;
        const { rule } = learn(rows, OPTIONS);
        accuracy = rows.filter((row, at) => predict(rule, row) === labels[at]).length / rows.length;
      }
      lines.push([task, name, `${corrections} of ${runs}`, `${Math.round(100 * accuracy)}%`]);
    }
  }
  console.log(textTable(lines, [2, 3]));
}
