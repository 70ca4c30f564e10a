// The range of an audit with no target, beside Wilson's.

import { join } from 'node:path';
import { audit } from '../../src/index.ts';
import { median } from '../command.ts';
import { readTask } from '../labels/tasks.ts';

const TASKS = ['banking_gpt', 'imagenet_v2', 'media_bias', 'misinfo_headlines', 'newsgroups'];
const [DRAWS, Z] = [200, 1.96];

const wilsonWidth = (share: number): number =>
  (2 * Z * Math.sqrt((share * (1 - share)) / DRAWS + (Z / (2 * DRAWS)) ** 2)) / (1 + Z ** 2 / DRAWS);

export async function run(dataDir: string, runs: number = 40): Promise<void> {
  console.log('task                 accuracy  holds the truth  holds the count  width over Wilson: median, most');
  for (const task of TASKS) {
    const { columns, cells, labels } = readTask(join(dataDir, 'guesses', `${task}.csv`));
    // Two classes keep it quick, and the range of the accuracy does not depend on how many there are.
    const rows = cells.map((row, id) => ({
      id,
      guess: 'right',
      isRight: row[columns.indexOf('guess')] === labels[id],
    }));
    const truth = rows.filter(({ isRight }) => isRight).length / rows.length;
    const claims = [];
    for (let seed = 0; seed < runs; seed++) {
      const { certificate } = await audit({ guess: 'guess' }, rows, { seed }, ({ isRight }) =>
        isRight ? 'right' : 'wrong',
      );
      claims.push(certificate.claims[0]);
    }
    const holding = claims.filter(({ lower, upper }) => lower <= truth && truth <= upper).length;
    const counted = claims.filter(({ lower, upper, estimate = -1 }) => lower <= estimate && estimate <= upper).length;
    const ratios = claims.map(({ lower, upper, estimate = 0 }) => (upper - lower) / wilsonWidth(estimate));
    const widths = `${median(ratios).toFixed(2)}, ${Math.max(...ratios).toFixed(2)}`;
    console.log(
      `${task.padEnd(21)}${truth.toFixed(3).padEnd(10)}${`${holding} of ${runs}`.padEnd(17)}${`${counted} of ${runs}`.padEnd(17)}${widths}`,
    );
  }
}
