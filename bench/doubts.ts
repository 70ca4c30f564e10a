// How many flipped labels are among the most doubted, and what noisy labels do to the rule.

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { randomIndex, randomStream, shuffle } from '../src/base/math/random.ts';
import { learn, predict } from '../src/index.ts';
import { readTask } from './labels/tasks.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    labels: { type: 'string', default: '500' },
    runs: { type: 'string', default: '10' },
    save: { type: 'string' },
  },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench:doubts -- TASK.csv… [--labels 500,5000] [--runs N] [--save DIR]');
  process.exit(2);
}
const FLIP_RATE = 0.08;
const runs = Number(values.runs);

for (const path of positionals) {
  const { cells, labels } = readTask(path);
  const [name, classes] = [basename(path, '.csv'), [...new Set(labels)]];
  for (const count of values.labels.split(',').map(Number)) {
    const flips = Math.round(FLIP_RATE * count);
    const totals = { found: 0, listed: 0, error: 0 };
    for (let seed = 0; seed < runs; seed++) {
      const random = randomStream(seed, 'doubts');
      const order = shuffle([...labels.keys()], random);
      const rows = order.map((row, at) => {
        const others = classes.filter((other) => other !== labels[row]);
        const given = at < flips ? others[randomIndex(random, others.length)] : at < count ? labels[row] : '';
        return { text: cells[row][0], given, truth: labels[row] };
      });
      if (values.save) writeFileSync(join(values.save, `${name}.${count}.${seed}.json`), JSON.stringify(rows));
      const { doubts, rule } = learn(rows, { text: 'text', label: 'given' });
      totals.found += doubts.slice(0, flips).filter(({ index = flips }) => index < flips).length;
      totals.listed += doubts.length;
      totals.error +=
        rows.slice(count).filter((row) => predict(rule, row) !== row.truth).length / (rows.length - count);
    }
    const [found, listed, error] = [totals.found, totals.listed, 100 * totals.error].map((total) =>
      (total / runs).toFixed(1),
    );
    console.log(
      `${name}, ${count} labels: ${found} flips among the ${flips} most doubted, of ${listed} listed; error ${error}%`,
    );
  }
}
